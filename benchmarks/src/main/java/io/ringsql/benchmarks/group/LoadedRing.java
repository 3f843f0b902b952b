package io.ringsql.benchmarks.group;

import io.ringsql.benchmarks.client.SqlClient;
import io.ringsql.benchmarks.data.Flights;
import io.ringsql.benchmarks.data.KeySpace;
import io.ringsql.benchmarks.data.Tables;
import io.ringsql.benchmarks.measure.SystemUnderTest;
import io.ringsql.benchmarks.process.Machine;
import io.ringsql.benchmarks.process.Servers;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;

/** A ring with a copy of the data on each node, and a client of it. */
final class LoadedRing implements AutoCloseable {
  private final Machine machine;
  private final Servers nodes;
  private final SqlClient client;
  private int loads;

  /** Starts it with all but the flights, which {@link #importFlights} adds. */
  LoadedRing(Machine machine, String name, int size, KeySpace keys) throws Exception {
    this(machine, name, Servers.ring(machine, size), keys);
  }

  LoadedRing(Machine machine, String name, Servers nodes, KeySpace keys) throws Exception {
    this.machine = machine;
    this.nodes = nodes;
    client = new SqlClient(SystemUnderTest.watched(name, nodes.handles()), nodes.url());
    client.setUp(nodes.processes().size(), keys);
  }

  Servers nodes() {
    return nodes;
  }

  SqlClient client() {
    return client;
  }

  Duration importFlights(Flights flights) throws Exception {
    return importInto(Tables.FLIGHTS, flights);
  }

  /** Times an import into a new table, and then checks that table. */
  Duration timeImport(Flights flights) throws Exception {
    String table = Tables.FLIGHTS + ++loads;
    client.execute(Tables.createFlights(table));
    Duration time = importInto(table, flights);
    client.check(flights.groupAll(table));
    return time;
  }

  private Duration importInto(String table, Flights flights) throws Exception {
    return machine
        .ringsql("import", List.of("import", nodes.url(), table, flights.file().toString()))
        .finish();
  }

  @Override
  public void close() throws SQLException {
    try (nodes) {
      client.close();
    }
  }
}
