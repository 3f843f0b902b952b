package io.ringsql.adapter.session;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class LookupJoinTest extends SessionFixture {
  @Test
  void streamsPartitionsThatAreTooLargeToHold() {
    run("CREATE TABLE wanted (id INT, n INT, k INT, PRIMARY KEY (id, n))");
    run("CREATE TABLE wide (k INT, c INT, pad TEXT, PRIMARY KEY (k, c))");
    run("INSERT INTO wanted VALUES " + list(100, n -> "(1, " + n + ", " + n % 50 + ")", ", "));
    run("INSERT INTO wanted VALUES (1, 100, NULL)");
    run("INSERT INTO wide VALUES " + list(3000, c -> "(7, " + c + ", REPEAT('x', 1000))", ", "));
    run("INSERT INTO wide VALUES (8, 0, 'x'), (40, 0, 'y')");
    session = connect("maxQueryMemory=1MiB");

    String totals = "SELECT COUNT(*), SUM(CHAR_LENGTH(pad)) FROM wanted w %s wide ON wide.k = w.k";
    assertThat(rows(totals.formatted("JOIN") + " WHERE id = 1")).isEqualTo("6004|6000004");
    assertThat(rows(totals.formatted("LEFT JOIN") + " WHERE id = 1")).isEqualTo("6099|6000004");
    String count =
        "SELECT COUNT(*) FROM wanted w WHERE id = 1 AND %s"
            + " (SELECT 1 FROM wide WHERE wide.k = w.k AND CHAR_LENGTH(pad) > w.n)";
    assertThat(rows(count.formatted("EXISTS"))).isEqualTo("2");
    assertThat(rows(count.formatted("NOT EXISTS"))).isEqualTo("99");
  }

  @Test
  void splitsABatchThatWouldListTooManyKeys() {
    run("CREATE TABLE wanted (id INT, k INT, PRIMARY KEY (id, k))");
    run("CREATE TABLE bucketed (k INT, bucket INT, PRIMARY KEY ((k, bucket)))");
    run("INSERT INTO wanted VALUES " + list(16, k -> "(1, " + k + ")", ", "));
    run("INSERT INTO bucketed VALUES (0, 0), (15, 6299), (15, 6300), (16, 0)");

    assertThat(
            rows(
                "SELECT b.k, bucket FROM wanted w JOIN bucketed b ON b.k = w.k WHERE id = 1"
                    + (" AND bucket IN (" + list(6300, String::valueOf, ", ") + ")")))
        .isEqualTo("0|0 / 15|6299");
  }

  @Test
  void plansDeeplyNestedSubqueriesThatTestMoreThanTheKey() {
    run("CREATE TABLE t (k INT PRIMARY KEY, v INT)");
    run("INSERT INTO t VALUES (1, 1), (2, 1), (3, 3)");
    session = connect("fullScan=allow");
    String query = "SELECT k FROM t WHERE k IN (1, 2)";
    for (int level = 0; level < 20; level++) {
      query =
          "SELECT k FROM t WHERE EXISTS (SELECT 1 FROM (%s) x WHERE x.k = t.k AND x.k <= t.v)"
              .formatted(query);
    }

    assertThat(rows(query)).isEqualTo("1");
  }

  @Test
  void looksUpForNotInWhereNoNullCanMatter() {
    run("CREATE TABLE line (id INT, n INT, PRIMARY KEY (id, n))");
    run("CREATE TABLE done (id INT, n INT, state INT, PRIMARY KEY ((id, n)))");
    run("INSERT INTO line VALUES (1, 1), (1, 2), (1, 3)");
    run("INSERT INTO done VALUES (1, 1, 0), (1, 2, 1)");

    assertThat(
            rows(
                "SELECT n FROM line WHERE id = 1"
                    + " AND (id, n) NOT IN (SELECT id, n FROM done WHERE state = 1)"))
        .isEqualTo("1 / 3");
  }
}
