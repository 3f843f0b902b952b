package io.ringsql.adapter.session;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.storage.error.SqlState;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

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
