package io.ringsql.testing.serve;

import static io.ringsql.testing.serve.TestServer.assertFails;
import static io.ringsql.testing.serve.TestServer.query;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ringsql.driver.link.FrameLimit;
import io.ringsql.server.serve.ServerLimits;
import io.ringsql.storage.security.Protection;
import io.ringsql.testing.script.TextRows;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** No client, dead or alive, keeps the others out. */
final class LockOutTest {
  private static final Duration LONG = Duration.ofMinutes(5);
  private static final String PARTITION = "SELECT c FROM t WHERE k = 1";
  private static final String ENDLESS =
      "SELECT COUNT(*) FROM t a, t b, t c, t d WHERE a.k = 1 AND b.k = 1 AND c.k = 1 AND d.k = 1";

  @TempDir Path folder;

  @Test
  void aConnectionAndAProcessEachLeaveSomeToOthers() throws Exception {
    try (TestServer server = start("shares", 8);
        Connection first = server.connect("");
        Connection second = server.connect("");
        Connection stock = server.stock("protobuf", "", Map.of())) {
      for (int i = 0; i < 6; i++) {
        openResult(first);
      }
      assertFails("53300", () -> openResult(first)).hasMessageContaining("This connection");
      openResult(second);
      assertFails("53300", () -> openResult(second)).hasMessageContaining("This client");

      assertThat(query(stock, PARTITION)).hasSize(500);
    }
  }

  @Test
  void aStockClientsQueryStopsWhenItsSocketCloses() throws Exception {
    try (TestServer server = start("query", 8)) {
      CompletableFuture<Void> failed;
      try (Relay relay = new Relay(server)) {
        Statement statement = stock(relay).createStatement();
        failed =
            CompletableFuture.runAsync(
                () -> assertThatThrownBy(() -> statement.executeQuery(ENDLESS)));
        server.await("ringsql_cursors 1.0");
      }

      server.await("ringsql_cursors 0.0");
      failed.get();
    }
  }

  /** The cases share one wait, since the server gives each client some seconds to return. */
  @Test
  void theDeadLoseWhatTheyHoldAndTheLivingKeepIt() throws Exception {
    try (TestServer ofLiving = start("living", 8);
        TestServer full = start("full", 2);
        TestServer ofDead = start("dead", 8);
        Relay proxy = new Relay(ofLiving);
        Connection ours = own(proxy);
        Connection theirs = stock(proxy)) {
      List<ResultSet> living = List.of(openResult(ours), openResult(theirs));
      proxy.cut();
      try (Relay dying = new Relay(full)) {
        Connection stock = stock(dying);
        openResult(stock);
        openResult(stock);
      }
      Connection dead;
      try (Relay dying = new Relay(ofDead)) {
        dead = own(dying);
        openResult(dead);
      }

      ofDead.await("ringsql_cursors 0.0");
      ofDead.await("ringsql_connections 0.0");
      dead.close();
      // A client without heartbeats may be alive, so it loses only what another needs.
      try (Connection next = full.connect("")) {
        assertThat(query(next, PARTITION)).hasSize(500);
      }
      assertThat(full.http("/metrics", null).body()).contains("ringsql_cursors 0.0");
      for (ResultSet rows : living) {
        assertThat(TextRows.of(rows)).hasSize(500);
      }
    }
  }

  private TestServer start(String name, int cursors) throws SQLException {
    ServerLimits limits =
        new ServerLimits(9, cursors, new FrameLimit(10, 1 << 20), LONG, LONG, Duration.ZERO);
    TestServer server = new TestServer(folder.resolve(name), "", false, Protection.NONE, limits);
    try (Connection connection = server.connect("")) {
      TestServer.fill(connection, 500);
    }
    return server;
  }

  private static ResultSet openResult(Connection connection) throws SQLException {
    return connection.createStatement().executeQuery(PARTITION);
  }

  private static Connection own(Relay relay) throws SQLException {
    return DriverManager.getConnection("jdbc:ringsql:avatica://" + relay.address());
  }

  private static Connection stock(Relay relay) throws SQLException {
    return relay.stock("protobuf", "");
  }
}
