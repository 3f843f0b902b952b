package io.ringsql.testing.clients;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URISyntaxException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a small shop in an embedded store, which the single jar serves. */
abstract class ShopTest {
  @TempDir Path folder;
  String url;
  Connection connection;

  @BeforeEach
  final void open() throws SQLException, URISyntaxException {
    url = "jdbc:ringsql:embedded:" + folder.resolve("shop");
    connection = DriverManager.getConnection(url);
    assertThat(
            Path.of(
                connection.getClass().getProtectionDomain().getCodeSource().getLocation().toURI()))
        .hasFileName("ringsql-jdbc.jar");
    try (Statement statement = connection.createStatement()) {
      statement.execute("CREATE TABLE customers (name TEXT PRIMARY KEY, city TEXT, token UUID)");
      statement.execute("CREATE INDEX by_city ON customers (city)");
      statement.execute(
          "CREATE TABLE orders (customer TEXT, id INT, total DECIMAL, placed DATE,"
              + " tags LIST<TEXT>, PRIMARY KEY ((customer), id))");
      statement.execute(
          "INSERT INTO customers (name, city) VALUES ('ada', 'Oslo'), ('bo', 'Lima')");
      statement.execute(
          "INSERT INTO orders (customer, id, total, placed) VALUES"
              + " ('ada', 1, 12.50, DATE '2024-02-29'), ('ada', 2, 7.25, DATE '2024-03-01'),"
              + " ('bo', 1, 3.00, NULL)");
    }
  }

  @AfterEach
  final void close() throws SQLException {
    connection.close();
  }
}
