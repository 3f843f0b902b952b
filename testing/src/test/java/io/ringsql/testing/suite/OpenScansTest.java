package io.ringsql.testing.suite;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.storage.cassandra.TestCassandra;
import io.ringsql.storage.node.TestRing;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** In a process with a small heap, open scans are refused before their pages exhaust it. */
final class OpenScansTest {
  @TempDir Path folder;

  @Test
  void onTheEmbeddedStore() throws Exception {
    assertRefusedInTime("jdbc:ringsql:embedded:" + folder);
  }

  @Test
  void onARing() throws Exception {
    try (TestRing ring = TestRing.start(folder, 1)) {
      assertRefusedInTime("jdbc:ringsql:ring://" + ring.location());
    }
  }

  @Test
  void onCassandra() throws Exception {
    assertRefusedInTime("jdbc:ringsql:cassandra://" + TestCassandra.shared().location());
  }

  private static void assertRefusedInTime(String url) throws Exception {
    Process process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx96m",
                "-XX:TieredStopAtLevel=1",
                "-XX:+ExitOnOutOfMemoryError",
                "-cp",
                System.getProperty("java.class.path"),
                OpenScansTest.class.getName(),
                url)
            .redirectErrorStream(true)
            .start();
    try {
      assertThat(new String(process.getInputStream().readAllBytes(), UTF_8).lines())
          .contains("refused with 53200", "then read 3000 rows");
    } finally {
      process.destroyForcibly().waitFor();
    }
  }

  public static void main(String[] arguments) throws SQLException {
    try (Connection connection = DriverManager.getConnection(arguments[0] + "?fullScan=allow");
        Statement statement = connection.createStatement()) {
      statement.execute(
          "CREATE KEYSPACE open_scans WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}");
      statement.execute("USE open_scans");
      statement.execute("CREATE TABLE t (p INT, c INT, v TEXT, PRIMARY KEY (p, c))");
      // The values differ, since a page would hold equal ones only once.
      statement.execute(
          """
          INSERT INTO t WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r WHERE n < 3000)
          SELECT MOD(n, 100), n, LPAD(CAST(n AS TEXT), 3000) FROM r
          """);
      System.out.println(openScansUntilRefused(connection));
      ResultSet count = statement.executeQuery("SELECT COUNT(*) FROM t WHERE LENGTH(v) = 3000");
      count.next();
      System.out.println("then read " + count.getInt(1) + " rows");
    }
  }

  private static String openScansUntilRefused(Connection connection) throws SQLException {
    List<Statement> open = new ArrayList<>();
    try {
      while (open.size() < 500) {
        Statement scan = connection.createStatement();
        open.add(scan);
        ResultSet rows = scan.executeQuery("SELECT * FROM t");
        for (int row = 0; row < 500; row++) {
          rows.next();
        }
      }
      return "never refused";
    } catch (SQLException e) {
      return "refused with " + e.getSQLState();
    } finally {
      for (Statement scan : open) {
        scan.close();
      }
    }
  }
}
