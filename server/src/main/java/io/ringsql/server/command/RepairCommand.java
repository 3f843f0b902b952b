package io.ringsql.server.command;

import io.ringsql.adapter.session.Session;
import io.ringsql.server.output.Console;
import java.util.Locale;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "repair",
    description = "Make all of a ring's replicas equal, and purge old tombstones.",
    footer = {"%nExample:", "  ringsql repair jdbc:ringsql:ring://127.0.0.1"})
final class RepairCommand extends Subcommand {
  @Mixin StoreArgument store = new StoreArgument();

  @Override
  void run(Console console) {
    try (Session session = store.openRing()) {
      long mended =
          StoreArgument.ring(session).repair(session.settings().timeout(), console::remark);
      console
          .out()
          .printf(
              Locale.ROOT,
              "Repaired. %,d copies of rows and tombstones were missing or stale%n",
              mended);
    }
  }
}
