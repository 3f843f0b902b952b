package io.ringsql.adapter.session;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.storage.Store;
import io.ringsql.storage.local.embedded.EmbeddedStore;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each test runs under the store's locks, and again by compare-and-set. */
class UpdateExpiryTest extends SessionFixture {
  private volatile Instant now = Instant.parse("2024-06-01T12:00:00.250Z");
  private Store store;
  @TempDir Path ownFolder;

  @AfterEach
  void closeStore() {
    store.close();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aRowThatIsUpdatedOftenExpiresOnTime(boolean withoutLocks) {
    createTable(withoutLocks);
    run("INSERT INTO t (k, a) VALUES (1, 0) USING TTL 3");

    for (String set : new String[] {"a = a + 1", "a = 7", "b = 1", "a = NULL", "a = b"}) {
      now = now.plusMillis(599);
      assertThat(count("UPDATE t SET " + set + " WHERE k = 1")).isEqualTo(1);
    }

    now = now.plusMillis(4);
    assertThat(rows("SELECT a, b FROM t WHERE k = 1")).isEqualTo("1|1");
    now = now.plusMillis(1);
    assertThat(rows("SELECT a, b FROM t WHERE k = 1")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aCellThatWasNullLastsAsLongAsItsRow(boolean withoutLocks) {
    createTable(withoutLocks);
    run("INSERT INTO t (k) VALUES (1), (2) USING TTL 10");
    run("INSERT INTO t (k) VALUES (3)");
    run("UPDATE t USING TTL 20 SET a = 0 WHERE k IN (2, 3)");

    run("UPDATE t SET b = 1 WHERE k IN (1, 2, 3) IF EXISTS");

    assertThat(rows("SELECT k, TTL(b) FROM t WHERE k IN (1, 2, 3) ORDER BY k"))
        .isEqualTo("1|10 / 2|20 / 3|NULL");
  }

  private void createTable(boolean withoutLocks) {
    InstantSource clock = () -> now;
    store = EmbeddedStore.open(ownFolder, clock.withZone(ZoneOffset.UTC));
    session = Session.on(withoutLocks ? withoutLocks(store) : store, session.settings());
    run("CREATE TABLE t (k INT PRIMARY KEY, a INT, b INT)");
  }
}
