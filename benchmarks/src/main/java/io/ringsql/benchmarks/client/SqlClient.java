package io.ringsql.benchmarks.client;

import io.ringsql.benchmarks.data.Airport;
import io.ringsql.benchmarks.data.Flight;
import io.ringsql.benchmarks.data.Flights;
import io.ringsql.benchmarks.data.KeySpace;
import io.ringsql.benchmarks.data.Question;
import io.ringsql.benchmarks.data.Tables;
import io.ringsql.benchmarks.data.Totals;
import io.ringsql.benchmarks.measure.Candidate;
import io.ringsql.benchmarks.measure.SystemUnderTest;
import io.ringsql.benchmarks.measure.Worker;
import java.io.IOException;
import java.io.InputStream;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;

/** Plain JDBC, with a connection for each thread. RingSQL and Trino are given the same calls. */
public final class SqlClient implements AutoCloseable {
  private static final int BATCH_ROWS = 5000;
  private static final int STREAM_ROWS = 10_000;

  private final String url;
  private final SystemUnderTest system;
  private final Connection connection;
  private final AtomicLong shapes = new AtomicLong();

  /** A worker that has a connection to itself. */
  private record Connected(Connection connection, Worker operation) implements Worker {
    @Override
    public void run() throws Exception {
      operation.run();
    }

    @Override
    public void close() throws SQLException {
      connection.close();
    }
  }

  public SqlClient(SystemUnderTest system, String url) throws SQLException {
    this.system = system;
    this.url = url;
    connection = DriverManager.getConnection(url);
  }

  public void execute(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  /** Creates the tables, and fills all but the flights. */
  public void setUp(int copies, KeySpace keys) throws SQLException, IOException {
    execute(Tables.createKeyspace(copies));
    for (String table : Tables.createAll()) {
      execute(table);
    }
    List<Airport> airports = Airport.all();
    insert(Tables.INSERT_AIRPORT, airports.size(), row -> airports.get(row).values());
    insert(
        Tables.insertValue(Tables.READS), keys.count(), key -> List.of(key, KeySpace.value(key)));
  }

  /** Runs the statements that EXPLAIN ADVICE gives for two queries. */
  public void followAdvice(String first, String second) throws SQLException {
    try (PreparedStatement advise = connection.prepareStatement("EXPLAIN ADVICE FOR ?, ?")) {
      advise.setString(1, first);
      advise.setString(2, second);
      for (ResultSet advice = advise.executeQuery(); advice.next(); ) {
        execute(advice.getString("statement"));
      }
    }
  }

  /** Does for a real PostgreSQL what {@link #setUp} and an import of the flights do for a store. */
  public void setUpPostgres(KeySpace keys, Flights flights) throws SQLException, IOException {
    execute("CREATE SCHEMA bench");
    execute("CREATE TABLE " + Tables.READS + " (k INT PRIMARY KEY, v TEXT)");
    execute(
        Tables.createFlights(Tables.FLIGHTS)
            .replace("TIMESTAMP", "TIMESTAMPTZ")
            .replace("(origin)", "origin"));
    insert(
        Tables.insertValue(Tables.READS), keys.count(), key -> List.of(key, KeySpace.value(key)));
    try (InputStream csv = Flight.open(flights.file())) {
      connection
          .unwrap(PGConnection.class)
          .getCopyAPI()
          .copyIn("COPY " + Tables.FLIGHTS + " FROM STDIN (FORMAT csv, HEADER)", csv);
    }
    execute("VACUUM ANALYZE");
    execute("CHECKPOINT");
  }

  public void check(Question question) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      question.check(answerOf(statement.executeQuery(question.sql())));
    }
  }

  public Candidate reads(KeySpace keys) {
    return system.candidate(
        "reads",
        (thread, threads) -> {
          Connection own = DriverManager.getConnection(url);
          PreparedStatement select = own.prepareStatement(Tables.selectValue(Tables.READS) + "?");
          return new Connected(
              own,
              () -> {
                int key = keys.any();
                select.setInt(1, key);
                KeySpace.check(key, valueOf(select.executeQuery()));
              });
        });
  }

  public Candidate literalReads(KeySpace keys) {
    String select = Tables.selectValue(Tables.READS);
    return system.candidate(
        "reads",
        (thread, threads) -> {
          Connection own = DriverManager.getConnection(url);
          Statement statement = own.createStatement();
          return new Connected(
              own,
              () -> {
                int key = keys.any();
                KeySpace.check(key, valueOf(statement.executeQuery(select + key)));
              });
        });
  }

  public Candidate writes(KeySpace keys) {
    return system.candidate(
        "writes",
        (thread, threads) -> {
          Connection own = DriverManager.getConnection(url);
          PreparedStatement insert = own.prepareStatement(Tables.insertValue(Tables.WRITES));
          PreparedStatement select = own.prepareStatement(Tables.selectValue(Tables.WRITES) + "?");
          return new PointWriter(keys, thread, threads) {
            @Override
            void write(int key, String value) throws SQLException {
              insert.setInt(1, key);
              insert.setString(2, value);
              insert.executeUpdate();
            }

            @Override
            @Nullable String read(int key) throws SQLException {
              select.setInt(1, key);
              return valueOf(select.executeQuery());
            }

            @Override
            public void close() throws SQLException {
              own.close();
            }
          };
        });
  }

  /** Gives every key a row in the table of writes. */
  public void fillWrites(KeySpace keys) throws SQLException {
    insert(
        Tables.insertValue(Tables.WRITES), keys.count(), key -> List.of(key, KeySpace.value(key)));
  }

  /** Commits five plain inserts at a time. */
  public Candidate transactions(KeySpace keys) {
    return transactions(url, "INSERT INTO " + Tables.WRITES + " (v, k) VALUES (?, ?)", keys);
  }

  /** Commits five updates at a time, each of which reads its row and makes it a condition. */
  public Candidate strictTransactions(KeySpace keys) {
    String update = "UPDATE " + Tables.WRITES + " SET v = ? WHERE k = ?";
    return transactions(url + "?writes=strict", update, keys);
  }

  private Candidate transactions(String target, String sql, KeySpace keys) {
    return system.candidate(
        "transactions",
        (thread, threads) ->
            new TransactionWriter(DriverManager.getConnection(target), sql, keys, thread, threads));
  }

  public Candidate answers(Question question) {
    return system.candidate("queries", (thread, threads) -> () -> check(question));
  }

  /** Fetches all columns of all flights, and adds up their delays. */
  public Candidate streams(Flights flights) {
    return system.candidate(
        "streaming",
        (thread, threads) -> {
          Connection own = DriverManager.getConnection(url);
          // With auto-commit on, pgJDBC holds the whole result.
          own.setAutoCommit(false);
          return new Connected(own, () -> flights.groupAll(Tables.FLIGHTS).check(stream(own)));
        });
  }

  private static Map<String, List<Long>> stream(Connection connection) throws SQLException {
    Totals totals = new Totals();
    try (Statement statement = connection.createStatement()) {
      statement.setFetchSize(STREAM_ROWS);
      ResultSet rows =
          statement.executeQuery(
              "SELECT /*+ FULL_SCAN */ origin, departed, id, destination, delay, distance FROM "
                  + Tables.FLIGHTS);
      while (rows.next()) {
        totals.add(rows.getString(4), 1, rows.getInt(5));
      }
    }
    connection.commit();
    return totals.asAnswer();
  }

  /** Gives the last column a new name each time, so that no plan can be used again. */
  public Candidate answersInNewShapes(Question question) {
    Worker worker =
        () -> {
          String sql =
              question.sql().replace(" FROM ", " AS c" + shapes.incrementAndGet() + " FROM ");
          check(new Question(sql, question.answer()));
        };
    return system.candidate("planning", (thread, threads) -> worker);
  }

  private void insert(String sql, int count, IntFunction<List<Object>> rows) throws SQLException {
    try (PreparedStatement insert = connection.prepareStatement(sql)) {
      for (int index = 0; index < count; index++) {
        List<Object> row = rows.apply(index);
        for (int column = 0; column < row.size(); column++) {
          insert.setObject(column + 1, row.get(column));
        }
        insert.addBatch();
        if ((index + 1) % BATCH_ROWS == 0) {
          insert.executeBatch();
        }
      }
      insert.executeBatch();
    }
  }

  /** Reads to the end, since Trino would take an early close for a cancellation. */
  static @Nullable String valueOf(ResultSet rows) throws SQLException {
    try (rows) {
      String value = rows.next() ? rows.getString(1) : null;
      if (rows.next()) {
        throw new IllegalStateException("A key has several rows");
      }
      return value;
    }
  }

  private static Map<String, List<Long>> answerOf(ResultSet rows) throws SQLException {
    try (rows) {
      int columns = rows.getMetaData().getColumnCount();
      Map<String, List<Long>> answer = new HashMap<>();
      while (rows.next()) {
        // A group that comes twice gets too many numbers, and so fails the check.
        List<Long> numbers = answer.computeIfAbsent(rows.getString(1), unused -> new ArrayList<>());
        for (int column = 2; column <= columns; column++) {
          numbers.add(rows.getLong(column));
        }
      }
      return answer;
    }
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
