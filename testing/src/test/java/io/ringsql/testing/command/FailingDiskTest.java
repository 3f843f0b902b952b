package io.ringsql.testing.command;

import static io.ringsql.storage.Eventually.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.server.command.Main;
import io.ringsql.storage.node.TestRing;
import io.ringsql.tools.output.Console;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.io.TempDir;

/**
 * One node of three is a process whose writes really fail, as they do past a limit on file size.
 */
@EnabledIf(value = "hasPrlimit", disabledReason = "Needs prlimit, from util-linux")
class FailingDiskTest {
  private static final Path PRLIMIT = Path.of("/usr/bin/prlimit");

  private final List<String> addresses = Commands.freeAddresses(2);
  private final HttpClient http = HttpClient.newHttpClient();
  private int increments;
  @TempDir Path folder;

  static boolean hasPrlimit() {
    return Files.isExecutable(PRLIMIT);
  }

  @Test
  void theNodeSaysSoThenRecoversAndCanBeRebuilt() throws Exception {
    try (TestRing ring = TestRing.start(folder.resolve("ring"), 2);
        Commands commands = new Commands(folder)) {
      List<String> node =
          List.of(
              "node",
              "--data",
              folder.resolve("node").toString(),
              "--listen",
              addresses.get(0),
              "--metrics",
              addresses.get(1),
              "--join",
              ring.address(0));
      Process process = commands.start(node.toArray(String[]::new)).ready().process();
      String url = "jdbc:ringsql:ring://" + ring.location();
      try (Connection connection = DriverManager.getConnection(url + "?timeout=30s");
          Statement sql = connection.createStatement()) {
        sql.execute("CREATE TABLE t (k INT PRIMARY KEY, n INT)");

        limitFiles(process, "0");
        increment(sql);
        await(() -> health() == 503);
        assertThat(status(url)).containsPattern(addresses.get(0) + " .*disk failing");

        limitFiles(process, "unlimited");
        await(() -> health() == 200);
        // Its vote and its rows are now both needed.
        ring.stop(ring.node(0).stats().leads() ? 1 : 0);
        increment(sql);
        ring.restartStopped();

        process.destroyForcibly().waitFor();
        commands
            .start(Stream.concat(node.stream(), Stream.of("--rebuild")).toArray(String[]::new))
            .ready();
        assertThat(folder.resolve("node/set-aside-1/rocksdb")).isNotEmptyDirectory();
        try (ResultSet total = sql.executeQuery("SELECT /*+ FULL_SCAN */ SUM(n) FROM t")) {
          assertThat(total.next()).isTrue();
          assertThat(total.getInt(1)).isEqualTo(increments);
        }
      }
    }
  }

  private void increment(Statement sql) throws SQLException {
    for (int i = 0; i < 20; i++) {
      sql.execute("INSERT INTO t VALUES (" + ++increments + ", 0)");
      assertThat(sql.executeUpdate("UPDATE t SET n = n + 1 WHERE k = " + increments)).isOne();
    }
  }

  private static void limitFiles(Process process, String bytes) throws Exception {
    assertThat(
            new ProcessBuilder(
                    PRLIMIT.toString(), "--pid", "" + process.pid(), "--fsize=" + bytes + ":")
                .start()
                .waitFor())
        .isZero();
  }

  private int health() {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create("http://" + addresses.get(1) + "/health")).build();
    return http.sendAsync(request, HttpResponse.BodyHandlers.discarding()).join().statusCode();
  }

  private static String status(String url) {
    StringWriter out = new StringWriter();
    assertThat(Main.run(new Console(new PrintWriter(out), new PrintWriter(out)), "status", url))
        .isZero();
    return out.toString();
  }
}
