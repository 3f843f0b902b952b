package io.ringsql.benchmarks.client;

import io.ringsql.benchmarks.data.KeySpace;
import io.ringsql.benchmarks.data.Tables;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;

/** A program that connects to the URL that it is given, reads one row, and prints when it did. */
public final class FirstRow {
  /** Comes before the time, in milliseconds since the epoch. */
  public static final String LABEL = "First row at ";

  private FirstRow() {}

  public static void main(String[] arguments) throws SQLException {
    try (Connection connection = DriverManager.getConnection(arguments[0]);
        Statement statement = connection.createStatement()) {
      String value =
          SqlClient.valueOf(statement.executeQuery(Tables.selectValue(Tables.READS) + 0));
      long arrival = System.currentTimeMillis();
      KeySpace.check(0, value);
      System.out.println(LABEL + arrival);
    }
  }
}
