package io.ringsql.benchmarks;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Locale;
import java.util.Random;

/** Compares point reads with literals to prepared ones, and scans all flights in a small heap. */
public final class Benchmark {
  private static final int KEYS = 200_000;
  private static final int BATCH_ROWS = 5000;

  private Benchmark() {}

  public static void main(String[] arguments) throws Exception {
    try (RingProcess ring = RingProcess.start();
        Connection connection = DriverManager.getConnection(ring.url())) {
      comparePointReads(connection);
      Path flights =
          arguments.length > 0 ? Path.of(arguments[0]) : Flights.generate(ring.scratchFile());
      Flights.load(ring, connection, flights);
      scan(connection);
    }
  }

  private static void comparePointReads(Connection connection) throws SQLException {
    loadKeys(connection);
    Random keys = new Random(1);
    try (PreparedStatement prepared = connection.prepareStatement("SELECT v FROM kv WHERE k = ?");
        Statement plain = connection.createStatement()) {
      Contest.Work withParameter =
          () -> {
            int key = keys.nextInt(KEYS);
            prepared.setInt(1, key);
            check(key, prepared.executeQuery());
          };
      Contest.Work withLiteral =
          () -> {
            int key = keys.nextInt(KEYS);
            check(key, plain.executeQuery("SELECT v FROM kv WHERE k = " + key));
          };
      List<Contest.Rate> rates = Contest.run(List.of(withParameter, withLiteral));
      System.out.println("Point reads, prepared:     " + rates.get(0));
      System.out.println("Point reads, new literals: " + rates.get(1));
      System.out.printf(
          Locale.ROOT,
          "Literals to prepared: %.2f%n",
          rates.get(1).median() / rates.get(0).median());
    }
  }

  private static void loadKeys(Connection connection) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute("CREATE TABLE kv (k INT PRIMARY KEY, v TEXT)");
    }
    try (PreparedStatement insert = connection.prepareStatement("INSERT INTO kv VALUES (?, ?)")) {
      for (int key = 0; key < KEYS; key++) {
        insert.setInt(1, key);
        insert.setString(2, valueOf(key));
        insert.addBatch();
        if ((key + 1) % BATCH_ROWS == 0) {
          insert.executeBatch();
        }
      }
    }
  }

  private static String valueOf(int key) {
    return key + "v".repeat(94);
  }

  private static void check(int key, ResultSet result) throws SQLException {
    try (result) {
      if (!result.next() || !valueOf(key).equals(result.getString(1))) {
        throw new IllegalStateException("Wrong answer for key " + key);
      }
    }
  }

  private static void scan(Connection connection) throws SQLException {
    long start = System.nanoTime();
    long rows = 0;
    long delay = 0;
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery("SELECT /*+ FULL_SCAN */ * FROM flights")) {
      while (result.next()) {
        rows++;
        delay += result.getInt("delay");
      }
    }
    System.out.printf(
        Locale.ROOT,
        "Scanned %,d flights (total delay %d) in %.1f s, with a heap of at most %d MiB%n",
        rows,
        delay,
        (System.nanoTime() - start) / 1e9,
        Runtime.getRuntime().maxMemory() >> 20);
  }
}
