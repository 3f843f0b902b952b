package io.ringsql.testing.serve;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.net.HostAndPort;
import io.ringsql.adapter.session.settings.ClientPolicy;
import io.ringsql.adapter.session.settings.ConnectionUrl;
import io.ringsql.server.serve.QueryServer;
import io.ringsql.server.serve.ServerLimits;
import io.ringsql.storage.Eventually;
import io.ringsql.storage.security.Protection;
import io.ringsql.testing.script.TextRows;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.assertj.core.api.AbstractThrowableAssert;
import org.assertj.core.api.ThrowableAssert;

/** A server on free loopback ports, in front of an embedded store. */
public final class TestServer implements AutoCloseable {
  final QueryServer server;

  /** What came back over HTTP. */
  record Answer(int status, String body) {}

  public TestServer(Path folder) {
    this(folder, "", false, Protection.NONE, ServerLimits.DEFAULT);
  }

  TestServer(
      Path folder, String properties, boolean enforce, Protection protection, ServerLimits limits) {
    this(
        "jdbc:ringsql:embedded:" + folder.resolve("data") + properties,
        enforce,
        protection,
        limits);
  }

  public TestServer(String url) {
    this(url, false, Protection.NONE, ServerLimits.DEFAULT);
  }

  public TestServer(String url, boolean enforce, Protection protection, ServerLimits limits) {
    ConnectionUrl store = ConnectionUrl.parse(url, new Properties());
    server =
        new QueryServer(
            new ClientPolicy(store, enforce), "127.0.0.1:0", "127.0.0.1:0", protection, limits);
  }

  public String url() {
    return "jdbc:ringsql:avatica://" + server.address();
  }

  public int postgresPort() {
    return HostAndPort.fromString(server.postgresAddress().orElseThrow()).getPort();
  }

  /** Returns a URL for pgJDBC, to which more properties can be added with {@code &}. */
  public String postgresUrl() {
    return "jdbc:postgresql://127.0.0.1:" + postgresPort() + "/ringsql?user=ann";
  }

  Connection connect(String properties) throws SQLException {
    return DriverManager.getConnection(url() + properties);
  }

  /** Connects with Avatica's own driver. */
  Connection stock(String serialization, String options, Map<String, String> sent)
      throws SQLException {
    return stockAt(server.address(), serialization, options, sent);
  }

  static Connection stockAt(
      String address, String serialization, String options, Map<String, String> sent)
      throws SQLException {
    Properties properties = new Properties();
    properties.putAll(sent);
    String url =
        "jdbc:avatica:remote:url=http://%s;serialization=%s%s"
            .formatted(address, serialization, options);
    return new org.apache.calcite.avatica.remote.Driver().connect(url, properties);
  }

  /** Sends a POST, or a GET if there is no body. */
  Answer http(String path, byte[] body, String... headers) throws IOException {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create("http://" + server.address() + path));
    if (body != null) {
      request.POST(HttpRequest.BodyPublishers.ofByteArray(body));
    }
    if (headers.length > 0) {
      request.headers(headers);
    }
    var response =
        HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString(UTF_8)).join();
    return new Answer(response.statusCode(), response.body());
  }

  /** Waits until the metrics have a line. */
  void await(String metric) {
    Eventually.await(() -> http("/metrics", null).body().contains(metric));
  }

  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  /** Makes table t, with one partition of so many rows. */
  static void fill(Connection connection, int rows) throws SQLException {
    connection
        .createStatement()
        .execute("CREATE TABLE t (k INT, c INT, v TEXT, PRIMARY KEY (k, c))");
    try (PreparedStatement insert =
        connection.prepareStatement("INSERT INTO t VALUES (1, ?, 'v')")) {
      for (int c = 0; c < rows; c++) {
        insert.setInt(1, c);
        insert.addBatch();
      }
      assertThat(insert.executeBatch()).hasSize(rows).containsOnly(1);
    }
  }

  static List<String> query(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      return TextRows.of(statement.executeQuery(sql));
    }
  }

  static AbstractThrowableAssert<?, ?> assertFails(
      String state, ThrowableAssert.ThrowingCallable work) {
    return assertThatThrownBy(work)
        .isInstanceOfSatisfying(
            SQLException.class, e -> assertThat(e.getSQLState()).as("%s", e).isEqualTo(state));
  }

  @Override
  public void close() {
    server.close();
  }
}
