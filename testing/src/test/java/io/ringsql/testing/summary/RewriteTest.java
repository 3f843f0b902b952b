package io.ringsql.testing.summary;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Draws summaries and queries. Each query must answer as it does when the hint makes it scan. */
class RewriteTest {
  /** For each zone. {@code -Dsummaries=200} searches further. */
  private static final int SUMMARIES = Integer.getInteger("summaries", 5);

  private static final int QUERIES = 10;

  private record Answer(List<String> types, List<String> rows) {}

  private int rewritten;

  @ParameterizedTest
  @CsvSource({
    "America/New_York, 2018-11-01, repeats an hour",
    "America/Havana, 2018-11-01, repeats midnight",
    "America/St_Johns, 2010-11-01, goes back over midnight",
    "Europe/Berlin, 1893-01-01, skips the first minutes of a month",
    "Asia/Kathmandu, 1985-12-01, skips the start of a year"
  })
  void aSummaryChangesNoAnswer(ZoneId zone, LocalDate before, String what) throws SQLException {
    Random random = new Random(what.hashCode());
    Instant change =
        zone.getRules().nextTransition(before.atStartOfDay(zone).toInstant()).getInstant();
    String day = LocalDate.ofInstant(change.plusSeconds(7200), zone).toString();
    String url = "jdbc:ringsql:memory:rewrite?fullScan=allow&timeZone=" + zone;
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      fill(connection, change, random);
      for (int i = 0; i < SUMMARIES; i++) {
        RandomSelect summary = RandomSelect.summary(random);
        String definition = summary.sql(false).replace("@DAY", day);
        int width = answer(statement, definition).types().size();
        statement.execute(
            "CREATE MATERIALIZED VIEW drawn (%s) GRACE PERIOD INTERVAL '1 day' AS %s"
                .formatted(
                    IntStream.range(0, width).mapToObj(n -> "c" + n).collect(joining(", ")),
                    definition));
        for (int j = 0; j < QUERIES; j++) {
          String query = summary.query(random).sql(random.nextInt(10) == 0).replace("@DAY", day);
          compare(statement, query, definition);
        }
        statement.execute("DROP MATERIALIZED VIEW drawn");
      }
      assertThat(rewritten).isBetween(SUMMARIES, SUMMARIES * QUERIES - 1);
      compareEdges(statement, day);
    }
  }

  /** Few draws meet these edges: a bound at a day's start or end, and a filter that is left out. */
  private void compareEdges(Statement statement, String day) throws SQLException {
    String definition =
        "SELECT DATE_TRUNC('day', at) AS d, COUNT(*) AS n FROM sale WHERE item = 'tea' GROUP BY 1";
    statement.execute(
        "CREATE MATERIALIZED VIEW tea GRACE PERIOD INTERVAL '1 day' AS " + definition);
    compare(statement, "SELECT COUNT(*) FROM sale", definition);
    for (String operator : List.of("<", "<=", ">", ">=")) {
      for (String time : List.of("00:00", "23:59:59.999")) {
        compare(
            statement,
            "SELECT COUNT(*) FROM sale WHERE item = 'tea' AND at %s '%s %s'"
                .formatted(operator, day, time),
            definition);
      }
    }
  }

  private void compare(Statement statement, String query, String definition) {
    assertThatCode(
            () ->
                assertThat(answer(statement, query))
                    .isEqualTo(answer(statement, "/*+ FULL_SCAN */ " + query)))
        .as("%s%nwith the summary %s", query, definition)
        .doesNotThrowAnyException();
  }

  private static void fill(Connection connection, Instant change, Random random)
      throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute("CREATE TABLE shop (name TEXT PRIMARY KEY, town TEXT, tax INT)");
      statement.execute(
          "INSERT INTO shop VALUES ('a', 'Oslo', 1), ('b', 'Oslo', 2), ('d', 'Lund', 3), ('e', NULL, NULL)");
      statement.execute(
          "CREATE TABLE sale (shop TEXT, at TIMESTAMP, id INT, item TEXT, qty INT, price DECIMAL,"
              + " weight DOUBLE, day DATE, PRIMARY KEY (shop, at, id))");
    }
    try (PreparedStatement insert =
        connection.prepareStatement("INSERT INTO sale VALUES (?, ?, ?, ?, ?, ?, ?, ?)")) {
      for (int id = 0; id < 150; id++) {
        int spread = List.of(60, 7200, 86_400, 3_000_000).get(id % 4);
        Instant at = change.plusSeconds(random.nextInt(-spread, spread));
        List<Object> values =
            List.of(
                "abc".charAt(random.nextInt(3)) + "",
                at,
                id,
                List.of("tea", "jam", "oil").get(random.nextInt(3)),
                random.nextInt(5),
                BigDecimal.valueOf(random.nextInt(3)).setScale(random.nextInt(3)),
                // Quarters add up without rounding, in any order.
                random.nextInt(40) / 4.0,
                LocalDate.ofInstant(at, ZoneOffset.UTC));
        for (int i = 0; i < values.size(); i++) {
          insert.setObject(i + 1, i > 2 && random.nextInt(6) == 0 ? null : values.get(i));
        }
        insert.executeUpdate();
      }
    }
  }

  private Answer answer(Statement statement, String query) throws SQLException {
    try (ResultSet result = statement.executeQuery(query)) {
      SQLWarning warning = statement.getWarnings();
      rewritten += warning != null && warning.getSQLState().equals("01R03") ? 1 : 0;
      ResultSetMetaData columns = result.getMetaData();
      List<String> types = new ArrayList<>();
      for (int i = 1; i <= columns.getColumnCount(); i++) {
        types.add(columns.getColumnLabel(i) + " " + columns.getColumnTypeName(i));
      }
      List<String> rows = new ArrayList<>();
      while (result.next()) {
        StringJoiner row = new StringJoiner(" | ");
        for (int i = 1; i <= types.size(); i++) {
          // A group may show any of its equal keys, such as 1.0 or 1.00.
          row.add(
              result.getObject(i) instanceof BigDecimal number
                  ? number.stripTrailingZeros().toString()
                  : result.getString(i));
        }
        rows.add(row.toString());
      }
      Collections.sort(rows);
      return new Answer(types, rows);
    }
  }
}
