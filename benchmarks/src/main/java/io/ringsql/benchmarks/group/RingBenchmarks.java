package io.ringsql.benchmarks.group;

import static io.ringsql.benchmarks.group.Group.MANY_THREADS;
import static io.ringsql.benchmarks.group.Group.onThreads;
import static io.ringsql.benchmarks.report.RatioGoal.timesAsFast;
import static io.ringsql.benchmarks.report.RatioGoal.timesAsFastWithLowerP99;

import io.ringsql.benchmarks.client.DriverClient;
import io.ringsql.benchmarks.client.SqlClient;
import io.ringsql.benchmarks.data.Flights;
import io.ringsql.benchmarks.data.KeySpace;
import io.ringsql.benchmarks.data.Question;
import io.ringsql.benchmarks.data.Tables;
import io.ringsql.benchmarks.measure.Harness;
import io.ringsql.benchmarks.measure.Trial;
import java.util.List;
import java.util.Map;

/** A ring against a Cassandra cluster of the same size. */
final class RingBenchmarks {
  private RingBenchmarks() {}

  static void runOnOneNode(SharedServers shared, Harness harness, GroupRun results)
      throws Exception {
    Flights flights = shared.workload().flights();
    LoadedCassandra cassandra = shared.oneCassandraNode();
    LoadedRing ring = shared.oneNode();
    comparePoints(shared, harness, results, ring, cassandra, 3.5, 1.5);
    for (Map.Entry<String, Question> query :
        List.of(
            Map.entry(Group.GROUP_HUB, flights.groupHub()),
            Map.entry(Group.GROUP_ALL, flights.groupAll(Tables.FLIGHTS)),
            Map.entry(Group.JOIN_HUB, flights.joinHub()))) {
      if (shared.hasTrino()) {
        Question question = query.getValue();
        results.add(
            query.getKey(),
            timesAsFast(query.getKey().equals(Group.GROUP_ALL) ? 50 : 8),
            harness.latency(ring.client().answers(question), shared.trino().answers(question)));
      } else {
        results.skipForWantOfTrino(query.getKey());
      }
    }
    // Comes last, since it leaves both stores with several times the data.
    results.add(
        "Import of all flights",
        timesAsFast(1.5),
        harness.duration(
            new Trial(SharedServers.RINGSQL, () -> ring.timeImport(flights)),
            new Trial(DriverClient.NAME, () -> cassandra.timeLoad(flights))));
  }

  static void runOnThreeNodes(SharedServers shared, Harness harness, GroupRun results)
      throws Exception {
    Flights flights = shared.workload().flights();
    // On any free port but the single node's, so that Trino leaves these nodes alone.
    try (LoadedCassandra cassandra = shared.startCassandra(3, /* port= */ 0);
        LoadedRing ring = shared.startRing(3)) {
      comparePoints(shared, harness, results, ring, cassandra, 3, 2);
      results.add(
          Group.GROUP_ALL,
          timesAsFast(20),
          harness.latency(
              ring.client().answers(flights.groupAll(Tables.FLIGHTS)),
              cassandra.driver().groupsAll(flights)));
    }
  }

  private static void comparePoints(
      SharedServers shared,
      Harness harness,
      GroupRun results,
      LoadedRing ring,
      LoadedCassandra cassandra,
      double readGoal,
      double writeGoal)
      throws Exception {
    KeySpace keys = shared.workload().keys();
    SqlClient ours = ring.client();
    DriverClient driver = cassandra.driver();
    results.add(
        onThreads("Prepared reads", MANY_THREADS),
        timesAsFastWithLowerP99(readGoal),
        harness.throughput(MANY_THREADS, ours.reads(keys), driver.reads(keys)));
    results.add(
        onThreads("Synced writes", MANY_THREADS),
        timesAsFastWithLowerP99(writeGoal),
        harness.throughput(MANY_THREADS, ours.writes(keys), driver.writes(keys)));
  }
}
