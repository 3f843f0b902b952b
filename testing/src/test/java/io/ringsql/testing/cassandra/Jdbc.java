package io.ringsql.testing.cassandra;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.server.command.Main;
import io.ringsql.testing.script.TextRows;
import io.ringsql.tools.output.Console;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** One statement at a time on any connection, or one run of the {@code ringsql} command. */
final class Jdbc {
  private Jdbc() {}

  static int run(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      return statement.executeUpdate(sql);
    }
  }

  /** Returns all that the command prints, which must end with {@code status}. */
  static String command(int status, String... arguments) {
    StringWriter printed = new StringWriter();
    PrintWriter out = new PrintWriter(printed);
    assertThat(Main.run(new Console(out, out), arguments)).as("%s", printed).isEqualTo(status);
    return printed.toString();
  }

  /** Returns the rows of a VALUES list. */
  static String values(int rows, IntFunction<String> fields) {
    return IntStream.range(0, rows).mapToObj(fields).collect(Collectors.joining("), (", "(", ")"));
  }

  static List<String> query(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      return TextRows.of(statement.executeQuery(sql));
    }
  }
}
