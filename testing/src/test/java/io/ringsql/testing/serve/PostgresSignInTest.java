package io.ringsql.testing.serve;

import static io.ringsql.testing.serve.TestServer.assertFails;
import static io.ringsql.testing.serve.TestServer.query;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.ringsql.server.serve.ServerLimits;
import io.ringsql.storage.security.Protection;
import io.ringsql.storage.security.TestCertificates;
import io.ringsql.storage.security.Tls;
import io.ringsql.storage.security.UserFile;
import io.ringsql.storage.security.Users;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HexFormat;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;
import javax.net.ssl.KeyManagerFactory;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class PostgresSignInTest {
  @TempDir Path folder;
  private Path users;

  @BeforeEach
  void addUsers() throws Exception {
    users = folder.resolve("users");
    byte[] salt = new byte[16];
    byte[] hash =
        SecretKeyFactory.getInstance("PBKDF2WithHmacSHA256")
            .generateSecret(new PBEKeySpec("earlier".toCharArray(), salt, 1000, 256))
            .getEncoded();
    HexFormat hex = HexFormat.of();
    // As the released version saved a user.
    Files.writeString(
        users, "old:pbkdf2-sha256:1000:" + hex.formatHex(salt) + ":" + hex.formatHex(hash));
    UserFile.put(users, "ann", "secret");
  }

  private TestServer start(KeyManagerFactory keys) {
    Protection protection = new Protection(keys, new Users(users), false);
    return new TestServer(
        "jdbc:ringsql:memory:postgres-sign-in", false, protection, ServerLimits.DEFAULT);
  }

  private static Connection connect(TestServer server, String properties) throws SQLException {
    return DriverManager.getConnection(server.postgresUrl() + properties);
  }

  @Test
  void withAKeystoreEveryClientNeedsTls() throws Exception {
    Path keystore = TestCertificates.keystore(folder, "server");
    KeyStore keys =
        KeyStore.getInstance(keystore.toFile(), TestCertificates.PASSWORD.toCharArray());
    Path certificate = folder.resolve("server.crt");
    Files.write(certificate, keys.getCertificate(keys.aliases().nextElement()).getEncoded());
    String tls = "&sslmode=verify-full&sslrootcert=" + certificate;
    try (TestServer server = start(Tls.keys(keystore, TestCertificates.PASSWORD))) {
      try (Connection ann = connect(server, tls + "&password=secret&channelBinding=require");
          Connection old = connect(server, tls + "&user=old&password=earlier")) {
        assertThat(query(ann, "SELECT CURRENT_USER")).containsExactly("ann");
        assertThat(query(old, "SELECT * FROM generate_series(1, 100000)")).hasSize(100_000);
      }
      assertFails("28P01", () -> connect(server, tls + "&user=old&password=secret"));
      assertFails("28000", () -> connect(server, "&sslmode=disable&password=secret"))
          .hasMessageContaining("needs TLS");
      try (RawPostgresClient early = new RawPostgresClient(server.postgresPort())) {
        early.packet(RawPostgresClient.TLS_REQUEST).startup(RawPostgresClient.VERSION);
        assertThat(early.answers()).isEqualTo("E(FATAL 08P01) closed");
      }
    }
  }

  @Test
  void nothingRunsBeforeTheProof() throws Exception {
    try (TestServer server = start(null)) {
      assertFails("28P01", () -> connect(server, "&password=wrong"));
      // An unknown name poses as a user of either kind.
      assertThatExceptionOfType(SQLException.class)
          .isThrownBy(() -> connect(server, "&user=nobody&password=secret"))
          .extracting(SQLException::getSQLState)
          .isIn("28P01", "28000");
      assertFails("28000", () -> connect(server, "&user=old&password=earlier"))
          .hasMessageContaining("only over TLS");
      try (RawPostgresClient hasty = new RawPostgresClient(server.postgresPort());
          RawPostgresClient wordy = new RawPostgresClient(server.postgresPort())) {
        assertThat(hasty.startup(RawPostgresClient.VERSION).query("SELECT 1"))
            .isEqualTo("R(10) E(FATAL 08P01) closed");
        wordy.startup(RawPostgresClient.VERSION).bytes(RawPostgresClient.fields('p', 10_001));
        assertThat(wordy.answers()).isEqualTo("R(10) E(FATAL 08P01) closed");
      }
    }
  }

  @Test
  void aNewPasswordEndsAccessEvenToOpenResults() throws Exception {
    try (TestServer server = start(null);
        Connection asking = connect(server, "&password=secret");
        Connection paging = connect(server, "&password=secret&defaultRowFetchSize=1");
        Connection fetching = connect(server, "&password=secret")) {
      paging.setAutoCommit(false);
      ResultSet rows = paging.createStatement().executeQuery("VALUES (1), (2)");
      assertThat(rows.next()).isTrue();
      fetching.createStatement().execute("DECLARE c CURSOR WITH HOLD FOR SELECT 1");

      UserFile.put(users, "ann", "another");

      assertFails("28000", () -> query(asking, "SELECT 1"));
      assertFails("28000", rows::next);
      assertFails("28000", () -> query(fetching, "FETCH c"));
      assertThat(asking.isValid(60)).isFalse();
    }
  }
}
