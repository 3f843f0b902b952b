package io.ringsql.adapter.execute.operator;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.adapter.analyze.OneRow;
import io.ringsql.adapter.script.Engine;
import io.ringsql.adapter.type.RingTypeFactory;
import io.ringsql.adapter.type.value.ValueText;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import java.sql.SQLException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/**
 * Runs scripts without a store or the optimizer. An expression sees the columns of {@link OneRow}.
 * A query sees the tables below, and must also clean up after each failed read or lack of memory.
 */
final class InMemoryEngine implements Engine {
  private final ZoneId zone;

  InMemoryEngine(Map<String, String> properties) {
    assertThat(properties.keySet()).as("properties").isSubsetOf("timeZone");
    zone = ZoneId.of(properties.getOrDefault("timeZone", "Z"));
  }

  @Override
  public String store() {
    return "memory";
  }

  @Override
  public Value evaluate(String expression) throws SQLException {
    try {
      RexNode node = OneRow.convert(expression);
      Object value = OneRow.evaluate(zone, node);
      return new Value(
          value == null ? null : ValueText.format(value, zone),
          RingTypeFactory.nameOf(node.getType()));
    } catch (RingSqlException e) {
      throw new SQLException(e.getMessage(), e.state().code(), e);
    }
  }

  @Override
  public Outcome execute(String sql, @Nullable List<Object> parameters, int maxRows)
      throws SQLException {
    assertThat(parameters == null && maxRows == 0 && zone.equals(ZoneOffset.UTC))
        .as("a query in memory takes no !bind, !maxrows or time zone")
        .isTrue();
    Database database = newDatabase();
    Database.Plan plan;
    List<String> rows;
    try {
      plan = Database.compile(database.analyze(sql.substring(0, sql.lastIndexOf(';'))));
      rows = database.run(plan);
    } catch (RingSqlException e) {
      throw new SQLException(e.getMessage(), e.state().code(), e);
    }
    assertThat(afterFailingEachRead(database, plan)).isEqualTo(rows);
    assertThat(afterRunningOutOfMemory(database, plan)).isEqualTo(rows);
    // Joins and groups that spill give their rows in another order.
    database.allowSpilling();
    assertThat(afterRunningOutOfMemory(database, plan)).containsExactlyInAnyOrderElementsOf(rows);
    assertThat(afterFailingEachRead(database, plan)).containsExactlyInAnyOrderElementsOf(rows);
    return new Outcome(rows, -1, Set.of());
  }

  private static Database newDatabase() {
    Database database = new Database();
    database.table(
        "emp",
        "id INT, dept TEXT, name TEXT, pay INT",
        List.of(
            new Object[] {1, "a", "ann", 10},
            new Object[] {2, "a", "bob", 20},
            new Object[] {3, "a", "cy", 20},
            new Object[] {4, "b", "dee", 40},
            new Object[] {5, "b", "eve", null},
            new Object[] {6, null, "fay", 60}));
    database.table(
        "dept",
        "dept TEXT, storey INT",
        List.of(new Object[] {"a", 1}, new Object[] {"c", 3}, new Object[] {null, 9}));
    database.table(
        "clicks",
        "id INT, visitor TEXT, seen TIMESTAMP",
        List.of(
            new Object[] {1, "a", Instant.ofEpochSecond(-60)},
            new Object[] {2, "b", Instant.ofEpochSecond(0)},
            new Object[] {3, "a", Instant.ofEpochSecond(180)},
            new Object[] {4, "a", Instant.ofEpochSecond(600)},
            new Object[] {5, "b", null}));
    return database;
  }

  /** Fails the first use of a table, in the next run the second, and so on until none fails. */
  private static List<String> afterFailingEachRead(Database database, Database.Plan plan) {
    AtomicInteger usesLeft = new AtomicInteger();
    for (WatchedTable table : database.tables()) {
      table.beforeUse(
          () -> {
            if (usesLeft.getAndDecrement() == 0) {
              throw SqlState.IO_ERROR.error("The table failed");
            }
          });
    }
    for (int uses = 0; ; uses++) {
      usesLeft.set(uses);
      try {
        List<String> rows = database.run(plan);
        assertThat(usesLeft.getAndSet(-1)).as("a failure was swallowed").isNotNegative();
        return rows;
      } catch (RingSqlException e) {
        assertThat(e.state()).isEqualTo(SqlState.IO_ERROR);
      }
    }
  }

  /** Raises the memory limit in small steps until the query fits. */
  private static List<String> afterRunningOutOfMemory(Database database, Database.Plan plan) {
    for (long bytes = 0; ; bytes += 256 + bytes / 4) {
      database.limitMemory(bytes);
      try {
        return database.run(plan);
      } catch (RingSqlException e) {
        assertThat(e.state()).isEqualTo(SqlState.OUT_OF_MEMORY);
      }
    }
  }
}
