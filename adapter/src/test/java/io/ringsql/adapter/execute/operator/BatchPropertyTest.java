package io.ringsql.adapter.execute.operator;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.storage.error.RingSqlException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Whole batches, and several threads, give the values and errors of one row at a time. */
class BatchPropertyTest {
  private static final List<String> NUMBERS =
      List.of("s", "i", "b", "d", "m", "f", "2", "0", "1.50", "0.5e0");

  private final Random random = new Random(20_270_101);
  private final List<Object[]> rows = new ArrayList<>();
  private final Database database = new Database();
  private final WatchedTable table =
      database.table(
          "t", "s SMALLINT, i INT, b BIGINT, d DECIMAL, m DECIMAL, f DOUBLE, x TEXT", rows);

  @Test
  void expressions() {
    int failures = 0;
    for (int i = 0; i < 250; i++) {
      fill(40, i % 3 == 0);
      String sql =
          "SELECT %s, %s FROM t WHERE %s LIMIT 30".formatted(number(3), condition(1), condition(2));
      Database.Plan plan = Database.compile(database.analyze(sql));
      table.inBatchesOf(1);
      Object expected = outcome(() -> database.run(plan));
      table.inBatchesOf(rows.size());
      assertThat(outcome(() -> database.run(plan))).as(sql).isEqualTo(expected);
      failures += expected instanceof String ? 1 : 0;
    }
    assertThat(failures).isBetween(20, 150);
  }

  @Test
  void workersKeepRowsAndErrorsInOrder() {
    database.numbers("n", 60_000).inBatchesOf(500);
    String sql = "SELECT n FROM n WHERE MOD(n, 2) = 0 AND 100000 / (50000 - n) > 0 LIMIT ";
    assertThat(database.query(sql + 25_000))
        .isEqualTo(IntStream.range(0, 25_000).mapToObj(n -> String.valueOf(2 * n)).toList());
    assertThat(outcome(() -> database.query(sql + 25_001))).isEqualTo("Division by zero");
  }

  /** A window's aggregates take one row at a time, and its partitions come from a sort. */
  @ParameterizedTest
  @CsvSource({"x, 300", "m, 300", "f, 300", "'d, x, s', 300", "'i, m, b', 40000"})
  void aggregates(String keys, int size) {
    List<String> calls =
        List.of(
            "COUNT(i)",
            "SUM(b)",
            "SUM(d)",
            "SUM(m)",
            "AVG(d)",
            "AVG(s)",
            "MIN(m)",
            "MAX(f)",
            "MIN(x)",
            "MAX(i)",
            "COUNT(DISTINCT m)");
    fill(size, true);
    for (int i = 0; size > 1000 && i < size; i++) {
      rows.get(i)[1] = random.nextInt(500);
    }
    String windows = calls.stream().map(call -> call + " OVER w").collect(joining(", "));
    List<String> expected =
        database.query(
            "SELECT * FROM (SELECT ROW_NUMBER() OVER w r, %s, %s FROM t WINDOW w AS (PARTITION BY %1$s)) WHERE r = 1"
                .formatted(keys, windows));
    table.inBatchesOf(size > 1000 ? 1000 : 9);
    assertThat(
            database
                .query(
                    "SELECT 1, %s, %s FROM t GROUP BY %1$s"
                        .formatted(keys, String.join(", ", calls)))
                .stream()
                .sorted()
                .toList())
        .isEqualTo(expected.stream().sorted().toList());
  }

  private void fill(int size, boolean extreme) {
    rows.clear();
    for (int i = 0; i < size; i++) {
      long small = random.nextInt(9) - 3L;
      boolean far = extreme && random.nextInt(10) == 0;
      Object[] row = {
        far ? Short.MIN_VALUE : (short) small,
        far ? Integer.MAX_VALUE : random.nextInt(20) + 1,
        far ? pick(Long.MIN_VALUE, Long.MAX_VALUE, 1L << 40) : Long.valueOf(random.nextInt(5) + 1),
        BigDecimal.valueOf(far ? Long.MAX_VALUE - 7 : random.nextInt(300) + 1, 2),
        BigDecimal.valueOf(100 * small, extreme ? random.nextInt(4) - 1 : 3),
        far
            ? pick(Double.NaN, -0.0, Double.MAX_VALUE, Double.NEGATIVE_INFINITY)
            : Double.valueOf(small / 4.0),
        pick("a", "b", "é", "")
      };
      row[random.nextInt(row.length)] = null;
      rows.add(row);
    }
  }

  private String number(int depth) {
    return switch (depth == 0 ? 0 : random.nextInt(7)) {
      case 0, 1 -> NUMBERS.get(random.nextInt(random.nextBoolean() ? 6 : NUMBERS.size()));
      case 2 ->
          "CASE WHEN %s THEN %s ELSE %s END"
              .formatted(condition(depth - 1), number(depth - 1), pick("NULL", number(0)));
      case 3 ->
          "CAST(%s AS %s)"
              .formatted(number(depth - 1), pick("SMALLINT", "INT", "BIGINT", "DECIMAL", "DOUBLE"));
      default ->
          "(%s %s %s)"
              .formatted(
                  number(depth - 1),
                  pick("+", "-", "*", "+", "-", "*", "/", "%"),
                  number(depth - 1));
    };
  }

  private String condition(int depth) {
    return switch (depth == 0 ? 0 : random.nextInt(7)) {
      case 0, 1 ->
          "%s %s %s".formatted(number(depth), pick("=", "<>", "<", "<=", ">", ">="), number(0));
      case 2 -> "x %s 'b'".formatted(pick("<", "<>", "LIKE"));
      case 3 -> "NOT (%s)".formatted(condition(depth - 1));
      case 4 -> "((%s) IS %s)".formatted(condition(depth - 1), pick("NULL", "NOT TRUE", "FALSE"));
      default ->
          "(%s %s %s)".formatted(condition(depth - 1), pick("AND", "OR"), condition(depth - 1));
    };
  }

  private Object pick(Object... choices) {
    return choices[random.nextInt(choices.length)];
  }

  private static Object outcome(Supplier<List<String>> query) {
    try {
      return query.get();
    } catch (RingSqlException e) {
      return e.getMessage();
    }
  }
}
