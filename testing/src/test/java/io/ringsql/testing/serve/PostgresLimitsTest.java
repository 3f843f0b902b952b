package io.ringsql.testing.serve;

import static io.ringsql.testing.serve.RawPostgresClient.signedIn;
import static io.ringsql.testing.serve.TestServer.assertFails;
import static io.ringsql.testing.serve.TestServer.query;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.netty.channel.epoll.Epoll;
import io.ringsql.adapter.session.settings.ClientPolicy;
import io.ringsql.adapter.session.settings.ConnectionUrl;
import io.ringsql.driver.link.FrameLimit;
import io.ringsql.server.serve.QueryServer;
import io.ringsql.server.serve.ServerLimits;
import io.ringsql.storage.Eventually;
import io.ringsql.storage.security.Protection;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What PostgreSQL's port shares with the other, and what it does with clients that misbehave. */
final class PostgresLimitsTest {
  private static final Duration LONG = Duration.ofMinutes(5);
  private static final Duration BRIEF = Duration.ofMillis(300);
  private static final String ENDLESS = "SELECT n FROM generate_series(1, 9000000000000) AS s(n)";
  private static final String SILENT = ENDLESS + " WHERE n < 0";

  private TestServer server;
  private int port;

  private void start(String properties, int connections, Duration idle) {
    ServerLimits limits = new ServerLimits(connections, 16, FrameLimit.DEFAULT, LONG, idle, LONG);
    String url = "jdbc:ringsql:memory:postgres-limits" + properties;
    server = new TestServer(url, true, Protection.NONE, limits);
    port = server.postgresPort();
  }

  @AfterEach
  void stop() {
    server.close();
  }

  @Test
  void bothPortsShareTheConnectionsAndTheCeilings() throws Exception {
    start("?maxReadRows=100", 2, LONG);
    try (Connection jdbc = server.connect("")) {
      assertFails(
          "42501",
          () -> DriverManager.getConnection(server.postgresUrl() + "&options=-cfullScan=allow"));
      server.await("ringsql_connections 1.0");
      try (RawPostgresClient client = signedIn(port, "options", "-c maxReadRows=5")) {
        assertThat(client.query("SET maxReadRows = 101")).isEqualTo("E(42501) Z(I)");
        server.await("ringsql_failures_total{sqlstate=\"42501\"} 1.0");
        assertFails("53300", () -> DriverManager.getConnection(server.postgresUrl()));
        assertThat(query(jdbc, "SELECT 1")).containsExactly("1");
      }
    }
    server.await("ringsql_connections 0.0");
  }

  @Test
  void theGuardTakesALoneRowLimitForAPreview() throws Exception {
    start("", 10, LONG);
    try (RawPostgresClient client = signedIn(port)) {
      client.query("CREATE TABLE t (k INT PRIMARY KEY); INSERT INTO t VALUES (1), (2)");
      assertThat(client.parse("all", "SELECT 1 FROM t").bind("", "all").execute("", 1).sync())
          .isEqualTo("1 2 D(1) s Z(I)");
      client.query("BEGIN");
      assertThat(client.bind("", "all").execute("", 1).sync()).isEqualTo("2 E(54R01) Z(E)");
    }
  }

  @Test
  void onlyTheRightKeyCancelsAndOnlyWhatIsRunning() throws Exception {
    start("", 10, LONG);
    try (RawPostgresClient client = signedIn(port)) {
      client.query(
          "BEGIN; DECLARE c CURSOR FOR " + ENDLESS.replace("SELECT n", "SELECT n, SPACE(9999)"));
      cancel(client.processId, client.secret);
      assertThat(client.query("FETCH c")).contains("D(1,", "C(FETCH 1)");

      client.message('Q', "FETCH 3000 FROM c").answersUntil("D");
      cancel(client.processId, client.secret + 1);
      assertThat(lastAnswers(client)).isEqualTo("C(FETCH 3000) Z(T)");

      client.query("COMMIT");
      client.message('Q', SILENT).send();
      server.await("ringsql_cursors 1.0");
      cancel(client.processId, client.secret);
      assertThat(client.answers()).endsWith("E(57014) Z(I)");
      assertThat(client.query("SELECT 1 AS n")).isEqualTo("T(n:23) D(1) C(SELECT 1) Z(I)");
    }
  }

  private void cancel(int process, int secret) throws IOException {
    try (RawPostgresClient canceller = new RawPostgresClient(port)) {
      assertThat(canceller.cancelRequest(process, secret).answers()).isEqualTo("closed");
    }
  }

  private static String lastAnswers(RawPostgresClient client) throws IOException {
    String answer = client.next();
    while (answer.startsWith("D")) {
      answer = client.next();
    }
    return answer + " " + client.answers();
  }

  @Test
  void aSessionsOwnTimeLimitsHold() throws Exception {
    start("", 10, LONG);
    try (RawPostgresClient client = signedIn(port)) {
      assertThat(client.query("SET LOCAL statement_timeout = 50; " + SILENT))
          .endsWith("E(57014) Z(I)");
      assertThat(client.error.get('M')).contains("statement_timeout of 50 ms");
      client.query("SET idle_in_transaction_session_timeout = 50; BEGIN");
      assertThat(client.answers()).isEqualTo("E(FATAL 25P03) closed");
    }
  }

  @Test
  void aDeadClientLosesItsQueryAndItsTransaction() throws Exception {
    start("", 10, LONG);
    try (RawPostgresClient client = signedIn(port)) {
      client.query("CREATE TABLE t (k INT PRIMARY KEY); BEGIN; INSERT INTO t VALUES (1)");
      // Only epoll can tell of a socket while its thread is busy.
      boolean isSilent = Epoll.isAvailable() && Runtime.version().feature() < 24;
      client.message('Q', (isSilent ? SILENT : ENDLESS) + "; COMMIT").send();
      server.await("ringsql_cursors 1.0");
    }
    server.await("ringsql_connections 0.0");
    server.await("ringsql_cursors 0.0");
    try (RawPostgresClient next = signedIn(port)) {
      assertThat(next.query("SELECT k FROM t WHERE k = 1")).contains("C(SELECT 0)");
    }
  }

  /** The result has no end, so it can go unread only if the server has stopped making rows. */
  @Test
  void aResultWaitsForItsClientUntilTheIdleLimit() throws Exception {
    start("", 10, BRIEF);
    try (RawPostgresClient client = signedIn(port)) {
      client.message('Q', ENDLESS.replace("SELECT n", "SELECT n, SPACE(999)")).answersUntil("D");
      server.await("ringsql_cursors 0.0");
      assertThat(lastAnswers(client)).isEqualTo("E(24000) Z(I)");
      client.query("BEGIN");
      assertThat(client.answers()).isEqualTo("E(FATAL 08003) closed");
    }
  }

  @Test
  void aPipelineWaitsWhileItsAnswersAreUnread() throws Exception {
    start("", 10, LONG);
    try (RawPostgresClient client = signedIn(port);
        RawPostgresClient other = signedIn(port)) {
      client.query("CREATE TABLE t (k INT PRIMARY KEY)");
      client.parse("wide", "SELECT REPEAT('x', 1000000)");
      for (int i = 0; i < 50; i++) {
        client.bind("", "wide").execute("", 0).message('S');
      }
      client.run("INSERT INTO t VALUES (1)").message('S').answersUntil("D");
      for (int i = 0; i < 50; i++) {
        if (i < 10) {
          assertThat(other.query("SELECT k FROM t WHERE k = 1")).contains("C(SELECT 0)");
        }
        assertThat(client.answers().endsWith("C(SELECT 1) Z(I)")).isTrue();
      }
      assertThat(client.answers()).isEqualTo("1 2 C(INSERT 0 1) Z(I)");
    }
  }

  @Test
  void statementsAreCappedAndCanStillBeClosed() throws Exception {
    start("", 10, LONG);
    try (RawPostgresClient client = signedIn(port)) {
      for (int i = 0; i <= 1000; i++) {
        client.parse("s" + i, "SELECT 1");
      }
      assertThat(client.sync()).isEqualTo("1 ".repeat(1000) + "E(53300) Z(I)");
      assertThat(client.query("DEALLOCATE s0; PREPARE again AS SELECT 1"))
          .isEqualTo("C(DEALLOCATE) C(PREPARE) Z(I)");
    }
  }

  @Test
  void silentSocketsMakeRoomForClients() throws Exception {
    start("", 1, LONG);
    List<RawPostgresClient> silent = new ArrayList<>();
    try {
      for (int i = 0; i < 40; i++) {
        silent.add(new RawPostgresClient(port));
      }
      signedIn(port).close();
      assertThat(silent.get(0).answers()).isEqualTo("E(FATAL 53300) closed");
    } finally {
      for (RawPostgresClient each : silent) {
        each.close();
      }
    }
  }

  @Test
  void aStoppingServerLetsATransactionAndACopyFinish() throws Exception {
    start("", 10, LONG);
    try (Connection store = DriverManager.getConnection("jdbc:ringsql:memory:postgres-limits");
        RawPostgresClient writer = signedIn(port);
        RawPostgresClient loader = signedIn(port);
        RawPostgresClient late = signedIn(port);
        RawPostgresClient idle = signedIn(port)) {
      loader.message('Q', "CREATE TABLE t (k INT PRIMARY KEY)").answers();
      loader.message('Q', "COPY t FROM STDIN").answersUntil("G");
      writer.query("BEGIN; INSERT INTO t VALUES (1)");
      CompletableFuture<Void> stopped = CompletableFuture.runAsync(server::close);
      Eventually.await(() -> server.http("/health", null).status() == 503);
      assertThat(late.query("INSERT INTO t VALUES (3); SELECT 1"))
          .isEqualTo("E(FATAL 08003) closed");
      assertThat(writer.query("INSERT INTO t VALUES (2); COMMIT"))
          .isEqualTo("C(INSERT 0 1) C(COMMIT) Z(I)");
      assertThat(loader.message('d', '4').message('c').answers()).isEqualTo("C(COPY 1) Z(I)");
      stopped.join();
      assertThat(idle.answers()).isEqualTo("E(FATAL 08003) closed");
      assertThat(query(store, "SELECT k FROM t WHERE k IN (1, 2, 3, 4) ORDER BY k"))
          .containsExactly("1", "2", "4");
    }
  }

  @Test
  void anUnprotectedPortStaysOnLoopback() {
    start("", 10, LONG);
    ClientPolicy policy =
        new ClientPolicy(ConnectionUrl.parse("jdbc:ringsql:memory:open", new Properties()), false);
    assertThatThrownBy(
            () ->
                new QueryServer(
                    policy, "127.0.0.1:0", "0.0.0.0:0", Protection.NONE, ServerLimits.DEFAULT))
        .hasMessageContaining("not a loopback address");
  }
}
