package io.ringsql.testing.cassandra;

import static io.ringsql.testing.cassandra.Jdbc.values;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.storage.cassandra.TestCassandra;
import io.ringsql.storage.write.WriteClock;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Writes that meet a timestamp or an expiry which CQL does not show. */
final class UnshownStampsTest {
  private static TwoClients clients;

  @BeforeAll
  static void open() throws SQLException {
    clients = new TwoClients(TestCassandra.shared());
  }

  @AfterAll
  static void close() throws SQLException {
    clients.close();
  }

  private static String ahead() {
    return " USING TIMESTAMP " + WriteClock.micros(Instant.now().plusSeconds(300));
  }

  @Test
  void aDeleteFailsIfAKeyStampedAheadOutlastsIt() throws SQLException {
    clients.cql("CREATE TABLE keyed (k int, c int, v int, PRIMARY KEY (k, c))");
    clients.update("INSERT INTO keyed (k, c) VALUES " + values(400, i -> i / 200 + ", " + i % 200));
    clients.cql("INSERT INTO keyed (k, c) VALUES (1, 150)" + ahead());

    for (String rest :
        List.of(
            "", " AND c = 150", " AND c = 150 IF EXISTS", " AND v IS NULL", " AND MOD(c, 2) = 0")) {
      clients.assertRefused(
          "DELETE FROM keyed WHERE k = 1" + rest, "40003", "[1, 150]", "still there");
    }
    assertThat(clients.update("DELETE FROM keyed WHERE k = 1 USING TIMESTAMP 5")).isOne();
    assertThat(clients.update("DELETE FROM keyed WHERE k = 0 AND c = 1 IF EXISTS")).isOne();
    assertThat(clients.update("DELETE FROM keyed WHERE k = 0 AND MOD(c, 2) = 0")).isEqualTo(100);
    assertThat(clients.update("DELETE FROM keyed WHERE k = 0")).isEqualTo(99);
    assertThat(clients.query("SELECT k, c FROM keyed WHERE k IN (0, 1)"))
        .containsExactly("1 | 150");
  }

  @Test
  void aDeleteDoesNotFailForAKeyThatAnotherThreadPutsBack() throws Exception {
    clients.cql("CREATE TABLE toggled (k int, c int, PRIMARY KEY (k, c))");
    for (String condition : List.of("", " IF NOT EXISTS")) {
      AtomicBoolean done = new AtomicBoolean();
      FutureTask<Void> inserts =
          new FutureTask<>(
              () -> {
                try (Connection other =
                    DriverManager.getConnection(TwoClients.url(TestCassandra.shared()))) {
                  while (!done.get()) {
                    Jdbc.run(
                        other,
                        "INSERT INTO " + clients.keyspace() + ".toggled VALUES (1, 1)" + condition);
                  }
                }
                return null;
              });
      new Thread(inserts).start();
      try {
        int deleted = 0;
        Instant deadline = Instant.now().plus(Duration.ofMinutes(5));
        while (deleted < 50 && !inserts.isDone() && Instant.now().isBefore(deadline)) {
          deleted += clients.update("DELETE FROM toggled WHERE k = 1 AND c = 1");
        }
        assertThat(deleted).isEqualTo(50);
      } finally {
        done.set(true);
        inserts.get();
      }
    }
  }

  @Test
  void aCellThatWasNullEndsWithItsRow() throws SQLException {
    clients.cql("CREATE TABLE ending (k int, c int, a int, b int, PRIMARY KEY (k, c))");
    for (int k = 0; k < 2; k++) {
      String key = "INSERT INTO ending (k, c) VALUES (" + k + ", ";
      clients.cql(key + "0)");
      clients.cql(key + "1) USING TTL 5000");
      clients.cql(key + "2)");
      clients.cql(key + "3) USING TTL 5000");
      clients.cql(key + "4) USING TTL 500");
      clients.cql("UPDATE ending USING TTL 2000 SET a = 1 WHERE k = ? AND c IN (2, 3, 4, 5)", k);
    }

    assertThat(clients.update("UPDATE ending SET b = 7 WHERE k = 0")).isEqualTo(6);
    assertThat(clients.update("UPDATE ending SET b = 7 WHERE k = 1 IF EXISTS")).isEqualTo(6);

    for (int k = 0; k < 2; k++) {
      assertThat(clients.query("SELECT b, (TTL(b) + 199) / 200 * 200 FROM ending WHERE k = " + k))
          .containsExactly("7 | NULL", "7 | 5000", "7 | NULL", "7 | 5000", "7 | 2000", "7 | 2000");
    }
  }

  @Test
  void aWriteGetsTheTrueWriteTimeOfACollectionOrNone() throws SQLException {
    clients.cql("CREATE TABLE timed (k int PRIMARY KEY, tags set<int>, n bigint)");
    clients.cql("INSERT INTO timed (k, n) VALUES (1, 0) USING TIMESTAMP 90");
    clients.cql("UPDATE timed USING TIMESTAMP 70 SET tags = {1} WHERE k = 1");

    for (String sql :
        List.of(
            "UPDATE timed SET n = WRITETIME(tags) WHERE k = 1",
            "DELETE FROM timed t WHERE k = 1 AND WRITETIME(t.tags) = 70 AND n = 70")) {
      if (TestCassandra.isBefore5()) {
        clients.assertRefused(sql, "0A001", "collection", "Cassandra 5.0");
        assertThat(clients.update("UPDATE timed SET n = WRITETIME(n) WHERE k = 1")).isOne();
      } else {
        assertThat(clients.update(sql)).isOne();
      }
    }
  }

  @Test
  void aCollectionStampedAheadHidesNoWriteInSilence() throws SQLException {
    clients.cql(
        "CREATE TABLE early (k int, c int, s set<int>, l list<int>, m map<int, int> static, PRIMARY KEY (k, c))");
    clients.cql("INSERT INTO early (k, c, s, l, m) VALUES (0, 0, {1, 2}, [1], {1: 1})");
    assertThat(
            clients.update(
                "UPDATE early SET s = ARRAY[2, 1], l = ARRAY[1, 1], m = MAP[1, 2] WHERE k = 0"))
        .isOne();
    assertThat(clients.update("DELETE FROM early WHERE k = 0")).isOne();

    List<List<String>> cases =
        List.of(
            List.of(
                "s = {1}", "UPDATE early SET s = ARRAY[1, 2] WHERE k = ?", "[1,2] | NULL | NULL"),
            List.of(
                "l = l + [1]",
                "UPDATE early SET l = ARRAY[1, 2] WHERE k = ?",
                "NULL | [1,2] | NULL"),
            List.of("s = s + {1}", "UPDATE early SET s = NULL WHERE k = ?", "NULL | NULL | NULL"),
            List.of("m = {1: 1}", "UPDATE early SET m = NULL WHERE k = ?", "NULL | NULL | NULL"),
            List.of("s = {1}", "DELETE FROM early WHERE k = ? AND c = 0"),
            List.of("m = {1: 1}", "DELETE FROM early WHERE k = ?"));
    int k = 0;
    for (List<String> each : cases) {
      String where = " WHERE k = " + ++k + (each.get(0).startsWith("m") ? "" : " AND c = 0");
      clients.cql("INSERT INTO early (k, c) VALUES (?, 0)", k);
      clients.cql("UPDATE early" + ahead() + " SET " + each.get(0) + where);
      String sql = each.get(1).replace("?", String.valueOf(k));
      if (TestCassandra.isBefore5()) {
        clients.assertRefused(sql, "40003", "stamped ahead");
      } else {
        assertThat(clients.update(sql)).isOne();
        assertThat(clients.query("SELECT s, l, m FROM early WHERE k = " + k))
            .isEqualTo(each.subList(2, each.size()));
      }
    }
    clients.cql("INSERT INTO early (k, c, s) VALUES (99, 0, {1})" + ahead());
    String state = TestCassandra.isBefore5() ? "40003" : "55000";
    clients.assertRefused("UPDATE early SET s = ARRAY[2] WHERE k = 99 IF EXISTS", state, "ahead");
    clients.assertRefused("DELETE FROM early WHERE k = 99 IF EXISTS", state, "ahead");
  }
}
