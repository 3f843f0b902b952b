package io.ringsql.testing.cassandra;

import static io.ringsql.storage.cassandra.TestCassandra.SUPERUSER;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ringsql.storage.cassandra.TestCassandra;
import io.ringsql.testing.script.TextRows;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import org.assertj.core.api.AbstractThrowableAssert;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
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
    cassandra = TestCassandra.secured(folder.resolve("server.p12"), STORE_PASSWORD);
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
