package io.ringsql.server.command;

import io.ringsql.adapter.session.Session;
import io.ringsql.server.ring.RingReport;
import io.ringsql.storage.RingAdmin;
import io.ringsql.tools.output.Console;
import java.time.Duration;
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
      RingAdmin ring = StoreArgument.ring(session);
      Duration timeout = session.settings().timeout();
      long repaired = ring.repair(timeout, console::remark);
      console
          .out()
          .printf(
              Locale.ROOT,
              "Repaired. %,d copies of rows and tombstones were missing or stale%n",
              repaired);
      RingReport.faults(ring.nodes(timeout))
          .forEach(fault -> console.out().println("Left out " + fault));
    }
  }
}
