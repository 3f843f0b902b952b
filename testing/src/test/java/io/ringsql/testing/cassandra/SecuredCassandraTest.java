package io.ringsql.testing.cassandra;

import static io.ringsql.storage.cassandra.TestCassandra.SUPERUSER;
import static io.ringsql.testing.cassandra.Jdbc.query;
import static io.ringsql.testing.cassandra.Jdbc.run;
import static io.ringsql.testing.cassandra.Jdbc.values;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import io.ringsql.storage.cassandra.TestCassandra;
import io.ringsql.storage.cassandra.request.BlockingWaits;
import io.ringsql.testing.script.TextRows;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.UUID;
import java.util.stream.Collectors;
import org.assertj.core.api.AbstractThrowableAssert;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A server that demands a password and TLS. Each test spoils one of the right settings. */
final class SecuredCassandraTest {
  private static final String STORE_PASSWORD = "store-secret";

  @TempDir static Path folder;
  private static TestCassandra cassandra;

  private final Properties settings = new Properties();

  @BeforeAll
  static void start() throws IOException, InterruptedException {
    for (String name : List.of("server", "stranger")) {
      keytool(
          "-genkeypair -keystore %1$s.p12 -keyalg EC -dname CN=%1$s -ext SAN=IP:127.0.0.1"
              .formatted(name));
      keytool("-exportcert -keystore %1$s.p12 -file %1$s.crt".formatted(name));
      keytool("-importcert -keystore trusts-%1$s.p12 -file %1$s.crt -noprompt".formatted(name));
    }
    cassandra =
        TestCassandra.secured(
            folder.resolve("server.p12"), folder.resolve("trusts-server.p12"), STORE_PASSWORD);
  }

  @AfterAll
  static void stop() {
    cassandra.close();
  }

  @BeforeEach
  void useTheRightSettings() {
    settings.put("user", SUPERUSER);
    settings.put("password", SUPERUSER);
    settings.put("tls", "true");
    settings.put("truststore", folder.resolve("trusts-server.p12").toString());
    settings.put("truststorePassword", STORE_PASSWORD);
  }

  @Test
  void theRightSettingsConnect() throws SQLException {
    try (Connection connection = connect();
        Statement statement = connection.createStatement()) {
      statement.execute(
          "CREATE KEYSPACE safe WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}");
      statement.execute("CREATE TABLE safe.t (k INT PRIMARY KEY, v TEXT)");
      statement.execute("INSERT INTO safe.t VALUES (1, 'kept')");

      assertThat(TextRows.of(statement.executeQuery("SELECT v FROM safe.t WHERE k = 1")))
          .containsExactly("kept");
    }
  }

  @Test
  void aWrongPasswordIsRefusedEvenWhileTheRightOneIsInUse() throws SQLException {
    try (Connection right = connect()) {
      settings.put("password", "wrong-secret");

      assertRefused("28000").hasMessageContaining("password");
      assertThat(right.isValid(30)).isTrue();
    }
  }

  @Test
  void noPasswordIsRefused() {
    settings.remove("user");
    settings.remove("password");

    assertRefused("28000");
  }

  @Test
  void noTlsIsRefused() {
    settings.keySet().retainAll(List.of("user", "password"));

    assertRefused("08001");
  }

  @Test
  void aCertificateThatTheTruststoreLacksIsRefused() {
    settings.put("truststore", folder.resolve("trusts-stranger.p12").toString());

    assertRefused("08001").hasMessageContaining("certific");
  }

  @Test
  void aCertificateThatTheJdkDoesNotTrustIsRefused() {
    settings.remove("truststore");
    settings.remove("truststorePassword");

    assertRefused("08001").hasMessageContaining("certific");
  }

  /** A role that is no superuser, to which permissions and guardrails apply. */
  @Nested
  final class OrdinaryRole {
    private final String role = "role_" + UUID.randomUUID().toString().replace("-", "");
    private String keyspace;

    @BeforeEach
    void logIn() {
      keyspace = cassandra.newKeyspace();
      cql("CREATE ROLE " + role + " WITH LOGIN = true AND PASSWORD = 'plain'");
      for (String right : List.of("SELECT", "MODIFY", "ALTER")) {
        cql("GRANT " + right + " ON KEYSPACE " + keyspace + " TO " + role);
      }
      settings.put("user", role);
      settings.put("password", "plain");
    }

    @Test
    void scansPastTheGuardrailOnPagesAndMakesAnIndex() throws SQLException {
      cql("CREATE TABLE t (k int, c int, v int, PRIMARY KEY (k, c))");
      int rows = 10 * TestCassandra.MAX_PAGE_ROWS;
      try (Connection connection = connectInKeyspace()) {
        run(
            connection,
            "INSERT INTO t (k, c, v) VALUES " + values(rows, i -> i % 2 + ", " + i + ", " + i));
        assertThat(query(connection, "SELECT /*+ FULL_SCAN */ c FROM t"))
            .hasSize(rows)
            .doesNotHaveDuplicates();
        assertThat(query(connection, "SELECT c FROM t WHERE k = 1")).hasSize(rows / 2);
        assertThat(run(connection, "UPDATE t SET v = v + 1000 WHERE k = 1 AND c = 1")).isOne();

        TestCassandra.assumeVersion5();
        run(connection, "CREATE INDEX ON t (v)");
        assertThat(query(connection, "SELECT c FROM t WHERE v = 1001")).containsExactly("1");
      }
    }

    @Test
    void readsMasksButNeverWritesOrFiltersByThem() throws Exception {
      TestCassandra.assumeVersion5();
      cql("CREATE TABLE t (k int MASKED WITH DEFAULT PRIMARY KEY, v int)");
      cql("CREATE TABLE u (k int PRIMARY KEY, secret int MASKED WITH DEFAULT, v int)");
      try (Connection connection = connectInKeyspace()) {
        run(connection, "INSERT INTO t (k, v) VALUES " + values(300, i -> i + 1 + ", " + i));
        run(connection, "INSERT INTO u (k, secret) VALUES (1, 7)");
        assertThat(query(connection, "SELECT /*+ FULL_SCAN */ k, v FROM t"))
            .hasSize(300)
            .doesNotHaveDuplicates()
            .allMatch(row -> row.startsWith("0 | "));
        for (String sql :
            List.of(
                "UPDATE /*+ FULL_SCAN */ t SET v = 0",
                "DELETE /*+ FULL_SCAN */ FROM t",
                "UPDATE u SET v = secret WHERE k = 1",
                "DELETE FROM u WHERE k = 1 AND secret = 0")) {
          assertThatThrownBy(() -> run(connection, sql)).as(sql).hasMessageContaining("UNMASK");
        }
        assertThatThrownBy(() -> query(connection, "SELECT v FROM u WHERE k = 1 AND secret = 7"))
            .hasFieldOrPropertyWithValue("SQLState", "42501");
        assertThat(run(connection, "UPDATE u SET v = 1 WHERE k = 1 AND v IS NULL")).isOne();
        assertThat(run(connection, "UPDATE u SET secret = 8 WHERE k = 1")).isOne();

        String url =
            settings.entrySet().stream()
                .map(Object::toString)
                .collect(Collectors.joining("&", TwoClients.url(cassandra) + "?", ""));
        assertThat(
                Jdbc.command(
                    1, "copy", url, "jdbc:ringsql:embedded:" + folder.resolve(role), keyspace))
            .contains("'secret' is masked", "'k' is masked");

        // Until the node has the new right, the statement is still refused.
        cql("GRANT UNMASK ON KEYSPACE " + keyspace + " TO " + role);
        assertThat(
                BlockingWaits.until(
                    () -> succeeds(connection, "UPDATE u SET v = secret WHERE k = 1"),
                    System.nanoTime() + Duration.ofMinutes(1).toNanos()))
            .isTrue();
        assertThat(query(connection, "SELECT v FROM u WHERE k = 1")).containsExactly("8");
      }
      useTheRightSettings();
      try (Connection superuser = connectInKeyspace()) {
        assertThat(run(superuser, "UPDATE t SET v = v + 1 WHERE k = 5")).isOne();
      }
    }

    @Test
    void aSummaryDoesNotShowWhatIsMasked() throws SQLException {
      TestCassandra.assumeVersion5();
      summarize("secret int MASKED WITH DEFAULT");
      try (Connection connection = connectInKeyspace()) {
        assertThat(query(connection, "SELECT MAX(secret) FROM t WHERE k = 1")).containsExactly("0");
      }
    }

    @Test
    void aSummaryThatTheRoleMayNotReadIsPassedOver() throws SQLException {
      summarize("secret int");
      cql("REVOKE SELECT ON KEYSPACE " + keyspace + " FROM " + role);
      cql("GRANT SELECT ON " + keyspace + ".t TO " + role);
      cql("GRANT SELECT ON " + keyspace + ".ringsql_catalog TO " + role);
      try (Connection connection = connectInKeyspace()) {
        assertThat(query(connection, "SELECT MAX(secret) FROM t WHERE k = 1")).containsExactly("7");
      }
    }

    private void summarize(String column) throws SQLException {
      cql("CREATE TABLE t (k int PRIMARY KEY, " + column + ")");
      cql("INSERT INTO t (k, secret) VALUES (1, 7)");
      Properties own = new Properties();
      own.putAll(settings);
      useTheRightSettings();
      try (Connection superuser = connectInKeyspace()) {
        run(
            superuser,
            "CREATE MATERIALIZED VIEW most GRACE PERIOD '1 hour' AS SELECT /*+ FULL_SCAN */ k, MAX(secret) AS secret FROM t GROUP BY k");
      }
      settings.putAll(own);
    }

    private boolean succeeds(Connection connection, String sql) {
      try {
        return run(connection, sql) == 1;
      } catch (SQLException e) {
        assertThat(e.getMessage()).contains("UNMASK");
        return false;
      }
    }

    private Connection connectInKeyspace() throws SQLException {
      return DriverManager.getConnection(TwoClients.url(cassandra) + "/" + keyspace, settings);
    }

    private void cql(String statement) {
      cassandra.session().execute(SimpleStatement.newInstance(statement).setKeyspace(keyspace));
    }
  }

  private AbstractThrowableAssert<?, ?> assertRefused(String state) {
    return assertThatThrownBy(this::connect)
        .hasFieldOrPropertyWithValue("SQLState", state)
        .hasMessageNotContaining("-secret");
  }

  private Connection connect() throws SQLException {
    return DriverManager.getConnection(TwoClients.url(cassandra), settings);
  }

  private static void keytool(String arguments) throws IOException, InterruptedException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
    command.addAll(List.of((arguments + " -storepass " + STORE_PASSWORD).split(" ")));
    Process keytool =
        new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true).start();
    String output = new String(keytool.getInputStream().readAllBytes(), UTF_8);
    assertThat(keytool.waitFor()).as("%s", output).isZero();
  }
}
