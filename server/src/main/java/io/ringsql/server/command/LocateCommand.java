package io.ringsql.server.command;

import io.ringsql.adapter.session.Session;
import io.ringsql.server.ring.RingReport;
import io.ringsql.tools.output.Console;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "locate",
    description = "Show a partition key's token, and the nodes that hold it.",
    footer = {"%nExample:", "  ringsql locate jdbc:ringsql:ring://127.0.0.1 air.flights SFO"})
final class LocateCommand extends Subcommand {
  @Mixin StoreArgument store = new StoreArgument();

  @Parameters(index = "1", paramLabel = "TABLE", description = "TABLE or KEYSPACE.TABLE")
  String table = "";

  @Parameters(
      index = "2..*",
      arity = "1..*",
      paramLabel = "KEY",
      description = "A value for each column of the partition key, without SQL's quotes.")
  List<String> key = new ArrayList<>();

  @Override
  void run(Console console) {
    try (Session session = store.open()) {
      TableArgument named = TableArgument.parse(table, session.keyspace());
      new RingReport(session, console.out())
          .printLocation(session.schema().table(named.keyspace(), named.name()), key);
    }
  }
}
