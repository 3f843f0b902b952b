package io.ringsql.samples;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import java.io.PrintStream;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collections;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import javax.sql.DataSource;

/** Eight threads count visits to a page, through a HikariCP pool of four connections. */
public final class Pooled {
  private static final int VISITS = 100;

  private Pooled() {}

  public static void main(String[] args)
      throws SQLException, InterruptedException, ExecutionException {
    run(args.length > 0 ? args[0] : "jdbc:ringsql:embedded:ringsql-data", System.out);
  }

  static void run(String url, PrintStream out)
      throws SQLException, InterruptedException, ExecutionException {
    HikariConfig config = new HikariConfig();
    config.setDataSourceClassName("io.ringsql.driver.RingDataSource");
    config.addDataSourceProperty("url", url);
    config.addDataSourceProperty("timeout", "30s");
    config.setMaximumPoolSize(4);

    ExecutorService threads = Executors.newFixedThreadPool(8);
    try (HikariDataSource pool = new HikariDataSource(config)) {
      createTable(pool);
      Callable<Integer> visit = () -> countVisit(pool, "/home");
      for (Future<Integer> done : threads.invokeAll(Collections.nCopies(VISITS, visit))) {
        done.get();
      }
      out.println("/home has " + visits(pool, "/home") + " visits");
    } finally {
      threads.shutdown();
    }
  }

  private static void createTable(DataSource pool) throws SQLException {
    try (Connection connection = pool.getConnection();
        Statement statement = connection.createStatement()) {
      statement.execute(
          "CREATE TABLE IF NOT EXISTS visits (page TEXT, id TIMEUUID, PRIMARY KEY ((page), id))");
    }
  }

  /** Preparing at each use is cheap, since the pool's connections share one plan cache. */
  private static int countVisit(DataSource pool, String page) throws SQLException {
    try (Connection connection = pool.getConnection();
        PreparedStatement insert =
            connection.prepareStatement("INSERT INTO visits (page, id) VALUES (?, TIMEUUID())")) {
      insert.setString(1, page);
      return insert.executeUpdate();
    }
  }

  private static long visits(DataSource pool, String page) throws SQLException {
    try (Connection connection = pool.getConnection();
        PreparedStatement count =
            connection.prepareStatement("SELECT COUNT(*) FROM visits WHERE page = ?")) {
      count.setString(1, page);
      try (ResultSet rows = count.executeQuery()) {
        rows.next();
        return rows.getLong(1);
      }
    }
  }
}
