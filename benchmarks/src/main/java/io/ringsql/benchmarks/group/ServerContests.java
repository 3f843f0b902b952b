package io.ringsql.benchmarks.group;

import static io.ringsql.benchmarks.group.Group.MANY_THREADS;
import static io.ringsql.benchmarks.group.Group.onThreads;
import static io.ringsql.benchmarks.report.Goal.timesAsFast;

import io.ringsql.benchmarks.client.SqlClient;
import io.ringsql.benchmarks.contest.Referee;
import io.ringsql.benchmarks.data.Keys;
import io.ringsql.benchmarks.process.Servers;
import java.time.Duration;
import java.util.List;

/** Two SQL servers over HTTP: ours on one node, and Trino on one Cassandra node. */
final class ServerContests {
  private ServerContests() {}

  static void run(Stage stage, Referee referee, Scoreboard board) throws Exception {
    if (!stage.hasTrino()) {
      board.skipForWantOfTrino("Prepared reads");
      return;
    }
    Keys keys = stage.workload().keys();
    SqlClient trino = stage.trino();
    // The client, the server and the node all have code to compile.
    Duration warmUp = Stage.WARM_UP.multipliedBy(2);
    try (Servers server = Servers.avatica(stage.machine(), stage.oneNode().url());
        SqlClient ours = new SqlClient(Stage.RINGSQL, server.url(), warmUp)) {
      for (int threads : List.of(1, MANY_THREADS)) {
        board.post(
            onThreads("Prepared reads", threads),
            timesAsFast(50),
            referee.throughput(threads, ours.reads(keys), trino.reads(keys)));
      }
    }
  }
}
