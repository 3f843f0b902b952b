package io.ringsql.testing.cassandra;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ringsql.storage.cassandra.TestCassandra;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Three Cassandra nodes, each with a replica of every row, are killed one after another. */
@Tag("cluster")
final class LostNodeTest {
  private static final int ROWS = 20_000;
  private static final String COUNT = "SELECT /*+ FULL_SCAN */ COUNT(*) FROM t";

  @Test
  void aScanIsExactOrFails() throws Exception {
    try (TestCassandra cassandra = TestCassandra.cluster(3);
        TwoClients clients =
            new TwoClients(cassandra, "CREATE TABLE t (k int, id int, PRIMARY KEY (k, id))")) {
      fill(clients);
      assertThat(clients.query(COUNT)).containsExactly(String.valueOf(ROWS));

      try {
        assertThat(scanWhileKilling(clients, cassandra, 0))
            .isEqualTo(IntStream.range(0, ROWS).boxed().toList());
      } catch (SQLException e) {
        assertIsAboutLostNodes(e);
      }
      assertThat(countOnceTheLossIsKnown(clients)).containsExactly(String.valueOf(ROWS));

      // The last node is no quorum.
      assertThatThrownBy(() -> scanWhileKilling(clients, cassandra, 1))
          .isInstanceOfSatisfying(SQLException.class, LostNodeTest::assertIsAboutLostNodes);
    }
  }

  private static void fill(TwoClients clients) throws SQLException {
    try (PreparedStatement insert =
        clients.connection().prepareStatement("INSERT INTO t (k, id) VALUES (?, ?)")) {
      for (int id = 0; id < ROWS; id++) {
        insert.setInt(1, id / 10);
        insert.setInt(2, id);
        insert.addBatch();
      }
      insert.executeBatch();
    }
  }

  private static List<Integer> scanWhileKilling(
      TwoClients clients, TestCassandra cassandra, int node) throws SQLException {
    List<Integer> ids = new ArrayList<>();
    try (Statement statement = clients.connection().createStatement()) {
      statement.setFetchSize(100);
      ResultSet rows = statement.executeQuery("SELECT /*+ FULL_SCAN */ id FROM t");
      while (rows.next()) {
        ids.add(rows.getInt(1));
        if (ids.size() == ROWS / 10) {
          cassandra.kill(node);
        }
      }
    }
    return ids.stream().sorted().toList();
  }

  /** Until gossip convicts a node, the others still wait for its answers. */
  private static List<String> countOnceTheLossIsKnown(TwoClients clients) throws Exception {
    Instant deadline = Instant.now().plus(Duration.ofMinutes(2));
    while (true) {
      try {
        return clients.query(COUNT);
      } catch (SQLException e) {
        assertIsAboutLostNodes(e);
        assertThat(Instant.now()).as("%s", e).isBefore(deadline);
        Thread.sleep(500);
      }
    }
  }

  private static void assertIsAboutLostNodes(SQLException error) {
    assertThat(error.getSQLState()).as("%s", error.getMessage()).isIn("57R01", "HYT00", "08006");
  }
}
