package io.ringsql.adapter.session;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.storage.error.SqlState;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SubqueryTest extends SessionFixture {
  @BeforeEach
  void createTables() {
    session = connect("fullScan=allow");
    run("CREATE TABLE o (k INT PRIMARY KEY, x INT)");
    run("CREATE TABLE i (p INT, c INT, y INT, PRIMARY KEY (p, c))");
    run("INSERT INTO o VALUES (1, 10), (2, 20), (3, NULL)");
    run("INSERT INTO i VALUES (1, 1, 10), (1, 2, NULL), (2, 1, 15), (2, 2, 30)");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      textBlock =
          """
          (SELECT COUNT(*) FROM i WHERE p = k)                          => 2 / 2 / 0
          (SELECT COUNT(*) FROM i WHERE y = x)                          => 1 / 0 / 0
          (SELECT COUNT(*) FROM i WHERE y IS NOT DISTINCT FROM x)       => 1 / 0 / 1
          (SELECT MIN(y) FROM i WHERE y > x)                            => 15 / 30 / NULL
          (SELECT m + k FROM (SELECT MAX(y) AS m FROM i) s)                                    => 31 / 32 / 33
          (SELECT y FROM i WHERE p = k ORDER BY c DESC LIMIT 1)         => NULL / 30 / NULL
          x IN (SELECT y FROM i)                                        => true / NULL / NULL
          x NOT IN (SELECT y FROM i WHERE p = k)                        => false / true / true
          x IN (SELECT y * 1.0 FROM i WHERE c = 1)                      => true / false / NULL
          (k, x) IN (SELECT p, y FROM i)                                => true / false / false
          (1, x) IN (SELECT p, y FROM i)                                => true / NULL / NULL
          x > ALL (SELECT y FROM i WHERE c = 1)                         => false / true / NULL
          x > ALL (SELECT y FROM i WHERE p = 9)                         => true / true / true
          x < ANY (SELECT y FROM i WHERE p = 1)                         => NULL / NULL / NULL
          x <> ANY (SELECT y FROM i WHERE p = k)                        => NULL / true / false
          EXISTS (SELECT 1 FROM i WHERE y > x AND p = 2 AND c = k)      => true / true / false
          UNIQUE (SELECT p FROM i WHERE c <= k)                         => true / false / false
          ARRAY(SELECT c FROM i WHERE p = k ORDER BY c DESC)            => [2,1] / [2,1] / []
          ARRAY(SELECT c FROM i WHERE p = k UNION SELECT 0 ORDER BY 1)   => [0,1,2] / [0,1,2] / [0]
          ARRAY(SELECT k UNION ALL SELECT 2.5)                          => [1,2.5] / [2,2.5] / [3,2.5]
          ARRAY(SELECT k INTERSECT SELECT p FROM i)                     => [1] / [2] / []
          ARRAY(SELECT p FROM i EXCEPT SELECT k ORDER BY 1 DESC LIMIT 1) => [2] / [1] / [2]
          10 IN (VALUES (k), (x))                                       => true / false / NULL
          ARRAY(VALUES (k), (x))                                        => [1,10] / [2,20] / [3,null]
          ARRAY(WITH w AS (SELECT c FROM i WHERE p = k) SELECT c FROM w ORDER BY c DESC) => [2,1] / [2,1] / []
          MULTISET(SELECT k UNION ALL SELECT 2)                         => [1,2] / [2,2] / [2,3]
          MAP(SELECT k, k UNION ALL SELECT 0, 7)                        => {"0":7,"1":1} / {"0":7,"2":2} / {"0":7,"3":3}
          (SELECT SUM((SELECT COUNT(*) FROM i b WHERE b.p = o.k AND b.c <= a.c)) FROM i a) => 6 / 6 / 0
          (SELECT COUNT(*) FROM i a JOIN i b ON a.p = b.p AND b.y = o.x) => 2 / 0 / 0
          (WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r WHERE n < k) SELECT MAX(n) FROM r) => 1 / 2 / 3
          """)
  void givesAValueForEachOuterRow(String subquery, String values) {
    assertThat(rows("SELECT " + subquery + " FROM o ORDER BY k").replace(", ", ","))
        .isEqualTo(values);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      textBlock =
          """
          SELECT p FROM i GROUP BY p HAVING EXISTS (SELECT 1 FROM o WHERE k = p AND x = 20) => 2
          SELECT c, (SELECT x FROM o WHERE k = c) FROM i GROUP BY c ORDER BY c => 1|10 / 2|20
          SELECT k, c FROM o JOIN i ON p = k AND y = (SELECT MAX(y) FROM i m WHERE m.p = o.k) ORDER BY k => 1|1 / 2|2
          SELECT k, c FROM o LEFT JOIN i ON EXISTS (SELECT 1 FROM o m WHERE m.k = o.k AND m.x = i.y) ORDER BY k => 1|1 / 2|NULL / 3|NULL
          SELECT k FROM o ORDER BY (SELECT SUM(y) FROM i WHERE p = k) DESC => 3 / 2 / 1
          SELECT k, y FROM o, LATERAL (SELECT y FROM i WHERE p = k AND c = 1) l WHERE k > 1 => 2|15
          SELECT k, y FROM o LEFT JOIN LATERAL (SELECT y FROM i WHERE p = k) l ON y > x ORDER BY k => 1|NULL / 2|30 / 3|NULL
          SELECT n FROM o, UNNEST(ARRAY[k, x]) AS u(n) WHERE k = 2 => 2 / 20
          SELECT a.k FROM o a, o b WHERE a.k = b.k AND EXISTS (SELECT 1 FROM i WHERE p = a.k AND y > b.x) => 2
          SELECT * FROM (SELECT k + 1 AS j FROM o) s WHERE EXISTS (SELECT 1 FROM i WHERE p = j) => 2
          """)
  void takesOuterValuesFromAnyClause(String query, String expected) {
    assertThat(rows(query)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      textBlock =
          """
          SELECT k FROM o WHERE EXISTS (SELECT COUNT(*) FROM i WHERE 1 = 0) ORDER BY k => 1 / 2 / 3
          SELECT k FROM o WHERE EXISTS (SELECT 1 FROM i WHERE p = k OFFSET 1) ORDER BY k => 1 / 2
          SELECT k FROM o WHERE NOT EXISTS (SELECT * FROM i WHERE y = x) ORDER BY k => 2 / 3
          """)
  void existsNeedsNoColumn(String query, String expected) {
    assertThat(rows(query)).isEqualTo(expected);
  }

  @Test
  void outerValuesMayNameKeysInAnyForm() {
    session = connect("");

    assertThat(
            rows(
                "SELECT (SELECT COUNT(*) FROM i WHERE (p, c) IN ((k, 1), (k + 1, 2))),"
                    + " (SELECT MAX(y) FROM i WHERE p IS NOT DISTINCT FROM k) FROM o WHERE k = 1"))
        .isEqualTo("2|10");
  }

  @Test
  void anAggregateOfOnlyOuterColumnsIsRefused() {
    assertFails(
        SqlState.UNSUPPORTED,
        "only columns of an outer query",
        () -> rows("SELECT (SELECT MAX(x) FROM i) FROM o"));
    assertThat(rows("SELECT (SELECT MAX(x + c) FROM i) FROM o WHERE k = 1")).isEqualTo("12");
    assertThat(rows("SELECT (SELECT SUM(x) OVER () FROM i LIMIT 1) FROM o WHERE k = 1"))
        .isEqualTo("40");
  }

  @Test
  void aRandomWithQueryCannotBeUsedTwice() {
    String with = "WITH w AS (SELECT UUID() AS u) ";

    assertThat(rows(with + "SELECT u = u FROM w")).isEqualTo("true");
    assertFails(
        SqlState.UNSUPPORTED, "only once", () -> rows(with + "SELECT a.u = b.u FROM w a, w b"));
  }

  @Test
  void aRandomValueIsDrawnOnceForARow() {
    assertThat(rows("SELECT u = u FROM (SELECT UUID() AS u, y FROM i) s LIMIT 1"))
        .isEqualTo("true");
  }

  @Test
  void aValueSubqueryMayHaveOnlyOneRow() {
    assertFails(
        SqlState.MORE_THAN_ONE_ROW,
        "more than one row",
        () -> rows("SELECT (SELECT y FROM i WHERE p = k) FROM o"));
  }

  @Test
  void aCorrelatedSubqueryReadsItsTableOnceOrByKey() {
    assertThat(rows("EXPLAIN ANALYZE SELECT (SELECT COUNT(*) FROM i WHERE y = x) FROM o"))
        .contains("rows read: 4,");
    assertThat(rows("EXPLAIN ANALYZE SELECT (SELECT COUNT(*) FROM i WHERE p = k) FROM o"))
        .contains("keys: p = outer.k", "partitions asked: 3", "rows read: 4,");
  }

  @Test
  void aFalseConditionEmptiesEveryReadBelowIt() {
    String plan =
        rows(
            "EXPLAIN SELECT * FROM (SELECT (SELECT MAX(y) FROM i), COUNT(*) FROM o) s"
                + " CROSS JOIN o LEFT JOIN i ON y = x WHERE 1 = 0");

    assertThat(plan).contains("kind=EMPTY").doesNotContain("FULL_SCAN");
  }

  @Test
  void aFilterIsNotMovedWhereItWouldChangeTheAnswer() {
    assertThat(rows("SELECT * FROM (SELECT COUNT(*) FROM i GROUP BY ROLLUP (p)) s WHERE 1 = 0"))
        .isEmpty();
    assertThat(
            rows("SELECT n FROM (SELECT c, COUNT(*) OVER (PARTITION BY p) n FROM i) s WHERE c = 1"))
        .isEqualTo("2 / 2");
    assertThat(rows("SELECT COUNT(*) FROM (SELECT UUID() AS u FROM i) s WHERE u = u"))
        .isEqualTo("4");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      textBlock =
          """
          (SELECT c * 100 + y)                                     => 110 / 115 / 230
          (SELECT (SELECT y) - c)                                  => 9 / 14 / 28
          (SELECT MAX(p) FROM i j WHERE j.c = i.c AND j.y = i.y)   => 1 / 2 / 2
          (SELECT MAX(k) FROM o GROUP BY x HAVING (SELECT x + i.c * 10) = 20 * (SELECT i.c)) => 1 / 1 / 2
          ARRAY(SELECT y UNION ALL SELECT c)                       => [10,1] / [15,1] / [30,2]
          UNIQUE (SELECT j.c FROM i j WHERE j.y <= i.y)            => true / false / false
          SUM((SELECT p + c))                                      => 2 / 3 / 4
          """)
  void usesTheKeysOfAGroupedQuery(String subquery, String values) {
    String grouped = " FROM i WHERE y IS NOT NULL GROUP BY c, y ";

    assertThat(rows("SELECT " + subquery + grouped + "ORDER BY y")).isEqualTo(values);
    assertThat(
            rows(
                "SELECT y" + grouped + "HAVING (SELECT c) = 2 AND (" + subquery + ")::text = ?",
                values.substring(values.lastIndexOf(' ') + 1)))
        .isEqualTo("30");
  }

  @Test
  void cannotUseAColumnThatIsNotGrouped() {
    assertFails(
        SqlState.INVALID_STATEMENT,
        "'i.y', which is not being grouped",
        () -> rows("SELECT (SELECT y) FROM i GROUP BY c"));
  }

  @Test
  void aMapNeedsAKeyAndAValue() {
    assertFails(SqlState.INVALID_STATEMENT, "2 columns", () -> rows("SELECT MAP(SELECT k FROM o)"));
    assertFails(
        SqlState.INVALID_ARGUMENT, "cannot be null", () -> rows("SELECT MAP(SELECT x, k FROM o)"));
  }
}
