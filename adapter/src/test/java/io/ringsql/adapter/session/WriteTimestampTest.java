package io.ringsql.adapter.session;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.storage.write.WriteClock;
import java.time.Instant;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Writes to rows that are stamped ahead of the clock. */
class WriteTimestampTest extends SessionFixture {
  private final long ahead = WriteClock.micros(Instant.now().plusSeconds(540));

  @BeforeEach
  void createTable() {
    run("CREATE TABLE t (k INT, c DECIMAL, a INT, b INT, PRIMARY KEY (k, c))");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void writesToARowThatIsAheadTakeEffectInOrder(boolean withoutLocks) {
    if (withoutLocks) {
      session = Session.on(withoutLocks(session.store()), session.settings());
    }
    run("INSERT INTO t VALUES (1, 2.5, 1, NULL) USING TIMESTAMP ?", ahead);

    run("UPDATE t SET b = 2 WHERE k = 1");
    run("UPDATE t SET a = a + b WHERE k = 1");
    assertThat(rows("SELECT a, b FROM t WHERE k = 1")).isEqualTo("3|2");
    run("INSERT INTO t VALUES (1, 2.50, 4, NULL)");
    assertThat(rows("SELECT a, b FROM t WHERE k = 1")).isEqualTo("4|NULL");
    run("DELETE FROM t WHERE k = 1 AND c = 2.5");
    assertThat(rows("SELECT a FROM t WHERE k = 1")).isEmpty();
    run("INSERT INTO t (k, c, a) VALUES (1, 2.500, 5)");
    assertThat(rows("SELECT a FROM t WHERE k = 1")).isEqualTo("5");

    run("INSERT INTO t (k, c, a) VALUES (1, 3, 0)");
    assertThat(rows("SELECT c FROM t WHERE k = 1 AND WRITETIME(a) < ?", ahead)).isEqualTo("3");
  }

  @ParameterizedTest
  @ValueSource(strings = {"k = 1", "k = 1 AND c < 9", "k = 1 AND c * c < 50", "k = 1 IF EXISTS"})
  void aDeleteHidesEveryCellAndMarkerThatIsAheadAndNoOtherRow(String condition) {
    run("INSERT INTO t VALUES (1, 1, 0, 0), (1, 2, 0, 0)");
    run("UPDATE t USING TIMESTAMP ? SET b = 1 WHERE k = 1 AND c = 2", ahead);
    run("INSERT INTO t (k, c) VALUES (1, 3) USING TIMESTAMP ?", ahead);

    assertThat(count("DELETE FROM t WHERE " + condition)).isEqualTo(3);
    assertThat(rows("SELECT c FROM t WHERE k = 1")).isEmpty();

    run("INSERT INTO t (k, c) VALUES (1, 1), (1, 4) USING TIMESTAMP ?", ahead - 1000);
    run("INSERT INTO t (k, c) VALUES (1, 2), (1, 3)");
    assertThat(rows("SELECT c FROM t WHERE k = 1")).isEqualTo("1 / 2 / 3 / 4");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", " AND a IS NULL"})
  void anUpdateIsNotHiddenByANullThatIsAhead(String condition) {
    run("INSERT INTO t VALUES (1, 1, 0, 0)");
    run("UPDATE t USING TIMESTAMP ? SET a = NULL WHERE k = 1", ahead);

    run("UPDATE t SET a = 7 WHERE k = 1" + condition);

    assertThat(rows("SELECT a FROM t WHERE k = 1")).isEqualTo("7");
  }

  @Test
  void aGivenTimestampIsNeverRaised() {
    run("INSERT INTO t VALUES (1, 1, 0, 0) USING TIMESTAMP ?", ahead);

    run("UPDATE t USING TIMESTAMP 5 SET a = 1 WHERE k = 1");
    run("DELETE FROM t USING TIMESTAMP 5 WHERE k = 1");

    assertThat(rows("SELECT a, WRITETIME(a) FROM t WHERE k = 1")).isEqualTo("0|" + ahead);
  }
}
