package io.ringsql.benchmarks.group;

import static io.ringsql.benchmarks.group.Group.MANY_THREADS;
import static io.ringsql.benchmarks.group.Group.onThreads;
import static io.ringsql.benchmarks.report.RatioGoal.timesAsFast;
import static io.ringsql.benchmarks.report.RatioGoal.timesAsFastWithLowerP99;

import io.ringsql.benchmarks.client.DriverClient;
import io.ringsql.benchmarks.client.SqlClient;
import io.ringsql.benchmarks.contest.Referee;
import io.ringsql.benchmarks.contest.Trial;
import io.ringsql.benchmarks.data.Flights;
import io.ringsql.benchmarks.data.KeySpace;
import io.ringsql.benchmarks.data.Question;
import io.ringsql.benchmarks.data.Tables;
import java.util.List;
import java.util.Map;

/** A ring against a Cassandra cluster of the same size. */
final class RingContests {
  private RingContests() {}

  static void runOnOneNode(SharedServers stage, Referee referee, Scoreboard board)
      throws Exception {
    Flights flights = stage.workload().flights();
    LoadedCassandra cassandra = stage.oneCassandraNode();
    LoadedRing ring = stage.oneNode();
    comparePoints(stage, referee, board, ring, cassandra, 1.25);
    for (Map.Entry<String, Question> query :
        List.of(
            Map.entry(Group.GROUP_HUB, flights.groupHub()),
            Map.entry(Group.GROUP_ALL, flights.groupAll(Tables.FLIGHTS)),
            Map.entry(Group.JOIN_HUB, flights.joinHub()))) {
      if (stage.hasTrino()) {
        Question question = query.getValue();
        board.post(
            query.getKey(),
            timesAsFast(8),
            referee.latency(ring.client().answers(question), stage.trino().answers(question)));
      } else {
        board.skipForWantOfTrino(query.getKey());
      }
    }
    // Comes last, since it leaves both stores with several times the data.
    board.post(
        "Import of all flights",
        timesAsFast(1.5),
        referee.duration(
            new Trial(SharedServers.RINGSQL, () -> ring.timeImport(flights)),
            new Trial(DriverClient.NAME, () -> cassandra.timeLoad(flights))));
  }

  static void runOnThreeNodes(SharedServers stage, Referee referee, Scoreboard board)
      throws Exception {
    Flights flights = stage.workload().flights();
    try (LoadedCassandra cassandra = stage.startThreeCassandraNodes();
        LoadedRing ring = stage.startRing(3)) {
      comparePoints(stage, referee, board, ring, cassandra, 2);
      board.post(
          Group.GROUP_ALL,
          timesAsFast(4),
          referee.latency(
              ring.client().answers(flights.groupAll(Tables.FLIGHTS)),
              cassandra.driver().groupsAll(flights)));
    }
  }

  private static void comparePoints(
      SharedServers stage,
      Referee referee,
      Scoreboard board,
      LoadedRing ring,
      LoadedCassandra cassandra,
      double writeGoal)
      throws Exception {
    KeySpace keys = stage.workload().keys();
    SqlClient ours = ring.client();
    DriverClient driver = cassandra.driver();
    board.post(
        onThreads("Prepared reads", MANY_THREADS),
        timesAsFastWithLowerP99(3),
        referee.throughput(MANY_THREADS, ours.reads(keys), driver.reads(keys)));
    board.post(
        onThreads("Synced writes", MANY_THREADS),
        timesAsFastWithLowerP99(writeGoal),
        referee.throughput(MANY_THREADS, ours.writes(keys), driver.writes(keys)));
  }
}
