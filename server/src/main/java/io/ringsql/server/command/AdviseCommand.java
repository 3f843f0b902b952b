package io.ringsql.server.command;

import io.ringsql.server.sql.AdviceScript;
import io.ringsql.storage.error.SqlState;
import io.ringsql.tools.output.Console;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "advise",
    description = "Print statements that make rejected queries pass, and what each costs.",
    footer = {
      "%nExample:",
      "  ringsql advise jdbc:ringsql:ring://127.0.0.1/air dashboard.sql > advice.sql",
      "  ringsql sql jdbc:ringsql:ring://127.0.0.1/air -f advice.sql"
    })
final class AdviseCommand extends Subcommand {
  @Mixin StoreArgument store = new StoreArgument();

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "FILE",
      description = "Queries, in UTF-8. Default: those of yours that a server rejected or flagged")
  @Nullable Path file;

  @Override
  void run(Console console) throws SQLException {
    List<AdviceScript.Query> queries =
        file == null ? null : AdviceScript.queriesIn(Script.read(file).text());
    if (queries == null && !CommandUrl.of(store.url).parsed().target().scheme().equals("avatica")) {
      throw SqlState.INVALID_ARGUMENT.error(
          "Only a server remembers statements. Give a FILE of queries, or a server's URL");
    }
    try (Connection connection = store.connect()) {
      AdviceScript script = new AdviceScript(connection, console);
      script.print(queries == null ? script.recentScans() : queries);
    }
  }
}
