package io.ringsql.benchmarks.group;

import static io.ringsql.benchmarks.group.SharedServers.RINGSQL;
import static io.ringsql.benchmarks.report.RatioGoal.atMostTimesTheCost;
import static io.ringsql.benchmarks.report.RatioGoal.timesAsFast;

import io.ringsql.benchmarks.client.TpchProgram;
import io.ringsql.benchmarks.measure.Figure;
import io.ringsql.benchmarks.measure.Figure.Unit;
import io.ringsql.benchmarks.measure.Harness;
import io.ringsql.benchmarks.measure.Harness.Outcome;
import io.ringsql.benchmarks.process.Machine;
import io.ringsql.benchmarks.process.Postgres;
import io.ringsql.benchmarks.process.Servers;
import io.ringsql.benchmarks.tpch.DuckDb;
import io.ringsql.benchmarks.tpch.Pass;
import io.ringsql.benchmarks.tpch.QueryTimes;
import io.ringsql.benchmarks.tpch.Relation;
import io.ringsql.benchmarks.tpch.TpchFiles;
import io.ringsql.benchmarks.tpch.TpchQuery;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.postgresql.PGConnection;

/** TPC-H. A pass takes too long for the sides to take turns, so each has the machine in turn. */
final class TpchBenchmarks {
  private static final String KEYSPACE = "tpch";
  private static final String FOR_QUERIES = "?keyspace=" + KEYSPACE + "&fullScan=allow";
  private static final String MEAN = "Geometric mean of the 22 queries";
  private static final String POSTGRES = "PostgreSQL";

  /** Passes of a side that needs seconds for one, and of one that needs about a minute. */
  private static final int SHORT_PASSES = 4;

  private static final int LONG_PASSES = 2;

  private final Machine machine;
  private final TpchFiles files;
  private final GroupRun results;
  private final List<QueryTimes> columns = new ArrayList<>();

  private record Loaded(Figure load, QueryTimes times) {}

  private TpchBenchmarks(Machine machine, double scale, GroupRun results) throws Exception {
    this.machine = machine;
    this.files = TpchFiles.generate(machine.newFolder("tpch"), scale);
    this.results = results;
    results.describeData("TPC-H at scale " + Figure.threeDigits(scale));
  }

  static void runEmbedded(SharedServers shared, Harness harness, GroupRun results)
      throws Exception {
    new TpchBenchmarks(shared.machine(), shared.workload().tpchScale(), results).embedded();
  }

  static void runOnCassandra(SharedServers shared, Harness harness, GroupRun results)
      throws Exception {
    if (shared.hasTrino()) {
      new TpchBenchmarks(shared.machine(), shared.workload().cassandraTpchScale(), results)
          .onCassandra(shared);
    } else {
      results.skipForWantOfTrino(MEAN);
    }
  }

  private void embedded() throws Exception {
    List<Pass> duckDbPasses;
    Pass rightAfterChanges;
    try (DuckDb database = new DuckDb(files)) {
      duckDbPasses = database.passes(SHORT_PASSES);
      database.applyChanges();
      rightAfterChanges = database.passes(1).get(0);
    }
    Pass right = duckDbPasses.get(0);
    QueryTimes duckDb = record("DuckDB", duckDbPasses, right);
    Loaded postgres = onPostgres(right);

    String url = "jdbc:ringsql:embedded:" + machine.newFolder("embedded");
    results.add("Loading", atMostTimesTheCost(1.5), new Outcome(load(url), postgres.load));
    TpchProgram.Log loaded = runProgram(List.of(), url, right, SHORT_PASSES - 1);
    QueryTimes ours = record(RINGSQL, loaded.later(), right);
    results.add(MEAN, atMostTimesTheCost(4), means(ours, duckDb));
    int worst = ours.worstAgainst(postgres.times);
    results.add(
        "The worst query, which is " + worst,
        atMostTimesTheCost(2),
        new Outcome(ours.of(worst), postgres.times.of(worst)));
    QueryTimes usual = new QueryTimes("the usual run", ours.seconds());
    results.add("Query 1, first after the load", null, first(loaded, usual));

    try {
      TpchProgram.Log small = runProgram(List.of("-Xmx256m"), url, right, 1);
      results.add(
          "The mean with a 256 MB heap",
          atMostTimesTheCost(5),
          means(record("256 MB heap", small.later(), right), usual));
    } finally {
      // A failure for want of memory need not cost the other figures.
      restartAndUpdate(url, right, rightAfterChanges, usual);
    }
  }

  private void restartAndUpdate(String url, Pass right, Pass rightAfterChanges, QueryTimes usual)
      throws Exception {

    TpchProgram.Log restarted = runProgram(List.of(), url, right, 1, files.folder().toString());
    results.add("Query 1, first after a restart", null, first(restarted, usual));
    results.add(
        "The mean straight after updating 1% of the rows",
        atMostTimesTheCost(2),
        means(record("after updates", restarted.later(), rightAfterChanges), usual));
  }

  private void onCassandra(SharedServers shared) throws Exception {
    Pass right;
    try (DuckDb database = new DuckDb(files)) {
      right = database.passes(1).get(0);
    }
    try (Servers cassandra = shared.startEmptyCassandra()) {
      load(cassandra.url());
      QueryTimes trino;
      try (Connection connection = shared.connectToTrino(KEYSPACE, Relation.NATION.tableName())) {
        List<TpchQuery> queries = TpchQuery.all().stream().map(TpchQuery::forDoubles).toList();
        trino = record("Trino", Pass.repeat(LONG_PASSES, connection, queries), right);
      }
      try (Connection connection = DriverManager.getConnection(cassandra.url() + FOR_QUERIES)) {
        List<Pass> passes = Pass.repeat(LONG_PASSES, connection, TpchQuery.all());
        results.add(MEAN, timesAsFast(2), means(record(RINGSQL, passes, right), trino));
      }
    }
  }

  private Loaded onPostgres(Pass right) throws Exception {
    try (Postgres server = new Postgres(machine);
        Connection connection = DriverManager.getConnection(server.url());
        Statement statement = connection.createStatement()) {
      createTables(statement);
      long start = System.nanoTime();
      for (Relation table : Relation.values()) {
        try (InputStream csv = Files.newInputStream(files.of(table))) {
          connection
              .unwrap(PGConnection.class)
              .getCopyAPI()
              .copyIn("COPY " + table.tableName() + " FROM STDIN (FORMAT csv, HEADER)", csv);
        }
      }
      Figure load = Figure.once(POSTGRES, Duration.ofNanos(System.nanoTime() - start));
      // Without it, PostgreSQL scans lineitem for each part in queries 17 and 20.
      statement.execute("CREATE INDEX ON lineitem (l_partkey)");
      statement.execute("VACUUM ANALYZE");
      statement.execute("CHECKPOINT");
      statement.execute("SET work_mem = '256MB'");
      List<Pass> passes = Pass.repeat(LONG_PASSES, connection, TpchQuery.all());
      return new Loaded(load, record(POSTGRES, passes, right));
    }
  }

  /** Runs the {@code import} command for each table, and adds up the times. */
  private Figure load(String url) throws Exception {
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      statement.execute(
          "CREATE KEYSPACE %s WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}"
              .formatted(KEYSPACE));
      connection.setSchema(KEYSPACE);
      createTables(statement);
    }
    Duration total = Duration.ZERO;
    for (Relation table : Relation.values()) {
      List<String> command =
          List.of("import", url, KEYSPACE + "." + table.tableName(), files.of(table).toString());
      total = total.plus(machine.ringsql("import", command).finish());
    }
    return Figure.once(RINGSQL, total);
  }

  private static void createTables(Statement statement) throws SQLException {
    for (Relation table : Relation.values()) {
      statement.execute(table.create());
    }
  }

  /** Starts a new JVM on the store, and checks its first pass. */
  private TpchProgram.Log runProgram(
      List<String> jvmOptions, String url, Pass right, int laterPasses, String... changes)
      throws Exception {
    Path output = machine.newFolder("passes").resolve("log");
    List<String> arguments =
        new ArrayList<>(List.of(url + FOR_QUERIES, output.toString(), "" + laterPasses));
    arguments.addAll(List.of(changes));
    machine.program(jvmOptions, TpchProgram.class, arguments).finish();
    TpchProgram.Log log = TpchProgram.Log.read(output);
    log.first().check(RINGSQL, right);
    return log;
  }

  /** Checks a side's answers, and adds its times to the table of all queries. */
  private QueryTimes record(String name, List<Pass> passes, Pass right) throws Exception {
    QueryTimes times = QueryTimes.bestOf(name, passes, right);
    columns.add(times);
    results.saveDetails(QueryTimes.table(columns));
    return times;
  }

  private static Outcome means(QueryTimes subject, QueryTimes baseline) {
    return new Outcome(subject.geometricMean(), baseline.geometricMean());
  }

  private static Outcome first(TpchProgram.Log log, QueryTimes usual) {
    return new Outcome(Figure.once(RINGSQL, Unit.SECONDS, log.untilFirstAnswer()), usual.of(1));
  }
}
