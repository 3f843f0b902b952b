package io.ringsql.benchmarks.group;

import static io.ringsql.benchmarks.group.Group.MANY_THREADS;
import static io.ringsql.benchmarks.group.Group.onThreads;
import static io.ringsql.benchmarks.report.RatioGoal.timesAsFast;

import io.ringsql.benchmarks.client.SqlClient;
import io.ringsql.benchmarks.contest.Contender;
import io.ringsql.benchmarks.contest.Referee;
import io.ringsql.benchmarks.data.KeySpace;
import io.ringsql.benchmarks.process.Servers;
import java.util.List;
import java.util.stream.Stream;

/** Two SQL servers over HTTP: ours on one node, and Trino on one Cassandra node. */
final class ServerContests {
  private ServerContests() {}

  static void run(SharedServers stage, Referee referee, Scoreboard board) throws Exception {
    if (!stage.hasTrino()) {
      board.skipForWantOfTrino("Prepared reads");
      return;
    }
    KeySpace keys = stage.workload().keys();
    SqlClient trino = stage.trino();
    LoadedRing node = stage.oneNode();
    try (Servers server = Servers.avatica(stage.machine(), node.url());
        SqlClient ours = new SqlClient(both(server, node), server.url())) {
      // Trino warms up by the number of its queries, and many threads send more.
      for (int threads : List.of(MANY_THREADS, 1)) {
        board.post(
            onThreads("Prepared reads", threads),
            timesAsFast(50),
            referee.throughput(threads, ours.reads(keys), trino.reads(keys)));
      }
    }
  }

  private static Contender both(Servers server, LoadedRing node) {
    return Contender.watched(
        SharedServers.RINGSQL,
        Stream.concat(server.handles().stream(), node.handles().stream()).toList());
  }
}
