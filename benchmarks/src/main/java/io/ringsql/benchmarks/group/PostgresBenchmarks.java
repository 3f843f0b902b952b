package io.ringsql.benchmarks.group;

import static io.ringsql.benchmarks.group.Group.MANY_THREADS;
import static io.ringsql.benchmarks.group.Group.onThreads;
import static io.ringsql.benchmarks.report.RatioGoal.atMostTimesTheCost;
import static io.ringsql.benchmarks.report.RatioGoal.timesAsFast;

import io.ringsql.benchmarks.client.SqlClient;
import io.ringsql.benchmarks.data.Flights;
import io.ringsql.benchmarks.data.KeySpace;
import io.ringsql.benchmarks.data.Tables;
import io.ringsql.benchmarks.measure.Harness;
import io.ringsql.benchmarks.measure.SystemUnderTest;
import io.ringsql.benchmarks.process.Machine;
import io.ringsql.benchmarks.process.Postgres;
import io.ringsql.benchmarks.process.Servers;
import java.sql.SQLException;
import java.util.List;

/** The PostgreSQL port of a server on the embedded store, against a real PostgreSQL. */
final class PostgresBenchmarks {
  private static final String HEAP = "256m";

  private PostgresBenchmarks() {}

  static void run(SharedServers shared, Harness harness, GroupRun results) throws Exception {
    Machine machine = shared.machine();
    KeySpace keys = shared.workload().keys();
    Flights flights = shared.workload().flights();
    List<Servers> ports = Servers.withBothPorts(machine, loadedStore(machine, keys, flights), HEAP);
    try (Postgres postgres = new Postgres(machine);
        SqlClient avatica = client("the Avatica port", ports.get(0));
        SqlClient ours = client(SharedServers.RINGSQL, ports.get(1));
        SqlClient real = client("PostgreSQL", new Servers(postgres.url(), List.of()))) {
      real.setUpPostgres(keys, flights);
      for (int threads : List.of(1, MANY_THREADS)) {
        String work = onThreads("Prepared reads", threads);
        results.add(
            work,
            timesAsFast(0.7),
            harness.throughput(threads, ours.reads(keys), real.reads(keys)));
        results.add(
            work,
            timesAsFast(2),
            harness.throughput(threads, ours.reads(keys), avatica.reads(keys)));
      }
      results.add(
          "Time to stream all flights",
          atMostTimesTheCost(1.5),
          harness.latency(ours.streams(flights), real.streams(flights)));
    }
  }

  private static String loadedStore(Machine machine, KeySpace keys, Flights flights)
      throws Exception {
    String url = "jdbc:ringsql:embedded:" + machine.newFolder("embedded");
    try (SqlClient loader = client("loader", new Servers(url, List.of()))) {
      loader.setUp(1, keys);
    }
    machine
        .ringsql("import", List.of("import", url, Tables.FLIGHTS, flights.file().toString()))
        .finish();
    return url;
  }

  private static SqlClient client(String name, Servers servers) throws SQLException {
    return new SqlClient(SystemUnderTest.watched(name, servers.handles()), servers.url());
  }
}
