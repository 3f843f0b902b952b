package io.ringsql.testing.serve;

import static io.ringsql.testing.serve.TestServer.assertFails;
import static io.ringsql.testing.serve.TestServer.query;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.server.serve.ServerLimits;
import io.ringsql.storage.security.Protection;
import io.ringsql.storage.security.TestCertificates;
import io.ringsql.storage.security.Tls;
import io.ringsql.storage.security.UserFile;
import io.ringsql.storage.security.Users;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.Base64;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class SecuredServerTest {
  @TempDir static Path folder;
  private static Users users;

  @BeforeAll
  static void addUsers() throws IOException {
    UserFile.put(folder.resolve("users"), "ann", "ann's:pässword");
    UserFile.put(folder.resolve("users"), "bob", "secret");
    users = new Users(folder.resolve("users"));
  }

  @Test
  void tlsAndPasswordsAreBothChecked() throws Exception {
    Path keystore = TestCertificates.keystore(folder, "server");
    Protection protection =
        new Protection(Tls.keys(keystore, TestCertificates.PASSWORD), users, false);
    try (TestServer server = new TestServer(folder, "", false, protection, ServerLimits.DEFAULT)) {
      String tls =
          "?tls=true&truststore=" + keystore + "&truststorePassword=" + TestCertificates.PASSWORD;
      String ann = "&user=ann&password=ann's:pässword";

      assertFails("28000", () -> server.connect(tls));
      assertFails("28000", () -> server.connect(tls + "&user=ann&password=secret"))
          .hasMessageNotContaining("secret");
      assertFails("08001", () -> server.connect("?tls=true" + ann));
      assertFails("08001", () -> server.connect("?tls=false" + ann))
          .hasMessageContaining("tls=true");
      assertFails(
          "08001",
          () ->
              DriverManager.getConnection(
                  server.url().replace("127.0.0.1", "localhost") + tls + ann));
      try (Connection connection = server.connect(tls + ann)) {
        assertThat(query(connection, "SELECT CURRENT_USER")).containsExactly("ann");
        assertThat(connection.getMetaData().getURL()).doesNotContain("ssword");
      }
      String stock =
          "jdbc:avatica:remote:url=https://%s;authentication=BASIC;avatica_user=bob;avatica_password=secret;truststore=%s;truststore_password=%s"
              .formatted(server.server.address(), keystore, TestCertificates.PASSWORD);
      try (Connection connection = DriverManager.getConnection(stock, "ann", "")) {
        assertThat(query(connection, "SELECT CURRENT_USER")).containsExactly("bob");
      }
    }
  }

  @Test
  void aUserReachesNothingOfAnothers() throws Exception {
    try (TestServer server =
        new TestServer(
            folder, "", false, new Protection(null, users, false), ServerLimits.DEFAULT)) {
      String ann = "ann:ann's:pässword";
      post(server, ann, "{'request':'openConnection','connectionId':'c'}");
      post(server, ann, "{'request':'createStatement','connectionId':'c'}");
      post(
          server,
          ann,
          "{'request':'prepareAndExecute','connectionId':'c','statementId':1,'sql':'VALUES 7000, 7001','maxRowsInFirstFrame':1}");
      String fetch = "{'request':'fetch','connectionId':'c','statementId':1,'offset':1}";

      assertThat(post(server, "bob:secret", fetch)).contains("08003").doesNotContain("7001");
      post(server, "bob:secret", "{'request':'closeConnection','connectionId':'c'}");
      post(server, "bob:secret", "{'request':'openConnection','connectionId':'c'}");
      assertThat(post(server, "bob:secret", fetch)).contains("HY010").doesNotContain("7001");
      assertThat(post(server, ann, fetch)).contains("7001");
      try (Connection bob = server.connect("?user=bob&password=secret")) {
        assertThat(query(bob, "SELECT * FROM system.queries")).isEmpty();
      }
      assertThat(server.http("/metrics", null).status()).isEqualTo(401);
      assertThat(server.http("/", new byte[100_000]).status()).isEqualTo(401);
      assertThat(server.http("/health", null).status()).isEqualTo(200);
    }
  }

  private static String post(TestServer server, String credentials, String json)
      throws IOException {
    String authorization =
        "Basic " + Base64.getEncoder().encodeToString(credentials.getBytes(UTF_8));
    return server
        .http("/", json.replace('\'', '"').getBytes(UTF_8), "Authorization", authorization)
        .body();
  }
}
