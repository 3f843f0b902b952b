package io.ringsql.server.sql;

import com.google.common.base.Splitter;
import io.ringsql.tools.output.Console;
import io.ringsql.tools.output.Heading;
import io.ringsql.tools.output.TableWriter;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import sqlline.AbstractCommandHandler;
import sqlline.CommandHandler;
import sqlline.DispatchCallback;
import sqlline.SqlLine;

/**
 * The shell's {@code !tables}. SQLLine's own prints all ten columns of JDBC's answer, most of them
 * NULL, and the built-in tables among the user's.
 */
final class TableList extends AbstractCommandHandler {
  private final Supplier<Optional<Connection>> connection;
  private final CommandHandler standard;

  /** Leaves it to {@code standard} when there is no {@code connection} of the shell's own. */
  TableList(SqlLine shell, CommandHandler standard, Supplier<Optional<Connection>> connection) {
    super(shell, new String[] {"tables"}, standard.getHelpText(), List.of());
    this.standard = standard;
    this.connection = connection;
  }

  @Override
  public void execute(String line, DispatchCallback callback) {
    Optional<Connection> own = connection.get();
    if (own.isEmpty()) {
      standard.execute(line, callback);
      return;
    }
    try {
      list(own.get(), line.replaceFirst("\\S*", "")).lines().forEach(sqlLine::output);
      callback.setToSuccess();
    } catch (SQLException e) {
      sqlLine.error(e);
      callback.setToFailure();
    }
  }

  /**
   * Takes a pattern for the name, perhaps after one for the keyspace. Each is in lower case unless
   * it is quoted, as names in SQL are. Only a pattern finds built-in tables.
   */
  static String list(Connection connection, String patterns) throws SQLException {
    List<String> given =
        Splitter.onPattern("[\\s.;]")
            .omitEmptyStrings()
            .splitToStream(patterns.replaceFirst("\\.[\\s;]*\\z", ".%"))
            .map(
                part ->
                    part.startsWith("\"") ? part.replace("\"", "") : part.toLowerCase(Locale.ROOT))
            .toList();
    String keyspace = given.size() > 1 ? given.get(0) : null;
    String name = given.isEmpty() ? "%" : given.get(given.size() > 1 ? 1 : 0);
    StringWriter text = new StringWriter();
    TableWriter table =
        new TableWriter(
            Stream.of("keyspace", "name", "type")
                .map(label -> new Heading(label, Heading.Kind.TEXT))
                .toList(),
            new PrintWriter(text));
    long count = 0;
    try (ResultSet tables = connection.getMetaData().getTables(null, keyspace, name, null)) {
      while (tables.next()) {
        String type = tables.getString("TABLE_TYPE").toLowerCase(Locale.ROOT);
        if (!given.isEmpty() || !type.startsWith("system")) {
          table.write(
              Arrays.asList(tables.getString("TABLE_SCHEM"), tables.getString("TABLE_NAME"), type));
          count++;
        }
      }
    }
    table.finish();
    return text + "(" + Console.rows(count) + ")";
  }
}
