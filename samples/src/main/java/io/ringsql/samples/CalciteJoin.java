package io.ringsql.samples;

import java.io.PrintStream;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Properties;
import org.apache.calcite.adapter.jdbc.JdbcSchema;
import org.apache.calcite.jdbc.CalciteConnection;
import org.apache.calcite.jdbc.Driver;
import org.apache.calcite.schema.SchemaPlus;

/** Joins orders in a keyspace with products in H2, through stock Calcite. */
public final class CalciteJoin {
  private static final String H2 = "jdbc:h2:mem:catalog";

  private CalciteJoin() {}

  public static void main(String[] arguments) throws SQLException {
    run(arguments.length > 0 ? arguments[0] : "jdbc:ringsql:embedded:ringsql-data", System.out);
  }

  static void run(String url, PrintStream out) throws SQLException {
    try (Connection ring = DriverManager.getConnection(url);
        Statement orders = ring.createStatement();
        Connection h2 = DriverManager.getConnection(H2);
        Statement products = h2.createStatement()) {
      orders.execute(
          "CREATE TABLE IF NOT EXISTS sample_orders (customer TEXT, product INT, quantity INT,"
              + " PRIMARY KEY ((customer), product))");
      orders.execute("INSERT INTO sample_orders VALUES ('ada', 1, 3), ('ada', 2, 1), ('bo', 2, 5)");
      products.execute("CREATE TABLE products (id INT PRIMARY KEY, name VARCHAR(20))");
      products.execute("INSERT INTO products VALUES (1, 'tea'), (2, 'kettle')");

      try (Connection calcite = mountBoth(url);
          PreparedStatement join =
              calcite.prepareStatement(
                  "SELECT p.name, o.quantity FROM ring.sample_orders o"
                      + " JOIN h2.products p ON p.id = o.product WHERE o.customer = ? ORDER BY p.name")) {
        join.setString(1, "ada");
        try (ResultSet rows = join.executeQuery()) {
          while (rows.next()) {
            out.println(rows.getString(1) + " " + rows.getInt(2));
          }
        }
      }
    }
  }

  private static Connection mountBoth(String url) throws SQLException {
    Properties properties = new Properties();
    properties.setProperty("caseSensitive", "false");
    // Otherwise Calcite pads the text in some IN lists, and misses rows.
    properties.setProperty("conformance", "PRAGMATIC_2003");
    properties.setProperty("schema", "ring");
    properties.setProperty("schemaFactory", "io.ringsql.adapter.RingSchemaFactory");
    properties.setProperty("schema.url", url);
    // ringsql-jdbc.jar holds Calcite's driver, but does not register it.
    Connection calcite = new Driver().connect("jdbc:calcite:", properties);
    SchemaPlus root = calcite.unwrap(CalciteConnection.class).getRootSchema();
    root.add(
        "h2",
        JdbcSchema.create(root, "h2", JdbcSchema.dataSource(H2, null, null, null), null, "PUBLIC"));
    return calcite;
  }
}
