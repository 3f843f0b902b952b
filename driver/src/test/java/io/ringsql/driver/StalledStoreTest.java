package io.ringsql.driver;

import static io.ringsql.driver.EmbeddedTest.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.storage.error.SqlState;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The store's read returns only once it is closed, so a statement that ends has stopped it. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class StalledStoreTest {
  private static final String SELECT = "SELECT v FROM t WHERE k = 1";

  private StallingStores.Control store;
  private Connection connection;
  private Statement statement;

  @BeforeEach
  void connect(@TempDir Path folder) throws SQLException {
    store = new StallingStores.Control(folder);
    connection = DriverManager.getConnection(store.url);
    statement = connection.createStatement();
    statement.execute("CREATE TABLE t (k INT PRIMARY KEY, v INT)");
  }

  @AfterEach
  void disconnect() throws SQLException {
    connection.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        SELECT,
        "SELECT v FROM (VALUES 1, 2) AS a (x) JOIN t ON k = x ORDER BY v",
        "UPDATE t SET v = 1 WHERE k = 1",
        "UPDATE t SET v = v + 1 WHERE k = 1",
        "DELETE FROM t WHERE k = 1",
        "INSERT INTO t SELECT k + 1, v FROM t WHERE k = 1"
      })
  void cancelClosesTheRead(String sql) throws Exception {
    FutureTask<Void> cancelled = startUntilItWaits(sql);

    statement.cancel();

    cancelled.get();
    assertThat(store.readClosed).isDone();
    assertThat(statement.execute("SELECT 1")).isTrue();
  }

  @Test
  void abortClosesTheReadAndTheStore() throws Exception {
    FutureTask<Void> cancelled = startUntilItWaits(SELECT);

    connection.abort(Runnable::run);

    cancelled.get();
    assertThat(store.storeClosed).isDone();
  }

  @Test
  void aQueryTimeoutClosesTheRead() throws SQLException {
    PreparedStatement planned = connection.prepareStatement(SELECT);
    planned.setQueryTimeout(1);

    assertFails("HYT00", planned::execute);

    assertNoReadWaits();
    assertThat(connection.isValid(0)).isTrue();
  }

  @Test
  void aNetworkTimeoutClosesTheRead() throws SQLException {
    PreparedStatement planned = connection.prepareStatement(SELECT);
    connection.setNetworkTimeout(Runnable::run, 500);

    assertFails("HYT00", planned::execute);

    assertNoReadWaits();
  }

  @Test
  void aConnectionIsValidOnlyWhileItsStoreAnswers() throws SQLException {
    store.reachable = CompletableFuture.failedFuture(SqlState.CONNECTION_LOST.error("Gone"));
    assertThat(connection.isValid(0)).isFalse();

    store.reachable = new CompletableFuture<>();
    assertThat(connection.isValid(1)).isFalse();

    store.reachable.complete(null);
    assertThat(connection.isValid(0)).isTrue();
  }

  /** On a slow machine the time can be up before the read has started. */
  private void assertNoReadWaits() {
    assertThat(store.readWaits.isDone() && !store.readClosed.isDone()).isFalse();
  }

  private FutureTask<Void> startUntilItWaits(String sql) {
    FutureTask<Void> cancelled =
        new FutureTask<>(() -> assertFails("57014", () -> statement.execute(sql)), null);
    new Thread(cancelled).start();
    store.readWaits.join();
    return cancelled;
  }
}
