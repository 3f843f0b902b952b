package io.ringsql.benchmarks.group;

import static io.ringsql.benchmarks.group.Group.MANY_THREADS;
import static io.ringsql.benchmarks.group.Group.onThreads;
import static io.ringsql.benchmarks.report.RatioGoal.timesAsFast;

import io.ringsql.benchmarks.client.DriverClient;
import io.ringsql.benchmarks.client.SqlClient;
import io.ringsql.benchmarks.data.Flights;
import io.ringsql.benchmarks.data.KeySpace;
import io.ringsql.benchmarks.data.Question;
import io.ringsql.benchmarks.data.Tables;
import io.ringsql.benchmarks.measure.Harness;
import io.ringsql.benchmarks.measure.SystemUnderTest;
import java.util.List;

/** RingSQL on one Cassandra node, against other clients of that same node. */
final class CassandraBenchmarks {
  /** Advice makes one summary for this and the totals, as it would for a real dashboard. */
  private static final String WEEKLY_TREND =
      "SELECT DATE_TRUNC('week', departed), COUNT(*), AVG(delay) FROM %s GROUP BY 1"
          .formatted(Tables.FLIGHTS);

  private CassandraBenchmarks() {}

  static void run(SharedServers shared, Harness harness, GroupRun results) throws Exception {
    KeySpace keys = shared.workload().keys();
    Flights flights = shared.workload().flights();
    LoadedCassandra cassandra = shared.oneCassandraNode();
    DriverClient driver = cassandra.driver();
    SystemUnderTest ringsql =
        SystemUnderTest.watched(SharedServers.RINGSQL, cassandra.nodes().handles());
    try (SqlClient ours = new SqlClient(ringsql, cassandra.nodes().url())) {
      for (int threads : List.of(1, MANY_THREADS)) {
        results.add(
            onThreads("Prepared reads", threads),
            timesAsFast(0.95),
            harness.throughput(threads, ours.reads(keys), driver.reads(keys)));
        results.add(
            onThreads("Prepared writes", threads),
            timesAsFast(0.95),
            harness.throughput(threads, ours.writes(keys), driver.writes(keys)));
      }
      results.add(
          onThreads("Reads with new literals", 1),
          timesAsFast(1),
          harness.throughput(1, ours.literalReads(keys), driver.literalReads(keys)));
      results.add(
          Group.GROUP_HUB,
          timesAsFast(1),
          harness.latency(ours.answers(flights.groupHub()), driver.groupsHub(flights)));
      results.add(
          Group.GROUP_ALL,
          timesAsFast(1),
          harness.latency(
              ours.answers(flights.groupAll(Tables.FLIGHTS)), driver.groupsAll(flights)));
      if (shared.hasTrino()) {
        Question join = flights.joinHub();
        results.add(
            Group.JOIN_HUB,
            timesAsFast(2),
            harness.latency(ours.answers(join), shared.trino().answers(join)));
      } else {
        results.skipForWantOfTrino(Group.JOIN_HUB);
      }
      SystemUnderTest scan = SystemUnderTest.watched("the scan", cassandra.nodes().handles());
      try (SqlClient scanning = new SqlClient(scan, cassandra.nodes().url())) {
        Question headline = flights.headline("");
        ours.followAdvice(headline.sql(), WEEKLY_TREND);
        results.add(
            "A dashboard's totals, after advice",
            timesAsFast(100),
            harness.latency(
                ours.answers(headline), scanning.answers(flights.headline("/*+ FULL_SCAN */"))));
      }
    }
  }
}
