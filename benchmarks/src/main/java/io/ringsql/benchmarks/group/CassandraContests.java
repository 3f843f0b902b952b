package io.ringsql.benchmarks.group;

import static io.ringsql.benchmarks.group.Group.MANY_THREADS;
import static io.ringsql.benchmarks.group.Group.onThreads;
import static io.ringsql.benchmarks.report.RatioGoal.timesAsFast;

import io.ringsql.benchmarks.client.DriverClient;
import io.ringsql.benchmarks.client.SqlClient;
import io.ringsql.benchmarks.contest.Contender;
import io.ringsql.benchmarks.contest.Referee;
import io.ringsql.benchmarks.data.Flights;
import io.ringsql.benchmarks.data.KeySpace;
import io.ringsql.benchmarks.data.Question;
import io.ringsql.benchmarks.data.Tables;
import java.util.List;

/** RingSQL on one Cassandra node, against other clients of that same node. */
final class CassandraContests {
  private CassandraContests() {}

  static void run(SharedServers stage, Referee referee, Scoreboard board) throws Exception {
    KeySpace keys = stage.workload().keys();
    Flights flights = stage.workload().flights();
    LoadedCassandra cassandra = stage.oneCassandraNode();
    DriverClient driver = cassandra.driver();
    Contender ringsql = Contender.watched(SharedServers.RINGSQL, cassandra.nodes().handles());
    try (SqlClient ours = new SqlClient(ringsql, cassandra.nodes().url())) {
      for (int threads : List.of(1, MANY_THREADS)) {
        board.post(
            onThreads("Prepared reads", threads),
            timesAsFast(0.95),
            referee.throughput(threads, ours.reads(keys), driver.reads(keys)));
        board.post(
            onThreads("Prepared writes", threads),
            timesAsFast(0.95),
            referee.throughput(threads, ours.writes(keys), driver.writes(keys)));
      }
      board.post(
          onThreads("Reads with new literals", 1),
          timesAsFast(1),
          referee.throughput(1, ours.literalReads(keys), driver.literalReads(keys)));
      board.post(
          Group.GROUP_HUB,
          timesAsFast(1),
          referee.latency(ours.answers(flights.groupHub()), driver.groupsHub(flights)));
      board.post(
          Group.GROUP_ALL,
          timesAsFast(1),
          referee.latency(
              ours.answers(flights.groupAll(Tables.FLIGHTS)), driver.groupsAll(flights)));
      if (stage.hasTrino()) {
        Question join = flights.joinHub();
        board.post(
            Group.JOIN_HUB,
            timesAsFast(2),
            referee.latency(ours.answers(join), stage.trino().answers(join)));
      } else {
        board.skipForWantOfTrino(Group.JOIN_HUB);
      }
    }
  }
}
