package io.ringsql.testing.pushdown;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Random;
import java.util.SortedSet;
import java.util.TreeSet;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * The pushdown property for times. Rows lie close together around a change of the clocks, and a
 * random condition on their dates or periods must give the same rows from slices as from a scan.
 */
class ClockChangeTest {
  /** {@code -Dconditions=2000} searches further. */
  private static final int CONDITIONS = Integer.getInteger("conditions", 10);

  private static final List<String> RELATIONS = List.of("=", "=", "<>", "<", "<=", ">", ">=");
  private static final List<String> UNITS =
      List.of(
          "second", "minute", "hour", "hour", "day", "day", "day", "week", "month", "quarter",
          "year");

  @TempDir static Path folder;

  private Random random;
  private ZoneId zone;
  private List<Instant> instants;

  @ParameterizedTest
  @CsvSource({
    "America/New_York, 2018-03-01, skips an hour",
    "America/New_York, 2018-11-01, repeats an hour",
    "America/Sao_Paulo, 2018-11-01, skips midnight",
    "America/Sao_Paulo, 2018-02-01, goes back from midnight",
    "America/Havana, 2018-11-01, repeats midnight",
    "America/St_Johns, 2010-11-01, goes back over midnight",
    "Pacific/Apia, 2011-12-01, skips a day",
    "America/Juneau, 1867-01-01, repeats a day",
    "Australia/Lord_Howe, 2019-04-01, repeats half an hour",
    "Asia/Kathmandu, 1985-12-01, skips the start of a year"
  })
  void slicesHoldJustTheRowsThatMatch(ZoneId zone, LocalDate before, String what)
      throws SQLException {
    this.zone = zone;
    this.random = new Random(what.hashCode());
    Instant change =
        zone.getRules().nextTransition(before.atStartOfDay(zone).toInstant()).getInstant();
    this.instants = around(change);
    try (Connection pushed = connect(zone.getId(), "");
        Connection unpushed = connect(zone.getId(), "&pushdown=false&fullScan=allow")) {
      fill(pushed, change);
      for (int i = 0; i < CONDITIONS; i++) {
        String table = random.nextInt(4) == 0 ? "dates" : "instants";
        Sql query = condition(new Sql().add("SELECT c FROM " + table + " WHERE k = 1 AND "));
        List<String> expected = query.run(unpushed, 0);
        assertThat(query.run(pushed, 0)).as("%s", query).isEqualTo(expected);
        assertThat(String.join("\n", query.after("EXPLAIN ANALYZE ").run(pushed, 0)))
            .as("%s", query)
            .contains("rows read: " + expected.size() + ",")
            .doesNotContain("filter");
      }
    }
  }

  private static Connection connect(String zone, String more) throws SQLException {
    return DriverManager.getConnection(
        "jdbc:ringsql:embedded:" + folder + "?timeZone=" + zone + more);
  }

  /** Returns every half hour of two days each way, with the instants beside it. */
  private static List<Instant> around(Instant change) {
    SortedSet<Instant> instants = new TreeSet<>();
    for (Instant origin : List.of(change, change.truncatedTo(ChronoUnit.HOURS))) {
      for (int step = -96; step <= 96; step++) {
        Instant instant = origin.plus(Duration.ofMinutes(30L * step));
        instants.addAll(List.of(instant.minusMillis(1), instant, instant.plusMillis(1)));
      }
    }
    return List.copyOf(instants);
  }

  private void fill(Connection connection, Instant change) throws SQLException {
    LocalDate day = LocalDate.ofInstant(change, zone);
    fill(connection, "instants", "TIMESTAMP", instants);
    fill(connection, "dates", "DATE", day.minusDays(9).datesUntil(day.plusDays(9)).toList());
  }

  private static void fill(Connection connection, String table, String type, List<?> values)
      throws SQLException {
    new Sql().add("DROP TABLE IF EXISTS " + table).run(connection, 0);
    new Sql()
        .add("CREATE TABLE %s (k INT, c %s, PRIMARY KEY (k, c))".formatted(table, type))
        .run(connection, 0);
    Sql insert = new Sql().add("INSERT INTO " + table + " VALUES ");
    insert
        .list(values, ", ", value -> insert.add("(1, ").parameter(value).add(")"))
        .run(connection, 0);
  }

  private Sql condition(Sql sql) {
    String form = step();
    for (int more = random.nextInt(3); more > 0; more--) {
      form = step().formatted(form);
    }
    String term = form.formatted("c");
    String not = random.nextInt(4) == 0 ? " NOT" : "";
    return switch (random.nextInt(6)) {
      case 0 -> value(value(sql.add(term + not + " IN ("), form).add(", "), form).add(")");
      case 1 -> value(value(sql.add(term + not + " BETWEEN "), form).add(" AND "), form);
      case 2 -> value(sql, form).add(" " + pick(RELATIONS) + " " + term);
      default -> value(sql.add(term + " " + pick(RELATIONS) + " "), form);
    };
  }

  /** Returns a format that wraps an expression in one more call. */
  private String step() {
    String unit = pick(UNITS);
    String named = "'" + pick(List.of(zone.getId(), zone.getId(), "UTC", "Asia/Kathmandu")) + "'";
    return pick(
        List.of(
            "%s",
            "(%s)::date",
            "DATE(%s)",
            "CAST(%s AS TIMESTAMP)",
            "CAST(%s AS TIMESTAMPTZ)",
            "CAST(%s AS TIMESTAMP(0))",
            "(%s AT TIME ZONE " + named + ")",
            "DATE_TRUNC('" + unit + "', %s)",
            "DATE_TRUNC('" + unit + "', %s, " + named + ")",
            "FLOOR(%s TO " + unit + ")",
            "CEIL(%s TO " + unit + ")",
            "DATE_BIN(INTERVAL '50 minutes', %s, TIMESTAMP '1800-01-01 00:00:00')"));
  }

  /** Writes a time of any kind. Half go through the column's calls, so that equalities match. */
  private Sql value(Sql sql, String form) {
    int middle = instants.size() / 2;
    Instant instant =
        random.nextBoolean() ? pick(instants) : pick(instants.subList(middle - 24, middle + 24));
    LocalDateTime shown = LocalDateTime.ofInstant(instant, zone);
    Object value =
        pick(
            List.of(
                instant,
                instant,
                shown,
                shown.plusMinutes(30),
                shown.toLocalDate(),
                shown.toLocalDate().minusDays(1)));
    if (random.nextBoolean()) {
      return sql.parameter(value);
    }
    String[] around = form.split("%s", -1);
    return sql.add(around[0]).literal(value).add(around[1]);
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
