package io.ringsql.adapter.session;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.adapter.execute.Cursor;
import io.ringsql.adapter.execute.result.Result;
import io.ringsql.adapter.type.runtime.Cancellation;
import io.ringsql.storage.error.SqlState;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Windows give the same rows whether they stream in stored order, sort in memory or spill. */
final class WindowStreamingTest extends SessionFixture {
  private static final List<String> FUNCTIONS =
      List.of(
          "ROW_NUMBER()",
          "RANK()",
          "DENSE_RANK()",
          "CUME_DIST()",
          "NTILE(3)",
          "LAG(v)",
          "LAG(v, 70, -1)",
          "LEAD(s, 2)",
          "LAG(s, w)",
          "LAG(v, 2) IGNORE NULLS",
          "LEAD(v) IGNORE NULLS");
  private static final List<String> FRAMED =
      List.of(
          "SUM(v)",
          "COUNT(*)",
          "MAX(s)",
          "COUNT(DISTINCT v)",
          "FIRST_VALUE(v)",
          "LAST_VALUE(v) IGNORE NULLS",
          "NTH_VALUE(v, 3) IGNORE NULLS",
          "NTH_VALUE(s, w + 1)");
  private static final List<String> PARTITIONS =
      List.of(
          "",
          "PARTITION BY p",
          "PARTITION BY p, a",
          "PARTITION BY a",
          "PARTITION BY p, w",
          "PARTITION BY b, p");
  private static final List<String> ORDERS =
      List.of("a, b", "a DESC, b DESC", "a", "b", "b DESC", "v", "a, b DESC");
  private static final List<String> FRAMES =
      List.of(
          "",
          "ROWS UNBOUNDED PRECEDING",
          "ROWS 20 PRECEDING",
          "ROWS BETWEEN 90 PRECEDING AND 3 PRECEDING",
          "ROWS BETWEEN 2 FOLLOWING AND UNBOUNDED FOLLOWING",
          "RANGE BETWEEN 2 PRECEDING AND 1 FOLLOWING",
          "ROWS BETWEEN 30 PRECEDING AND 30 FOLLOWING EXCLUDE TIES");
  private static final List<String> CONDITIONS =
      List.of("TRUE", "p = 1", "p IN (0, 2)", "p = 1 AND a = 2", "p = 1 AND w > 0");

  @Test
  void allWaysAgree() {
    load(3, 4, 40);
    Session sorting = connect("fullScan=allow&pushdown=false");
    Session streaming = connect("fullScan=allow");
    Session spilling = connect("fullScan=allow&maxQueryMemory=96KB");
    Random random = new Random(1);
    for (int i = 0; i < 60; i++) {
      String condition = pick(CONDITIONS, random);
      String sql =
          "SELECT p, a, b, %s, %s FROM t WHERE %s ORDER BY %s"
              .formatted(
                  call(random),
                  call(random),
                  condition,
                  random.nextBoolean() ? "p, a, b" : "p, a DESC, b DESC");
      String expected = inSmallPages(sorting, sql);

      assertThat(inSmallPages(streaming, sql)).as(sql).isEqualTo(expected);
      assertThat(inSmallPages(spilling, sql)).as(sql).isEqualTo(expected);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          SELECT b, LEAD(b) OVER (ORDER BY a, b) FROM t WHERE p = 1 LIMIT 2; 0|1 / 1|2
          SELECT b, SUM(b) OVER (ORDER BY a, b) FROM t WHERE p = 1 ORDER BY a, b LIMIT 3; 0|0 / 1|1 / 2|3
          SELECT b, LAG(b) OVER (ORDER BY a DESC, b DESC) FROM t WHERE p = 1 ORDER BY a DESC, b DESC LIMIT 2; 19|NULL / 18|19
          SELECT RANK() OVER (PARTITION BY p ORDER BY a, b) FROM t LIMIT 2; 1 / 2
          SELECT RANK() OVER (PARTITION BY p, a ORDER BY b DESC) FROM t LIMIT 2; 20 / 19
          SELECT DISTINCT ON (a) a, b FROM t WHERE p = 1 ORDER BY a, b LIMIT 2; 0|0 / 1|0
          SELECT DISTINCT ON (a) a, b FROM t WHERE p = 1 ORDER BY a DESC, b DESC LIMIT 2; 149|19 / 148|19
          """)
  void aLimitEndsTheRead(String sql, String expected) {
    load(2, 150, 20);
    session = connect("fullScan=allow&maxReadRows=1000");

    assertThat(rows(sql)).isEqualTo(expected);
  }

  @Test
  void storedOrderNeedsNeitherMemoryNorFiles() {
    load(2, 500, 20);
    session = connect("fullScan=allow&maxQueryMemory=128KB&maxSpill=0");
    String sql =
        """
        SELECT MAX(place), MAX(running), MAX(sliding), MIN(earlier), MAX(initial) FROM (
          SELECT ROW_NUMBER() OVER o place, COUNT(*) OVER o running, COUNT(*) OVER (o ROWS 99 PRECEDING) sliding,
            LAG(b, 5) OVER o earlier, FIRST_VALUE(b) OVER o initial
          FROM t WINDOW o AS (PARTITION BY p ORDER BY %s))
        """;

    assertThat(inSmallPages(session, sql.formatted("a, b"))).isEqualTo("[10000, 10000, 100, 0, 0]");
    assertFails(
        SqlState.OUT_OF_MEMORY,
        "maxQueryMemory",
        () -> inSmallPages(session, sql.formatted("b, a")));
    run("SET maxSpill = '10MB'");
    assertThat(inSmallPages(session, sql.formatted("b, a"))).isEqualTo("[10000, 10000, 100, 0, 0]");
  }

  private void load(int partitions, int groups, int rowsOfEach) {
    run("CREATE TABLE t (p INT, a INT, b INT, v INT, w INT, s TEXT, PRIMARY KEY (p, a, b))");
    run(
        """
        INSERT INTO t SELECT p, a, b, NULLIF(MOD(7 * a + b * b, 11), 3), MOD(a + b, 3), 'text ' || MOD(b * 5 + a, 23)
        FROM GENERATE_SERIES(0, %d) x(p), GENERATE_SERIES(0, %d) y(a), GENERATE_SERIES(0, %d) z(b)
        """
            .formatted(partitions - 1, groups - 1, rowsOfEach - 1));
  }

  private static String call(Random random) {
    String order = pick(ORDERS, random);
    String window = pick(PARTITIONS, random) + " ORDER BY " + order;
    if (random.nextBoolean()) {
      return pick(FUNCTIONS, random) + " OVER (" + window + ")";
    }
    String frame = pick(FRAMES, random);
    return "%s OVER (%s %s)"
        .formatted(
            pick(FRAMED, random),
            window,
            order.contains(",") ? frame.replace("RANGE", "ROWS") : frame);
  }

  private static String pick(List<String> choices, Random random) {
    return choices.get(random.nextInt(choices.size()));
  }

  private static String inSmallPages(Session session, String sql) {
    Result result =
        session.prepare(sql).execute(List.of(), new ExecutionOptions(0, 17, new Cancellation()));
    try (Cursor rows = ((Result.Rows) result).cursor()) {
      return rows.next(Integer.MAX_VALUE).stream()
          .map(Arrays::toString)
          .collect(Collectors.joining("\n"));
    }
  }
}
