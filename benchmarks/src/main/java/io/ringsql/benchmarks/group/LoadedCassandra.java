package io.ringsql.benchmarks.group;

import io.ringsql.benchmarks.client.DriverClient;
import io.ringsql.benchmarks.client.DriverLoad;
import io.ringsql.benchmarks.data.Flights;
import io.ringsql.benchmarks.data.Tables;
import io.ringsql.benchmarks.process.Machine;
import io.ringsql.benchmarks.process.Servers;
import java.time.Duration;

/** A Cassandra cluster with a copy of the data on each node, and the plain driver on it. */
final class LoadedCassandra implements AutoCloseable {
  private final Machine machine;
  private final Servers nodes;
  private final DriverClient driver;
  private int loads;

  LoadedCassandra(Machine machine, Servers nodes, Workload workload) throws Exception {
    this.machine = machine;
    this.nodes = nodes;
    int size = nodes.processes().size();
    driver = new DriverClient(nodes);
    driver.setUp(size, workload.keys());
    loadInto(Tables.FLIGHTS, workload.flights());
  }

  Servers nodes() {
    return nodes;
  }

  DriverClient driver() {
    return driver;
  }

  /** Times a load into a new table, and then checks that table. */
  Duration timeLoad(Flights flights) throws Exception {
    String table = Tables.FLIGHTS + ++loads;
    driver.createTable(Tables.createFlights(table));
    Duration time = loadInto(table, flights);
    driver.check(flights, table);
    return time;
  }

  private Duration loadInto(String table, Flights flights) throws Exception {
    return machine
        .program(DriverLoad.class, nodes.url(), table, flights.file().toString())
        .finish();
  }

  @Override
  public void close() {
    try (nodes) {
      driver.close();
    }
  }
}
