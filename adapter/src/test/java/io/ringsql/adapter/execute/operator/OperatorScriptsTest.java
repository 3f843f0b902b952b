package io.ringsql.adapter.execute.operator;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Splitter;
import com.google.common.io.Resources;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs the scripts beside this class. A case is a query that ends in a semicolon, then either its
 * rows in order or "!" and a SQLState, then a blank line.
 */
class OperatorScriptsTest {
  private static final List<String> SCRIPTS = List.of("rows", "joins", "aggregates", "windows");

  private final Database database = new Database();

  record Case(String sql, List<String> expected) {
    boolean fails() {
      return expected.size() == 1 && expected.get(0).startsWith("! ");
    }

    @Override
    public String toString() {
      return sql;
    }
  }

  @BeforeEach
  void createTables() {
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
  }

  static List<Case> cases() throws IOException {
    List<Case> cases = new ArrayList<>();
    for (String script : SCRIPTS) {
      String text =
          Resources.toString(Resources.getResource(Database.class, script + ".sql"), UTF_8);
      for (String block : Splitter.on("\n\n").split(text.replaceAll("(?m)^--.*\n", ""))) {
        int end = block.indexOf(';');
        if (!block.isBlank()) {
          List<String> expected = block.substring(end + 1).strip().lines().toList();
          cases.add(new Case(block.substring(0, end).strip(), expected));
        }
      }
    }
    return cases;
  }

  @ParameterizedTest
  @MethodSource("cases")
  void givesItsRowsAndCleansUpAfterAnyFailure(Case test) {
    if (test.fails()) {
      assertThatThrownBy(() -> database.query(test.sql()))
          .isInstanceOfSatisfying(
              RingSqlException.class,
              e ->
                  assertThat("! " + e.state().code())
                      .as(e.getMessage())
                      .isEqualTo(test.expected().get(0)));
      return;
    }
    Database.Plan plan = Database.compile(database.analyze(test.sql()));
    assertThat(database.run(plan)).isEqualTo(test.expected());

    assertThat(afterFailingEachRead(plan)).isEqualTo(test.expected());
    assertThat(afterRunningOutOfMemory(plan)).isEqualTo(test.expected());
  }

  /** Fails the first use of a table, in the next run the second, and so on until none fails. */
  private List<String> afterFailingEachRead(Database.Plan plan) {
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
  private List<String> afterRunningOutOfMemory(Database.Plan plan) {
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
