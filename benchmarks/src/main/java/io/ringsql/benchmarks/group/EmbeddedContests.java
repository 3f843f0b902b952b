package io.ringsql.benchmarks.group;

import static io.ringsql.benchmarks.group.Group.onThreads;
import static io.ringsql.benchmarks.report.RatioGoal.timesAsFast;

import io.ringsql.benchmarks.client.BareRocks;
import io.ringsql.benchmarks.client.SqlClient;
import io.ringsql.benchmarks.contest.Contender;
import io.ringsql.benchmarks.contest.Referee;
import io.ringsql.benchmarks.data.KeySpace;
import java.util.List;

/** What SQL and JDBC cost on top of RocksDB, with both in this JVM. */
final class EmbeddedContests {
  private EmbeddedContests() {}

  static void run(SharedServers stage, Referee referee, Scoreboard board) throws Exception {
    KeySpace keys = stage.workload().keys();
    String url = "jdbc:ringsql:embedded:" + stage.machine().newFolder("embedded");
    try (SqlClient ours = new SqlClient(Contender.watched(SharedServers.RINGSQL, List.of()), url);
        BareRocks rocks = new BareRocks(stage.machine().newFolder("rocksdb"), keys)) {
      ours.setUp(1, keys);
      board.post(
          onThreads("Prepared reads", 1),
          timesAsFast(0.3),
          referee.throughput(1, ours.reads(keys), rocks.reads()));
    }
  }
}
