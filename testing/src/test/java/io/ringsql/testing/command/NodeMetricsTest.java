package io.ringsql.testing.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.server.ring.NodeMonitor;
import io.ringsql.storage.security.Protection;
import io.ringsql.storage.security.UserFile;
import io.ringsql.storage.security.Users;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(value = 2, unit = TimeUnit.MINUTES)
class NodeMetricsTest {
  private final HttpClient http = HttpClient.newHttpClient();
  private final List<String> addresses = Commands.freeAddresses(2);
  private final String metrics = addresses.get(1);
  @TempDir Path folder;

  @Test
  void anyoneMayAskForHealthButOnlyUsersForMetrics() throws Exception {
    Path users = folder.resolve("users");
    UserFile.put(users, "ann", "a long secret");
    try (NodeMonitor monitor =
        new NodeMonitor(metrics, new Protection(null, new Users(users), false))) {
      assertThat(monitor.address()).isEqualTo(metrics);
      assertThat(get("/health", null).statusCode()).isEqualTo(503);
      assertThat(get("/metrics", null).statusCode()).isEqualTo(401);
      assertThat(get("/metrics", "ann:wrong").statusCode()).isEqualTo(401);
      assertThat(get("/metrics", "ann:a long secret").body()).contains("jvm_threads");
    }
  }

  @Test
  void aNodeThatIsReadyIsHealthyAndShowsItsRing() throws Exception {
    try (Commands commands = new Commands(folder)) {
      startNode(commands).ready();
      assertThat(get("/health", null).statusCode()).isEqualTo(200);
      assertThat(get("/metrics", null).body().lines())
          .contains(
              "ringsql_node_members 1.0",
              "ringsql_node_members_up 1.0",
              "ringsql_node_hints_pending 0.0",
              "ringsql_node_writes_coordinated_total 0.0");
    }
  }

  @Test
  void aPortInUseIsRefusedBeforeTheNodeHasAFolder() throws Exception {
    try (Commands commands = new Commands(folder);
        NodeMonitor withoutNode = new NodeMonitor(metrics, Protection.NONE)) {
      Commands.Started refused = startNode(commands);
      assertThat(refused.process().waitFor()).isEqualTo(1);
      assertThat(Files.readString(refused.err()))
          .contains("Cannot listen on " + withoutNode.address());
      assertThat(folder.resolve("node")).doesNotExist();
    }
  }

  private Commands.Started startNode(Commands commands) throws IOException {
    String data = folder.resolve("node").toString();
    return commands.start(
        "node", "--data", data, "--listen", addresses.get(0), "--metrics", metrics);
  }

  private HttpResponse<String> get(String path, String credentials) throws Exception {
    HttpRequest.Builder request = HttpRequest.newBuilder(URI.create("http://" + metrics + path));
    if (credentials != null) {
      request.header(
          "Authorization",
          "Basic " + Base64.getEncoder().encodeToString(credentials.getBytes(UTF_8)));
    }
    return http.send(request.build(), HttpResponse.BodyHandlers.ofString());
  }
}
