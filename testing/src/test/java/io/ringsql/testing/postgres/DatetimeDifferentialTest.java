package io.ringsql.testing.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The same expression gives the same text on RingSQL and on PostgreSQL, in the same zone. */
@Tag("postgres")
final class DatetimeDifferentialTest {
  private static final long SEED = Long.getLong("seed", 1);
  private static final int EXPRESSIONS = 5000;
  private static final int EXPRESSIONS_PER_CHANGE = 50;
  private static final int ROWS = 3;

  private static TestPostgres postgres;

  @BeforeAll
  static void start(@TempDir Path folder) throws IOException {
    postgres = new TestPostgres(folder);
  }

  @AfterAll
  static void stop() throws IOException {
    postgres.close();
  }

  /** Their clocks change by an hour, by half an hour, at midnight, by 15 minutes and by a day. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "America/New_York",
        "Australia/Lord_Howe",
        "America/Sao_Paulo",
        "Asia/Kathmandu",
        "Pacific/Apia"
      })
  void noExpressionDiffers(String zone, @TempDir Path folder) throws SQLException {
    Random random = new Random(SEED + zone.hashCode());
    List<ZoneOffsetTransition> changes = changes(ZoneId.of(zone));
    List<String> differences = new ArrayList<>();
    int refused = 0;
    try (Connection ours =
            DriverManager.getConnection("jdbc:ringsql:embedded:" + folder + "?timeZone=" + zone);
        Connection theirs = postgres.connect()) {
      execute(theirs, "SET TIME ZONE '" + zone + "'");
      String columns = " TABLE moments (k INT, n INT, ts %s, d DATE, tm TIME, PRIMARY KEY (k, n))";
      execute(ours, "CREATE" + columns.formatted("TIMESTAMP"));
      execute(theirs, "CREATE TEMPORARY" + columns.formatted("TIMESTAMPTZ(3)"));
      for (int key = 0; key < EXPRESSIONS / EXPRESSIONS_PER_CHANGE; key++) {
        RandomDatetime draw =
            new RandomDatetime(random, changes.get(random.nextInt(changes.size())));
        for (int n = 0; n < ROWS; n++) {
          LocalDateTime clock = draw.clock();
          String insert =
              "INSERT INTO moments VALUES (%d, %d, '%s', '%s', '%s')"
                  .formatted(key, n, clock, clock.toLocalDate(), clock.toLocalTime());
          execute(ours, insert);
          execute(theirs, insert);
        }
        for (int i = 0; i < EXPRESSIONS_PER_CHANGE; i++) {
          String expression = draw.expression();
          String query = "SELECT " + expression + " FROM moments WHERE k = " + key + " ORDER BY n";
          List<String> expected = answer(theirs, query);
          List<String> actual = answer(ours, query);
          refused += expected.get(0).startsWith("error") ? 1 : 0;
          if (!actual.equals(expected)) {
            differences.add(
                "%s%n  PostgreSQL: %s%n  RingSQL:    %s".formatted(expression, expected, actual));
          }
        }
      }
    }
    System.out.printf(
        Locale.ROOT,
        "%s, seed %d: %d expressions, %d differ, %d fail on PostgreSQL%n",
        zone,
        SEED,
        EXPRESSIONS,
        differences.size(),
        refused);
    differences.sort(Comparator.comparingInt(String::length));
    assertThat(String.join("\n", differences.subList(0, Math.min(differences.size(), 10))))
        .isEmpty();
    assertThat(refused).isLessThan(EXPRESSIONS / 100);
  }

  /** Before 1970, builds of the zone database differ. */
  private static List<ZoneOffsetTransition> changes(ZoneId zone) {
    Instant end = Instant.parse("2030-01-01T00:00:00Z");
    return Stream.iterate(
            zone.getRules().nextTransition(Instant.parse("1985-01-01T00:00:00Z")),
            change -> change != null && change.getInstant().isBefore(end),
            change -> zone.getRules().nextTransition(change.getInstant()))
        .toList();
  }

  private static void execute(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  private static List<String> answer(Connection connection, String query) {
    try (Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(query)) {
      List<String> values = new ArrayList<>();
      while (rows.next()) {
        values.add(text(rows));
      }
      return values;
    } catch (SQLException e) {
      return List.of("error " + e.getSQLState().substring(0, 2));
    }
  }

  /** PostgreSQL pads numbers with zeros, writes true as t, and can miss a double's last digit. */
  private static String text(ResultSet row) throws SQLException {
    Object value = row.getObject(1);
    if (value instanceof Number) {
      MathContext digits = value instanceof Double ? new MathContext(15) : MathContext.UNLIMITED;
      return new BigDecimal(value.toString(), digits).stripTrailingZeros().toPlainString();
    }
    return value instanceof Boolean ? value.toString() : String.valueOf(row.getString(1));
  }
}
