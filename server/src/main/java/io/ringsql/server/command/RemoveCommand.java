package io.ringsql.server.command;

import io.ringsql.adapter.session.Session;
import io.ringsql.tools.output.Console;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "remove",
    description = "Drop a dead node from its ring, and copy its rows from their other replicas.",
    footer = {"%nExample:", "  ringsql remove jdbc:ringsql:ring://127.0.0.1 127.0.0.1:7430"})
final class RemoveCommand extends Subcommand {
  @Mixin StoreArgument store = new StoreArgument();

  @Parameters(index = "1", paramLabel = "NODE", description = "Its HOST:PORT, as status shows it.")
  String node = "";

  @Option(
      names = "--accept-loss",
      description = "Go on even if some acknowledged writes may be on dead nodes alone.")
  boolean acceptLoss;

  @Override
  void run(Console console) {
    try (Session session = store.openRing()) {
      StoreArgument.ring(session)
          .remove(node, acceptLoss, session.settings().timeout(), console::remark);
      console.out().println(node + " has been removed");
    }
  }
}
