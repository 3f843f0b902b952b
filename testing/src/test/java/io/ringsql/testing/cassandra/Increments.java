package io.ringsql.testing.cassandra;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;

/**
 * A client that adds one to {@code n} in the row {@code k = 1}, a number of times. It also notes
 * its own count there, by which it settles an increment whose outcome is unknown.
 */
final class Increments {
  private Increments() {}

  /** Starts a process, which prints "ready" and then what {@link #run} returns. */
  static Process start(String url, String table, String own, int times) throws IOException {
    return new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:TieredStopAtLevel=1",
            "-cp",
            System.getProperty("java.class.path"),
            Increments.class.getName(),
            url,
            table,
            own,
            String.valueOf(times))
        .redirectError(ProcessBuilder.Redirect.INHERIT)
        .start();
  }

  public static void main(String[] arguments) throws SQLException {
    try (Connection connection = DriverManager.getConnection(arguments[0])) {
      Jdbc.run(connection, "UPDATE " + arguments[1] + " SET n = n + 0 WHERE k = 1");
      System.out.println("ready");
      System.out.println(
          run(connection, arguments[1], arguments[2], Integer.parseInt(arguments[3])));
    }
  }

  /** Returns how many attempts had an unknown outcome. */
  static int run(Connection connection, String table, String own, int times) throws SQLException {
    int unknown = 0;
    for (int done = 0; done < times; ) {
      try {
        Jdbc.run(
            connection,
            "UPDATE %1$s SET n = n + 1, %2$s = %2$s + 1 WHERE k = 1 AND %2$s = %3$s"
                .formatted(table, own, done));
        done++;
      } catch (SQLException e) {
        if (!e.getSQLState().equals("40003")) {
          throw e;
        }
        unknown++;
      }
    }
    return unknown;
  }
}
