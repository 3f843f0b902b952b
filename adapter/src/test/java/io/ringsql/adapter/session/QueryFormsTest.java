package io.ringsql.adapter.session;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.storage.error.SqlState;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QueryFormsTest extends SessionFixture {
  @BeforeEach
  void createTables() {
    session = connect("fullScan=allow");
    run("CREATE TABLE a (k INT PRIMARY KEY, x INT)");
    run("CREATE TABLE b (k INT PRIMARY KEY, y INT)");
    run("CREATE TABLE c (k BIGINT PRIMARY KEY, z INT)");
    run("INSERT INTO a VALUES (1, 10), (2, 20)");
    run("INSERT INTO b VALUES (2, 21), (3, 31)");
    run("INSERT INTO c VALUES (3, 32), (4, 42)");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      textBlock =
          """
          SELECT x, y FROM a JOIN b USING (k) WHERE k = 2 => 20|21
          SELECT * FROM a FULL JOIN b USING (k) WHERE k = 3 => 3|NULL|31
          SELECT k, z FROM a RIGHT JOIN b USING (k) JOIN c USING (k) => 3|32
          SELECT k, y, z FROM a FULL JOIN b USING (k) FULL JOIN c USING (k) ORDER BY k => 1|NULL|NULL / 2|21|NULL / 3|31|32 / 4|NULL|42
          SELECT * FROM a NATURAL FULL JOIN b NATURAL JOIN c => 3|NULL|31|32
          SELECT k + 1 FROM a FULL JOIN b USING (k) GROUP BY k HAVING k > 1 ORDER BY k DESC => 4 / 3
          SELECT k FROM a JOIN b USING (k) JOIN (VALUES 2, 3) v (n) ON n = k => 2
          SELECT SUM(k) FROM a TABLESAMPLE BERNOULLI (100) JOIN b USING (k) => 2
          SELECT DISTINCT * FROM a JOIN b USING (k) ORDER BY k => 2|20|21
          """)
  void aMergedColumnHasOneValueInEveryClause(String query, String expected) {
    assertThat(rows(query)).isEqualTo(expected);
  }

  @Test
  void aJoinCannotMergeAnAmbiguousColumn() {
    assertFails(
        SqlState.INVALID_STATEMENT,
        "once on each side",
        () -> rows("SELECT z FROM a JOIN b ON x < y JOIN c USING (k)"));
  }

  @Test
  void distinctRowsSortByAnyOfTheirColumns() {
    assertThat(rows("SELECT DISTINCT RANK() OVER (ORDER BY x) FROM a ORDER BY 1 DESC"))
        .isEqualTo("2 / 1");
    assertThat(
            rows("SELECT DISTINCT COUNT(*) FILTER (WHERE x > 10) n FROM a GROUP BY k ORDER BY n"))
        .isEqualTo("0 / 1");
    assertFails(
        SqlState.INVALID_STATEMENT,
        "not in the select clause",
        () -> rows("SELECT DISTINCT k FROM a ORDER BY x"));
  }

  @Test
  void aWindowAddsItsFrameToANamedOne() {
    assertThat(
            rows(
                "SELECT SUM(n) OVER (w ROWS 1 PRECEDING), SUM(n) OVER neighbours"
                    + " FROM (VALUES 1, 2, 4) v (n) WINDOW w AS (ORDER BY n), neighbours AS"
                    + " (w ROWS BETWEEN 1 PRECEDING AND 1 FOLLOWING EXCLUDE CURRENT ROW)"
                    + " ORDER BY n"))
        .isEqualTo("1|2 / 3|5 / 6|2");
  }

  @Test
  void aTableIsAQuery() {
    assertThat(rows("TABLE a ORDER BY k DESC LIMIT 1")).isEqualTo("2|20");
  }

  @Test
  void wordsOfRareClausesAreNames() {
    run("CREATE TABLE w (pattern INT PRIMARY KEY, filter INT, commit INT)");
    run("INSERT INTO w (pattern, filter, commit) VALUES (1, 2, 3)");

    assertThat(rows("SELECT SUM(filter) FILTER (WHERE commit = 3) FROM w WHERE pattern = 1"))
        .isEqualTo("2");
  }
}
