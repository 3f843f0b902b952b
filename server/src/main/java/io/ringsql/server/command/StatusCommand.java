package io.ringsql.server.command;

import io.ringsql.adapter.session.Session;
import io.ringsql.server.ring.RingReport;
import io.ringsql.tools.output.Console;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "status",
    description =
        "Show a ring's nodes: their state, share of the tokens, data, hints and last repair.",
    footer = {"%nExample:", "  ringsql status jdbc:ringsql:ring://127.0.0.1"})
final class StatusCommand extends Subcommand {
  @Mixin StoreArgument store = new StoreArgument();

  @Override
  void run(Console console) {
    try (Session session = store.open()) {
      new RingReport(session, console.out()).printNodes();
    }
  }
}
