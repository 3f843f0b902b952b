package io.ringsql.samples;

import java.io.PrintStream;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;

/** Plain JDBC on RingSQL: make a table, write a batch, read a partition, and meet the guard. */
public final class QuickStart {
  private QuickStart() {}

  public static void main(String[] args) throws SQLException {
    run(args.length > 0 ? args[0] : "jdbc:ringsql:embedded:ringsql-data", System.out);
  }

  static void run(String url, PrintStream out) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      // The sensor places a row on its nodes, and the time sorts that sensor's rows.
      statement.execute(
          """
          CREATE TABLE IF NOT EXISTS readings (
            sensor TEXT, taken TIMESTAMP, celsius DOUBLE, PRIMARY KEY ((sensor), taken))
          """);

      try (PreparedStatement insert =
          connection.prepareStatement(
              "INSERT INTO readings (sensor, taken, celsius) VALUES (?, ?, ?)")) {
        Instant noon = Instant.parse("2024-06-01T12:00:00Z");
        for (int minute = 0; minute < 60; minute++) {
          insert.setString(1, minute % 2 == 0 ? "roof" : "cellar");
          insert.setObject(2, noon.plusSeconds(60L * minute));
          insert.setDouble(3, 15 + minute / 4.0);
          insert.addBatch();
        }
        insert.executeBatch();
      }

      // The query names a partition, so only the nodes that hold it are asked.
      try (PreparedStatement latest =
          connection.prepareStatement(
              "SELECT taken, celsius FROM readings WHERE sensor = ? ORDER BY taken DESC LIMIT 2")) {
        latest.setString(1, "roof");
        try (ResultSet rows = latest.executeQuery()) {
          while (rows.next()) {
            out.println(rows.getObject("taken", Instant.class) + " " + rows.getDouble("celsius"));
          }
        }
      }

      // This one names none, so it is rejected before anything is read.
      try {
        statement.execute("SELECT MAX(celsius) FROM readings");
      } catch (SQLException rejected) {
        out.println(rejected.getSQLState() + " " + rejected.getMessage());
      }
    }
  }
}
