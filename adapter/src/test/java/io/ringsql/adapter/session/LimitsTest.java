package io.ringsql.adapter.session;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.adapter.type.ValueType;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.type.ScalarType;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LimitsTest extends SessionFixture {
  @BeforeEach
  void createTable() {
    run("CREATE TABLE t (a INT, b INT, v INT, PRIMARY KEY ((a, b)))");
    run("INSERT INTO t VALUES (1, 1, 10), (4000, 1, 20)");
  }

  @Test
  void longConditionsBelowTheLimitsWork() {
    String query = "SELECT SUM(v) FROM t WHERE ";
    assertThat(rows(query + "b = 1 AND a IN (" + list(20_000, i -> "" + i, ",") + ")"))
        .isEqualTo("30");
    assertThat(rows(query + "(a, b) IN (" + list(5000, i -> "(" + i + ", 1)", ",") + ")"))
        .isEqualTo("30");
    assertThat(rows(query + list(5000, i -> "a = " + i + " AND b = 1", " OR "))).isEqualTo("30");
  }

  @Test
  void manyKeysCanBeParameters() {
    Object[] keys = IntStream.range(0, 20_000).boxed().toArray();
    String sql =
        "SELECT SUM(v) FROM t WHERE b = 1 AND a IN (" + list(keys.length, i -> "?", ",") + ")";

    assertThat(session.prepare(sql).describe(request().cancellation()).parameters())
        .hasSize(keys.length)
        .containsOnly(ValueType.of(ScalarType.INT));
    assertThat(rows(sql, keys)).isEqualTo("30");
    assertThat(rows("SELECT SUM(v) FROM t WHERE b = 1 AND a = ANY (?)", List.of(keys)))
        .isEqualTo("30");
  }

  @Test
  void longListsOfTuplesAreLookedUp() {
    String query = "SELECT SUM(v) FROM t WHERE (a, b) IN (";
    Object[] keys = IntStream.range(0, 40_000).map(i -> i % 2 == 0 ? i / 2 : 1).boxed().toArray();

    assertThat(rows(query + list(20_000, i -> "(" + i + ", " + i + ")", ",") + ")"))
        .isEqualTo("10");
    assertThat(rows(query + list(20_000, i -> "(?, ?)", ",") + ")", keys)).isEqualTo("30");
    assertRefused("listed keys", query + list(100_001, i -> "(" + i + ", 1)", ",") + ")");
  }

  @Test
  void theParametersOfManyTuplesKeepTheirOrder() {
    String sql =
        "SELECT v FROM t WHERE (a, CAST(b AS TEXT)) IN (" + list(1000, i -> "(?, ?)", ",") + ")";

    assertThat(session.prepare(sql).describe(request().cancellation()).parameters())
        .hasSize(2000)
        .startsWith(
            ValueType.of(ScalarType.INT),
            ValueType.of(ScalarType.TEXT),
            ValueType.of(ScalarType.INT));
  }

  /** The long list repeats the short one, and is planned in another way. */
  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '"',
      textBlock =
          """
          (a, b) IN (%s); (1, 1), (4000, 2)
          (a, b) IN (%s) OR v = 20; (1.0, 1), (1.5, 2)
          (a, b) IN (%s); ('1', 1), (4000, 1)
          (a, b) NOT IN (%s); (1, NULL), (7, 1)
          ((a, v) IN (%s)) IS NULL; (1, NULL), (4000, 20)
          (a, v + 1) IN (%s); (1, 10), (4000, 21)
          (a, b) <> ALL (%s); (1, 1), (2, 2)
          (a, b) > ANY (%s); (1, 1), (2, 2)
          a IN (%s); (1), (2)
          """)
  void aLongListOfTuplesAnswersAsAShortOne(String condition, String tuples) {
    String query = "SELECT /*+ FULL_SCAN */ v FROM t WHERE " + condition + " ORDER BY v";

    assertThat(rows(query.formatted(list(500, i -> tuples, ","))))
        .isNotEmpty()
        .isEqualTo(rows(query.formatted(tuples)));
  }

  @Test
  void aJoinOfTheMostTablesIsOrderedByItsConditions() {
    String tables = list(64, i -> "t t" + (i * 37 % 64), ", ");
    String chain = list(63, i -> "t" + i + ".v = t" + (i + 1) + ".v", " AND ");

    assertThat(rows("SELECT /*+ FULL_SCAN */ COUNT(*) FROM " + tables + " WHERE " + chain))
        .isEqualTo("2");
  }

  @Test
  void eachLimitIsNamed() {
    assertRefused("4 MiB", "SELECT 1" + " ".repeat(4 << 20));
    assertRefused("nesting", "SELECT " + "(".repeat(101) + "1" + ")".repeat(101));
    run("CREATE TABLE texts (k TEXT PRIMARY KEY, v TEXT)");
    assertRefused("65,535 bytes", "INSERT INTO texts VALUES (REPEAT('k', 65536), 'v')");
    assertFails(
        SqlState.LIMIT_EXCEEDED,
        "8 MiB",
        () -> run("INSERT INTO texts VALUES ('k', ?)", "v".repeat((8 << 20) + 1)));
    run("CREATE TABLE notes (k INT, c INT, v TEXT, PRIMARY KEY (k, c))");
    assertRefused(
        "atomic write", "INSERT INTO notes VALUES (1, 1, SPACE(5000000)), (1, 2, SPACE(5000000))");
    assertRefused("64 joined", "SELECT 1 FROM " + list(65, i -> "t t" + i, ", "));
    assertRefused(
        "listed keys", "SELECT v FROM t WHERE a BETWEEN 1 AND 999 AND b BETWEEN 1 AND 999");
  }

  @Test
  void aRangeListsKeysUpToAThousandValues() {
    assertThat(rows("SELECT v FROM t WHERE a > 0 AND a <= 1000 AND b = 1")).isEqualTo("10");
    assertFails(
        SqlState.FULL_SCAN_REJECTED,
        "column a.",
        () -> run("SELECT v FROM t WHERE a >= 0 AND a <= 1000 AND b = 1"));
  }

  private void assertRefused(String limit, String sql) {
    assertFails(SqlState.LIMIT_EXCEEDED, limit, () -> run(sql));
  }
}
