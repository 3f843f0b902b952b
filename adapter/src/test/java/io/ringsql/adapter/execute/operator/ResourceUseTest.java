package io.ringsql.adapter.execute.operator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** How much operators read and hold. */
class ResourceUseTest {
  private static final int MANY = 100_000;
  private static final int LITTLE_MEMORY = 64 << 10;

  private final Database database = new Database();
  private final WatchedTable big = database.numbers("big", MANY);

  @BeforeEach
  void createSmallTables() {
    database.numbers("tiny", 3);
    database.numbers("nothing", 0);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT n FROM big ORDER BY n",
        "SELECT DISTINCT n FROM big",
        "SELECT n, COUNT(*) FROM big GROUP BY n",
        "SELECT COUNT(DISTINCT n) FROM big",
        "SELECT ARRAY_AGG(n) FROM big",
        "SELECT LISTAGG(CAST(n AS VARCHAR)) FROM big",
        "SELECT MODE(n) FROM big",
        "SELECT JSON_ARRAYAGG(n) FROM big",
        "SELECT PERCENTILE_DISC(0.5) WITHIN GROUP (ORDER BY n) FROM big",
        "SELECT RANK() OVER (ORDER BY n) FROM big",
        "SELECT ARRAY_AGG(n) OVER (ORDER BY n) FROM big WHERE n < 200",
        "SELECT * FROM big a JOIN big b USING (n)",
        "SELECT * FROM tiny a ASOF JOIN big b MATCH_CONDITION a.n < b.n ON a.n = b.n",
        "SELECT n FROM tiny EXCEPT SELECT n FROM big",
        "WITH RECURSIVE t(n) AS (VALUES (1) UNION SELECT n + 1 FROM t) SELECT COUNT(*) FROM t",
        "WITH RECURSIVE t(n) AS (VALUES (1) UNION ALL SELECT t.n FROM t, tiny) SELECT MAX(n) FROM t"
      })
  void whatHoldsRowsCountsThem(String sql) {
    database.limitMemory(LITTLE_MEMORY);
    assertFails(SqlState.OUT_OF_MEMORY, sql);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          SELECT n FROM big ORDER BY n DESC LIMIT 1 OFFSET 20; 99979
          SELECT MAX(CAST(n AS VARCHAR)), SUM(n * 0.5) FROM big; 99999 | 2499975000.0
          SELECT COUNT(*) FROM tiny JOIN big USING (n); 3
          SELECT COUNT(*) FROM big JOIN tiny USING (n); 3
          SELECT COUNT(*) FROM tiny LEFT JOIN big USING (n); 3
          SELECT COUNT(*) FROM tiny FULL JOIN big USING (n); 100000
          SELECT COUNT(*) FROM tiny, big; 300000
          """)
  void whatNeedsFewRowsHoldsFew(String sql, String expected) {
    database.limitMemory(LITTLE_MEMORY);
    assertThat(database.query(sql)).containsExactly(expected);
  }

  @Test
  void limitReadsNoMoreThanItReturnsAndSkips() {
    assertThat(database.query("SELECT n FROM big LIMIT ? OFFSET ?", 2, 3L))
        .containsExactly("3", "4");
    assertThat(big.rowsRead()).isEqualTo(5);
  }

  @Test
  void workersReadNoRowPastALimit() {
    assertThat(database.query("SELECT MAX(m) FROM (SELECT n + 1 m FROM big LIMIT 9000)"))
        .containsExactly("9000");
    assertThat(big.rowsRead()).isEqualTo(9_000);
  }

  @Test
  void workersReadFewPagesPastALimit() {
    big.inBatchesOf(2_000);
    assertThat(database.query("SELECT n FROM big WHERE n + 1 = 10000 LIMIT 1"))
        .containsExactly("9999");
    assertThat(big.rowsRead()).isLessThanOrEqualTo(12_000);
  }

  /** The values of the first batch would take 100 GB together. */
  @Test
  void largeValuesAreComputedOneAtATime() {
    big.inBatchesOf(MANY);
    assertThat(database.query("SELECT REPEAT('x', 1000000 + n) FROM big LIMIT 2"))
        .extracting(String::length)
        .containsExactly(1_000_000, 1_000_001);
  }

  @Test
  void largeComputedKeysAreCounted() {
    database.limitMemory(32 << 20);
    assertFails(
        SqlState.OUT_OF_MEMORY,
        "SELECT * FROM big a JOIN big b ON REPEAT('x', 1000000 + a.n) = REPEAT('x', 1000000 + b.n)");
  }

  @Test
  void limitClosesItsInputWithItsLastRow() {
    database.numbers("after", 1).beforeUse(() -> assertThat(big.openCursors()).isZero());
    assertThat(
            database.query("SELECT * FROM (SELECT n FROM big LIMIT 1) a, (SELECT n FROM after) b"))
        .containsExactly("0 | 0");
  }

  @Test
  void distinctStreams() {
    assertThat(database.query("SELECT DISTINCT n / 2 FROM big LIMIT 2")).containsExactly("0", "1");
    assertThat(big.rowsRead()).isEqualTo(3);
  }

  @Test
  void aNullLimitIsNoneAndANegativeOneAnError() {
    String sql = "SELECT n FROM tiny ORDER BY n LIMIT ? OFFSET ?";
    assertThat(database.query(sql, null, null)).containsExactly("0", "1", "2");
    assertFails(SqlState.INVALID_ARGUMENT, sql, -1, 0);
    assertFails(SqlState.INVALID_ARGUMENT, sql, 1, -1);
  }

  @Test
  void anInputThatCannotMatterIsNotOpened() {
    assertThat(database.query("SELECT n FROM big ORDER BY n LIMIT ?", 0)).isEmpty();
    assertThat(database.query("SELECT * FROM big JOIN nothing USING (n)")).isEmpty();
    assertThat(database.query("SELECT n FROM big INTERSECT SELECT n FROM nothing")).isEmpty();
    assertThat(big.openings()).isZero();
  }

  @Test
  void anEmptyLeftSideStopsTheRightSide() {
    assertThat(database.query("SELECT * FROM nothing LEFT JOIN big USING (n)")).isEmpty();
    assertThat(big.rowsRead()).isLessThan(1_000);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT n FROM big WHERE n < 0",
        "SELECT COUNT(*) FROM big",
        "SELECT n FROM big OFFSET 99999 ROWS",
        "SELECT * FROM big a JOIN tiny b ON a.n + b.n < 0",
        "WITH RECURSIVE t(n) AS (SELECT MIN(n) FROM (SELECT n FROM big LIMIT 1)"
            + " UNION ALL SELECT n FROM t) SELECT n FROM t WHERE n < 0"
      })
  void cancellingStopsLongLoops(String sql) {
    big.beforeUse(database::cancel);
    assertFails(SqlState.CANCELLED, sql);
    assertThat(big.rowsRead()).isLessThan(3);
  }

  /** At this size, work that grew with the square of the rows would not finish. */
  @Test
  void wideFramesScale() {
    String sql =
        """
        SELECT MAX(running), MAX(sliding), MAX(unique_values), MAX(rest) FROM (
          SELECT SUM(n) OVER (ORDER BY n) running,
            MIN(n) OVER (ORDER BY n RANGE 50000 PRECEDING) sliding,
            COUNT(DISTINCT n / 2) OVER (ORDER BY n ROWS 50000 PRECEDING) unique_values,
            COUNT(*) OVER (ORDER BY n ROWS BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING) rest
          FROM big)
        """;
    assertThat(database.query(sql)).containsExactly("4999950000 | 49999 | 25001 | 100000");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "b.n BETWEEN a.n AND a.n + 2",
        "a.n BETWEEN b.n AND b.n + 2",
        "b.n - a.n BETWEEN 0 AND 2"
      })
  void rangeJoinsScale(String condition) {
    assertThat(database.query("SELECT COUNT(*) FROM big a JOIN big b ON " + condition))
        .containsExactly("299997");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          SELECT COUNT(*), SUM(n) FROM (SELECT DISTINCT n / 2 n FROM big); 50000 | 1249975000
          SELECT COUNT(*), MAX(c), SUM(s) FROM (SELECT COUNT(*) c, SUM(n) s FROM big GROUP BY CAST(n / 4 AS VARCHAR)); 25000 | 4 | 4999950000
          SELECT MIN(c), MAX(c) FROM (SELECT COUNT(DISTINCT n / 10) c FROM big GROUP BY MOD(n, 2)); 10000 | 10000
          SELECT MAX(CARDINALITY(a)), SUM(a[1]) FROM (SELECT ARRAY_AGG(n) a FROM big GROUP BY n / 100); 100 | 49950000
          SELECT COUNT(*), COUNT(a.n), COUNT(b.n) FROM big a FULL JOIN big b ON a.n = 2 * b.n; 150000 | 100000 | 100000
          SELECT COUNT(*), MAX(n) FROM (SELECT n / 2 n FROM big EXCEPT ALL SELECT n FROM big); 50000 | 49999
          SELECT COUNT(*), MAX(n) FROM (SELECT n FROM big INTERSECT SELECT 3 * n FROM big); 33334 | 99999
          SELECT MEDIAN(n), PERCENTILE_DISC(0.25) WITHIN GROUP (ORDER BY n DESC), MODE(NULLIF(MOD(n, 40000), 0)) FROM big; 49999.5 | 75000 | 1
          SELECT SUM(m) FROM (SELECT MEDIAN(n) m FROM big GROUP BY MOD(n, 2)); 99999
          SELECT SUM(r), MAX(m), MAX(c) FROM (SELECT RANK() OVER (ORDER BY n DESC) r, MEDIAN(n) OVER () m, COUNT(DISTINCT n / 2) OVER () c FROM big); 5000050000 | 49999.5 | 50000
          SELECT SUM(c) FROM (SELECT COUNT(*) OVER (ORDER BY n ROWS BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING) c FROM big); 5000050000
          WITH t AS (SELECT n, n / 10 k FROM big) SELECT COUNT(*), SUM(a.n - b.n) FROM t a ASOF JOIN t b MATCH_CONDITION a.n > b.n ON a.k = b.k; 90000 | 90000
          WITH RECURSIVE t(n, d) AS (SELECT n, 0 FROM big UNION ALL SELECT n, d + 1 FROM t WHERE d < 1) SELECT COUNT(*), SUM(d) FROM t; 200000 | 100000
          """)
  void whatDoesNotFitIsSpilled(String sql, String expected) {
    database.limitMemory(8 * LITTLE_MEMORY);
    database.allowSpilling();
    big.inBatchesOf(1000);
    assertThat(database.query(sql)).containsExactly(expected);
    assertThat(database.spilled()).isPositive();
  }

  @Test
  void aRepeatableSampleRepeats() {
    String sql = "SELECT n FROM big TABLESAMPLE BERNOULLI (1) REPEATABLE (7)";
    assertThat(database.query(sql)).hasSizeBetween(850, 1_150).isEqualTo(database.query(sql));
  }

  private void assertFails(SqlState state, String sql, Object... arguments) {
    assertThatThrownBy(() -> database.query(sql, arguments))
        .isInstanceOfSatisfying(
            RingSqlException.class, e -> assertThat(e.state()).isEqualTo(state));
  }
}
