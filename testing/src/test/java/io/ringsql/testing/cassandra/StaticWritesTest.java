package io.ringsql.testing.cassandra;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.storage.cassandra.TestCassandra;
import io.ringsql.storage.write.WriteClock;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A statement changes a static cell once, and sees the table as it was before. */
final class StaticWritesTest {
  private static TwoClients clients;
  private static int k;

  @BeforeAll
  static void createTables() throws SQLException {
    clients =
        new TwoClients(
            TestCassandra.shared(),
            """
            CREATE TABLE w (k int, c int, total int STATIC, tags list<int> STATIC, n int,
              PRIMARY KEY (k, c))\
            """,
            "CREATE TABLE hits (k int, c int, total counter STATIC, n counter, PRIMARY KEY (k, c))");
  }

  @AfterAll
  static void close() throws SQLException {
    clients.close();
  }

  @BeforeEach
  void fillAPartition() throws SQLException {
    k++;
    clients.update(
        "INSERT INTO w (k, c, total, n) VALUES (?, 1, 100, 1), (?, 2, 100, 2), (?, 3, 100, 3)",
        k,
        k,
        k);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          UPDATE w SET total = total + 10 WHERE k = ?                  ; 3; 110:1 110:2 110:3
          UPDATE w SET total = total - 100 WHERE k = ? AND total >= 100; 3; 0:1 0:2 0:3
          UPDATE w SET total = 7, n = 0 WHERE k = ? IF total = 100     ; 3; 7:0 7:0 7:0
          UPDATE w SET total = 7, n = 0 WHERE k = ? IF total = 99      ; 0; 100:1 100:2 100:3
          UPDATE w x SET total = x.total + 1, n = n + total WHERE k = ?; 3; 101:101 101:102 101:103
          UPDATE w SET total = n, n = total WHERE k = ? AND c = 2      ; 1; 2:1 2:100 2:3
          UPDATE w SET total = total + 1 WHERE k = ? AND n > 1         ; 2; 101:1 101:2 101:3
          UPDATE w SET total = NULL, n = total WHERE k = ?             ; 3; NULL:100 NULL:100 NULL:100
          UPDATE w SET total = 5 WHERE k = ? IF EXISTS                 ; 3; 5:1 5:2 5:3
          UPDATE w SET n = total WHERE k = ? AND c > 1                 ; 2; 100:1 100:100 100:100
          DELETE FROM w WHERE k = ? AND total = 100                    ; 3; ''
          DELETE FROM w WHERE k = ? IF EXISTS                          ; 3; ''
          DELETE FROM w WHERE k IN (SELECT CAST(? AS INT))             ; 3; ''
          DELETE FROM w WHERE k = ? AND total = 100 AND n < 3          ; 2; 100:3
          DELETE FROM w WHERE k = ? AND total = 100 AND c > 0          ; 3; 100:NULL
          """)
  void aStatementSeesTheTableAsItWas(String sql, int count, String rows) throws SQLException {
    assertThat(clients.update(sql, k)).isEqualTo(count);

    assertThat(String.join(" ", rows()).replace(" | ", ":")).isEqualTo(rows);
  }

  @Test
  void aStaticListIsWrittenOnce() throws SQLException {
    clients.update("UPDATE w SET tags = ARRAY[1, 2], n = 0 WHERE k = ?", k);
    clients.update("UPDATE w SET tags = tags || ARRAY[3] WHERE k = ?", k);

    assertThat(clients.query("SELECT tags FROM w WHERE c = 1 AND k = " + k))
        .containsExactly("[1,2,3]");
  }

  @Test
  void rowsThatDisagreeOnAStaticValueAreRefused() throws SQLException {
    clients.assertRefused(
        "UPDATE w SET total = total + n, n = 0 WHERE k = " + k, "21000", "static");
    clients.assertRefused("UPDATE w SET total = c WHERE k = " + k, "21000", "static");

    assertThat(rows()).containsExactly("100 | 1", "100 | 2", "100 | 3");
  }

  @Test
  void aStaticCounterIsAddedToOnce() throws SQLException {
    clients.update("UPDATE hits SET total = total + 1, n = n + 1 WHERE k = 1 AND c IN (1, 2)");
    clients.update("UPDATE hits SET total = total + 10, n = n + 10 WHERE k = 1");

    assertThat(clients.query("SELECT total, n FROM hits WHERE k = 1"))
        .containsExactly("11 | 11", "11 | 11");
  }

  @Test
  void staticCellsThatAreAheadRaiseNoRow() throws SQLException {
    long ahead = WriteClock.micros(Instant.now().plusSeconds(500));
    clients.update("UPDATE w USING TIMESTAMP ? SET total = 1 WHERE k = ?", ahead, k);

    clients.update("UPDATE w SET total = 2, n = 0 WHERE k = ?", k);
    assertThat(rows()).containsExactly("2 | 0", "2 | 0", "2 | 0");
    clients.update("DELETE FROM w WHERE k = ?", k);
    assertThat(rows()).isEmpty();
    clients.update("INSERT INTO w (k, c, total, n) VALUES (?, 1, 3, 4)", k);
    clients.cql("UPDATE w SET n = 5 WHERE k = ? AND c = 1", k);
    assertThat(rows()).containsExactly("3 | 5");
  }

  /** Each statement adds to every row the total that it saw, and no two see the same. */
  @Test
  void concurrentIncrementsEachCountOnce() throws Exception {
    Callable<Integer> increment =
        () -> clients.update("UPDATE w SET total = total + 1, n = n + total WHERE k = ?", k);
    ExecutorService threads = Executors.newFixedThreadPool(4);
    try {
      for (Future<Integer> count : threads.invokeAll(Collections.nCopies(20, increment))) {
        assertThat(count.get()).isEqualTo(3);
      }
    } finally {
      threads.shutdownNow();
    }

    assertThat(rows()).containsExactly("120 | 2191", "120 | 2192", "120 | 2193");
  }

  private static List<String> rows() throws SQLException {
    return clients.query("SELECT total, n FROM w WHERE k = " + k);
  }
}
