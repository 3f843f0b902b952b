package io.ringsql.benchmarks.group;

import io.ringsql.benchmarks.client.SqlClient;
import io.ringsql.benchmarks.data.Tables;
import io.ringsql.benchmarks.measure.SystemUnderTest;
import io.ringsql.benchmarks.process.Cassandra;
import io.ringsql.benchmarks.process.Machine;
import io.ringsql.benchmarks.process.Servers;
import io.ringsql.benchmarks.tpch.Answer;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The servers that several groups use. Each starts when it is first asked for and stays, loaded and
 * warm, until a group comes that has no use for it.
 */
public final class SharedServers {
  static final String RINGSQL = "RingSQL";

  private static final Duration TRINO_WARM_UP = Duration.ofSeconds(45);
  private static final Duration TRINO_TIMEOUT = Duration.ofSeconds(90);

  private final Machine machine;
  private final Cassandra cassandraStarter;
  private final int cassandraPort;
  private final @Nullable String trinoUrl;
  private final Workload workload;
  private @Nullable LoadedCassandra cassandra;
  private @Nullable LoadedRing node;
  private @Nullable SqlClient trino;

  /** {@code cassandraPort} is that of the single Cassandra node, which Trino is set up to read. */
  public SharedServers(
      Machine machine,
      Cassandra cassandraStarter,
      int cassandraPort,
      @Nullable String trinoUrl,
      Workload workload) {
    this.machine = machine;
    this.cassandraStarter = cassandraStarter;
    this.cassandraPort = cassandraPort;
    this.trinoUrl = trinoUrl;
    this.workload = workload;
  }

  Machine machine() {
    return machine;
  }

  Workload workload() {
    return workload;
  }

  LoadedCassandra oneCassandraNode() throws Exception {
    if (cassandra == null) {
      cassandra = startCassandra(1, cassandraPort);
    }
    return cassandra;
  }

  LoadedRing oneNode() throws Exception {
    if (node == null) {
      node = startRing(1);
    }
    return node;
  }

  LoadedRing startRing(int size) throws Exception {
    LoadedRing ring = new LoadedRing(machine, RINGSQL, size, workload.keys());
    ring.importFlights(workload.flights());
    return ring;
  }

  boolean hasTrino() {
    return trinoUrl != null;
  }

  SqlClient trino() throws Exception {
    oneCassandraNode();
    if (trino == null) {
      trino =
          new SqlClient(
              SystemUnderTest.unwatched("Trino", TRINO_WARM_UP), Objects.requireNonNull(trinoUrl));
    }
    awaitTrino(Tables.FLIGHTS);
    trino.check(workload.flights().groupHub());
    return trino;
  }

  /** Starts a node on the port that Trino reads. The caller stops it. */
  Servers startEmptyCassandra() throws Exception {
    return cassandraStarter.start(1, cassandraPort);
  }

  /** Connects to a keyspace, once Trino can read this table of it. */
  Connection connectToTrino(String keyspace, String table) throws Exception {
    awaitTrino(keyspace + "." + table);
    Connection connection = DriverManager.getConnection(Objects.requireNonNull(trinoUrl));
    connection.setSchema(keyspace);
    return connection;
  }

  /** A Trino that has seen an earlier Cassandra on the port takes a while to find the new one. */
  private void awaitTrino(String table) throws SQLException, InterruptedException {
    Instant deadline = Instant.now().plus(TRINO_TIMEOUT);
    while (true) {
      try (Connection connection = DriverManager.getConnection(Objects.requireNonNull(trinoUrl))) {
        Answer.of(connection, "SELECT * FROM " + table + " LIMIT 1");
        return;
      } catch (SQLException e) {
        if (Instant.now().isAfter(deadline)) {
          throw new SQLException(
              "Trino cannot read the Cassandra node at 127.0.0.1:" + cassandraPort, e);
        }
        Thread.sleep(1000);
      }
    }
  }

  /** Stops every process. */
  @SuppressWarnings("try")
  public void clear() throws SQLException {
    try (SqlClient closingTrino = trino;
        LoadedRing closingNode = node;
        LoadedCassandra closingCassandra = cassandra) {
      trino = null;
      node = null;
      cassandra = null;
    } finally {
      machine.stopAll();
    }
  }

  LoadedCassandra startCassandra(int size, int port) throws Exception {
    return new LoadedCassandra(machine, cassandraStarter.start(size, port), workload);
  }
}
