package io.ringsql.server.command;

import io.ringsql.adapter.session.Session;
import io.ringsql.tools.output.Console;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "decommission",
    description = "Have a live node hand over its rows and leave its ring. Its process then ends.",
    footer = {"%nExample:", "  ringsql decommission jdbc:ringsql:ring://127.0.0.1 127.0.0.1:7430"})
final class DecommissionCommand extends Subcommand {
  @Mixin StoreArgument store = new StoreArgument();

  @Parameters(index = "1", paramLabel = "NODE", description = "Its HOST:PORT, as status shows it.")
  String node = "";

  @Override
  void run(Console console) {
    try (Session session = store.openRing()) {
      StoreArgument.ring(session).decommission(node, session.settings().timeout(), console::remark);
      console.out().println(node + " has left the ring. Its folder can be deleted");
    }
  }
}
