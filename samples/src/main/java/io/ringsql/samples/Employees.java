package io.ringsql.samples;

import io.ringsql.driver.Placement;
import java.io.PrintStream;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** Employees placed by the make of their car, and two ways to find one by id instead. */
public final class Employees {
  private static final String BY_ID = "SELECT name FROM employees WHERE id = 4";
  private static final String MAKES = "('Audi', 'BMW', 'Fiat', 'Saab', 'Volvo')";

  private Employees() {}

  public static void main(String[] args) throws SQLException {
    run(args.length > 0 ? args[0] : "jdbc:ringsql:embedded:ringsql-data", System.out);
  }

  public static void run(String url, PrintStream out) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      // With one copy, each make is on exactly one node. Real data wants the default of three.
      statement.execute(
          """
          CREATE KEYSPACE staff
            WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}
          """);
      statement.execute("USE staff");
      statement.execute(
          "CREATE TABLE employees (car_make TEXT, id INT, name TEXT, PRIMARY KEY ((car_make), id))");
      statement.execute(
          """
          INSERT INTO employees (car_make, id, name) VALUES
            ('BMW', 1, 'Asha'), ('Audi', 2, 'Bruno'), ('BMW', 3, 'Chen'),
            ('Saab', 4, 'Dagny'), ('Fiat', 5, 'Emil'), ('Volvo', 6, 'Farah')
          """);
      printPlacement(statement, connection.unwrap(Placement.class), out);

      // An id says nothing about where its row is, so every node would have to search.
      try {
        out.println("By a scan: " + name(statement, BY_ID));
      } catch (SQLException rejected) {
        out.println("Rejected: " + rejected.getSQLState() + " " + rejected.getMessage());
      }

      // A second table answers from one node, but every later write has to go to both tables.
      statement.execute("CREATE TABLE by_id (id INT PRIMARY KEY, car_make TEXT, name TEXT)");
      statement.execute(
          "INSERT INTO by_id SELECT id, car_make, name FROM employees WHERE car_make IN " + MAKES);
      out.println("From a second table: " + name(statement, "SELECT name FROM by_id WHERE id = 4"));
      statement.execute("DROP TABLE by_id");

      // The store keeps an index in step, and the rejected query now runs as it was written.
      statement.execute("CREATE INDEX ON employees (id)");
      out.println("From an index: " + name(statement, BY_ID));
    }
  }

  private static void printPlacement(Statement statement, Placement placement, PrintStream out)
      throws SQLException {
    try (ResultSet makes =
        statement.executeQuery(
            "SELECT DISTINCT car_make, TOKEN(car_make) FROM employees WHERE car_make IN %s ORDER BY 1"
                .formatted(MAKES))) {
      while (makes.next()) {
        long token = makes.getLong(2);
        out.println(makes.getString(1) + " " + token + " " + placement.replicas("staff", token));
      }
    }
  }

  private static String name(Statement statement, String query) throws SQLException {
    try (ResultSet found = statement.executeQuery(query)) {
      return found.next() ? found.getString("name") : "nobody";
    }
  }
}
