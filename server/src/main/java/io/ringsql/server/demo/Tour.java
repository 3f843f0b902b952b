package io.ringsql.server.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ringsql.adapter.session.Session;
import io.ringsql.adapter.session.settings.ConnectionUrl;
import io.ringsql.samples.AirData;
import io.ringsql.server.ring.RingReport;
import io.ringsql.server.sql.ScriptRunner;
import io.ringsql.storage.error.SqlState;
import io.ringsql.tools.csv.CsvDialect;
import io.ringsql.tools.csv.CsvInput;
import io.ringsql.tools.csv.CsvSource;
import io.ringsql.tools.load.ImportOptions;
import io.ringsql.tools.load.OpenStore;
import io.ringsql.tools.load.TableImport;
import io.ringsql.tools.output.Console;
import io.ringsql.tools.output.Format;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.Writer;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Locale;
import java.util.Properties;

/** Shows in a screen or two how a key finds its nodes, and what the guard does about scans. */
public final class Tour {
  private static final List<Integer> CAPACITIES = List.of(256, 256, 256, 256, 64);
  private static final int LINE_WIDTH = 100;

  private static final String BY_KEY =
      """
      SELECT destination, COUNT(*) AS flights, MAX(delay) AS worst_delay
      FROM flights WHERE origin = 'SFO'
      GROUP BY destination ORDER BY flights DESC, destination LIMIT 3""";
  private static final String SCAN = "COUNT(*) AS arrivals FROM flights WHERE destination = 'ORD'";
  private static final String DASHBOARD =
      """
      SELECT destination, COUNT(*) AS arrivals, ROUND(AVG(delay), 1) AS mean_delay
      FROM flights GROUP BY destination ORDER BY arrivals DESC LIMIT 3""";

  private final DemoRing ring;
  private final PrintWriter out;

  /** The errors and warnings here are part of the show, so they go to standard output as well. */
  private final Console console;

  public Tour(DemoRing ring, PrintWriter out) {
    this.ring = ring;
    this.out = out;
    this.console = new Console(out, out);
  }

  public void run() throws IOException, SQLException {
    console.remark("Starting " + CAPACITIES.size() + " nodes on loopback...");
    for (int capacity : CAPACITIES) {
      ring.addNode(capacity);
    }
    try (Session session = Session.open(ConnectionUrl.parse(ring.url(), new Properties()));
        Connection connection = DriverManager.getConnection(ring.url() + "?timeZone=UTC")) {
      load(session, connection);
      connection.setSchema("air");
      showPlacement(session);
      showQueries(connection);
      showAdvice(connection);
    }
    out.flush();
  }

  private void load(Session session, Connection connection) throws IOException {
    Console silent = new Console(new PrintWriter(Writer.nullWriter()), out);
    try (InputStream schema = AirData.SCHEMA.open()) {
      new ScriptRunner(connection, Format.TABLE, silent)
          .runScript(AirData.SCHEMA.fileName(), new String(schema.readAllBytes(), UTF_8));
    }
    long flights = load(session, "flights", AirData.FLIGHTS);
    long airports = load(session, "airports", AirData.AIRPORTS);
    console.remark(
        String.format(
            Locale.ROOT,
            "Loaded %,d flights of 8 January 2001 and %,d airports, three copies of each.",
            flights,
            airports));
  }

  private long load(Session session, String table, AirData file) {
    try (CsvInput source =
        new CsvInput(new CsvSource(file.fileName(), 0, file::open), CsvDialect.DEFAULT)) {
      return new TableImport(new OpenStore(session), ImportOptions.DEFAULT, console)
          .into(session.schema().table("air", table), source);
    }
  }

  private void showPlacement(Session session) {
    RingReport report = new RingReport(session, out);
    step("1. The ring. A node's share of the tokens follows its capacity.");
    report.printNodes();

    step(
        "2. Flights are partitioned by origin. The key 'SFO' hashes to a token, which has three nodes.");
    report.printLocation(session.schema().table("air", "flights"), List.of("SFO"));
  }

  private void showQueries(Connection connection) throws SQLException {
    ScriptRunner runner = new ScriptRunner(connection, Format.TABLE, console);
    step("3. A query that gives the key asks only those nodes.");
    echo(BY_KEY);
    runner.run(BY_KEY);
    out.println();
    echo("EXPLAIN ANALYZE SELECT ...");
    try (Statement statement = connection.createStatement();
        ResultSet plan = statement.executeQuery("EXPLAIN ANALYZE " + BY_KEY)) {
      while (plan.next()) {
        out.println(plan.getString(1));
      }
    }

    step("4. A query that reads the whole table must say so. It then runs, and is flagged.");
    echo("SELECT /*+ FULL_SCAN */ " + SCAN);
    runner.run("SELECT /*+ FULL_SCAN */ " + SCAN);
  }

  private void showAdvice(Connection connection) throws SQLException {
    ScriptRunner runner = new ScriptRunner(connection, Format.TABLE, console);
    step("5. Without that hint, a scan is rejected before it reads anything.");
    echo(DASHBOARD);
    try {
      runner.run(DASHBOARD);
    } catch (SQLException e) {
      if (!SqlState.FULL_SCAN_REJECTED.code().equals(e.getSQLState())) {
        throw e;
      }
      out.println(wrap("Error " + e.getSQLState() + ": " + e.getMessage()));
    }

    step("6. Ask for advice, and follow it.");
    echo("EXPLAIN ADVICE SELECT ...");
    try (Statement statement = connection.createStatement();
        ResultSet advice = statement.executeQuery("EXPLAIN ADVICE " + DASHBOARD)) {
      while (advice.next()) {
        out.println(wrap(advice.getString("cost")));
        out.println();
        echo(advice.getString("statement"));
        runner.run(advice.getString("statement"));
      }
    }

    step("7. The same query now passes, and reads only the summary.");
    echo(DASHBOARD);
    runner.run(DASHBOARD);
  }

  private void step(String title) {
    out.println();
    out.println(title);
    out.println();
  }

  private void echo(String sql) {
    out.println("> " + sql.replace("\n", "\n  ") + ";");
  }

  private static String wrap(String text) {
    return text.replaceAll("(.{1," + LINE_WIDTH + "})(?: +|$)", "$1\n").stripTrailing();
  }
}
