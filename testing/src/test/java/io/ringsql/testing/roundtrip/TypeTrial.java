package io.ringsql.testing.roundtrip;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.testing.roundtrip.Samples.Sample;
import io.ringsql.testing.script.TextRows;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.time.temporal.ChronoField;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.Calendar;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;

/**
 * Writes one value as a partition key, a clustering column, an indexed column and a plain one, as
 * far as the type can be each. Then it finds, updates and deletes the row by that same value.
 */
final class TypeTrial {
  private static final Set<String> WHOLE = Set.of("TINYINT", "SMALLINT", "INT", "BIGINT", "VARINT");
  private static final Set<String> FRACTIONAL = Set.of("FLOAT", "DOUBLE", "DECIMAL");

  private final Nesting nesting;
  private final String scalar;
  private final Connection guarded;
  private final Connection scanning;
  private final Random random;
  private final String table;
  private final boolean isPartitionKey;
  private final boolean isIndexed;

  TypeTrial(
      Nesting nesting, String scalar, Connection guarded, Connection scanning, Random random) {
    this.nesting = nesting;
    this.scalar = scalar;
    this.guarded = guarded;
    this.scanning = scanning;
    this.random = random;
    this.table = (nesting + "_of_" + scalar).toLowerCase(Locale.ROOT);
    this.isPartitionKey = nesting.canBeKey() && !FRACTIONAL.contains(scalar);
    this.isIndexed = nesting == Nesting.NONE && !scalar.equals("BLOB");
  }

  void run(int writes) throws SQLException {
    createTable();
    List<Sample> firsts = Samples.draw(random);
    List<Sample> seconds = Samples.draw(random);
    List<Given> ways = new ArrayList<>();
    for (int i = 0; i < firsts.size(); i++) {
      if (!isRounded(firsts.get(i).value()) && !isRounded(seconds.get(i).value())) {
        ways.addAll(nesting.ways(firsts.get(i), seconds.get(i)));
      }
    }
    Collections.shuffle(ways, random);
    // Text is most of the samples, so half of the trials take every other kind first.
    if (random.nextBoolean()) {
      ways.sort(Comparator.comparing(given -> given.scalar() instanceof String));
    }
    List<String> misses = new ArrayList<>();
    int written = 0;
    for (int i = 0; i < ways.size() && written < writes; i++) {
      Given given = ways.get(i);
      if (write(given)) {
        written++;
        String miss = miss(given);
        if (miss != null) {
          misses.add(given.label() + ": " + miss);
          execute("TRUNCATE " + table);
        }
      }
    }
    assertThat(String.join("\n", misses)).isEmpty();
    assertThat(written).isPositive();
  }

  private void createTable() throws SQLException {
    String type = nesting.of(scalar);
    execute(
        "CREATE TABLE %s (p %s, c %s, i %s, v %s, n INT, PRIMARY KEY (p, c))"
            .formatted(
                table,
                isPartitionKey ? type : "INT",
                nesting.canBeKey() ? type : "INT",
                type,
                type));
    if (isIndexed) {
      execute("CREATE INDEX ON " + table + " (i)");
    }
  }

  /** Returns false if the value is refused, by the server or by a client that lacks the setter. */
  private boolean write(Given given) throws SQLException {
    try (PreparedStatement insert =
        guarded.prepareStatement(
            sql("INSERT INTO $t (n, p, c, i, v) VALUES (1, $p, $c, $v, $v)", given))) {
      try {
        bind(insert, given);
      } catch (SQLException | RuntimeException notSent) {
        return false;
      }
      return insert.executeUpdate() == 1;
    } catch (SQLException e) {
      // Avatica's driver skips some setters, and fails with no state on a class that it cannot
      // send.
      if (e.getSQLState() == null || e.getSQLState().matches("22...|42804|07001|0A001")) {
        return false;
      }
      throw new SQLException(given.label(), e);
    }
  }

  /** Returns what went wrong, or null if the row was found in every way and is now deleted. */
  private String miss(Given given) throws SQLException {
    String hint = needsScan(given.scalar()) ? " /*+ FULL_SCAN */ " : " ";
    String anyForm =
        "SELECT n FROM $t WHERE p IN ($p, $p) AND c BETWEEN $c AND $c AND (v, n) IN (($v, 1)) AND $v = i";
    List<Map.Entry<Connection, String>> steps =
        List.of(
            Map.entry(guarded, anyForm),
            Map.entry(scanning, anyForm),
            Map.entry(
                guarded,
                "SELECT n FROM $t WHERE " + (isIndexed ? "i = $v" : "p = $p AND i IN ($v)")),
            Map.entry(guarded, "UPDATE $t SET n = 2 WHERE p = $p AND c = $c IF v = $v"),
            Map.entry(guarded, "DELETE FROM $t WHERE p = $p AND c = $c"));
    for (Map.Entry<Connection, String> step : steps) {
      try (PreparedStatement statement =
          step.getKey().prepareStatement(sql(step.getValue().replaceFirst(" ", hint), given))) {
        bind(statement, given);
        if (count(statement, step.getValue().startsWith("SELECT")) != 1) {
          return "no row for " + step.getValue();
        }
      } catch (SQLException e) {
        if (!isMistaken(given.scalar()) || !"42804".equals(e.getSQLState())) {
          return step.getValue() + ": " + e.getMessage();
        }
        execute("TRUNCATE " + table);
        return null;
      }
    }
    return null;
  }

  private int count(PreparedStatement statement, boolean isQuery) throws SQLException {
    if (isQuery) {
      return TextRows.of(statement.executeQuery()).size();
    } else if (random.nextBoolean()) {
      return statement.executeUpdate();
    }
    statement.addBatch();
    return statement.executeBatch()[0];
  }

  /** As in PostgreSQL, a write rounds a fraction to a whole number and a timestamp to a date. */
  private boolean isRounded(Object value) {
    if (value instanceof Number number) {
      return WHOLE.contains(scalar) && number.doubleValue() != Math.rint(number.doubleValue());
    }
    return scalar.equals("DATE")
        && (value instanceof Timestamp
            || value instanceof Calendar
            || value.getClass() == java.util.Date.class
            || (value instanceof Temporal time && time.isSupported(ChronoField.NANO_OF_SECOND)));
  }

  /** As in PostgreSQL, a text column is not compared with a number or a boolean. */
  private boolean isMistaken(Object value) {
    // Avatica's driver sends a Calendar as a number.
    return isText()
        && (value instanceof Number || value instanceof Boolean || value instanceof Calendar);
  }

  /**
   * Many texts are one date or UUID, and many exact numbers one double, so no key stands for them.
   */
  private boolean needsScan(Object value) {
    boolean isApproximate = value instanceof Float || value instanceof Double;
    boolean hasManyDigits =
        scalar.equals("VARINT")
            || scalar.equals("DECIMAL")
            || (scalar.equals("BIGINT") && nesting != Nesting.NONE);
    return isText() ? !(value instanceof String) : isApproximate && hasManyDigits;
  }

  private boolean isText() {
    return nesting == Nesting.NONE && (scalar.equals("TEXT") || scalar.equals("ASCII"));
  }

  private String sql(String template, Given given) {
    return template
        .replace("$t", table)
        .replace("$p", isPartitionKey ? "$v" : "0")
        .replace("$c", nesting.canBeKey() ? "$v" : "0")
        .replace("$v", given.sql());
  }

  private static void bind(PreparedStatement statement, Given given) throws SQLException {
    int count = given.setter() == null ? 0 : statement.getParameterMetaData().getParameterCount();
    for (int i = 1; i <= count; i++) {
      given.setter().set(statement, i);
    }
  }

  private void execute(String sql) throws SQLException {
    try (Statement statement = guarded.createStatement()) {
      statement.execute(sql);
    }
  }
}
