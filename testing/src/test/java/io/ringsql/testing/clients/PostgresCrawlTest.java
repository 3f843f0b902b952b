package io.ringsql.testing.clients;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.testing.serve.TestServer;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import org.junit.jupiter.api.Test;
import schemacrawler.schema.Catalog;
import schemacrawler.schema.Column;
import schemacrawler.schema.NamedObject;
import schemacrawler.schema.Schema;
import schemacrawler.schema.Table;

/** SchemaCrawler through pgJDBC, on the PostgreSQL port. */
class PostgresCrawlTest {
  @Test
  void crawlsInTheGreatestDetail() throws Exception {
    // Without its plugin for PostgreSQL, SchemaCrawler asks pgJDBC's metadata for everything.
    System.setProperty("SC_WITHOUT_DATABASE_PLUGIN", "postgresql");
    try (TestServer server = new TestServer("jdbc:ringsql:memory:crawl");
        Connection connection = DriverManager.getConnection(server.postgresUrl());
        Statement statement = connection.createStatement()) {
      statement.execute(
          """
          CREATE TABLE orders (customer TEXT, id INT, total NUMERIC(8, 2) DEFAULT 0, city VARCHAR(20) NOT NULL,
            placed TIMESTAMP, tags LIST<TEXT>, PRIMARY KEY ((customer), id));
          CREATE INDEX by_city ON orders (city);
          COMMENT ON TABLE orders IS 'What was sold';
          CREATE VIEW totals AS SELECT customer, SUM(total) AS total FROM orders GROUP BY customer""");

      Catalog catalog = Crawl.of(server.postgresUrl());

      assertThat(catalog.getDatabaseInfo().getProductName()).isEqualTo("PostgreSQL");
      Schema schema = catalog.lookupSchema("public").orElseThrow();
      assertThat(catalog.getTables(schema))
          .extracting(table -> table.getName() + " " + table.getTableType().getTableType())
          .contains("orders TABLE", "totals VIEW");
      Table orders = catalog.<Table>lookupTable(schema, "orders").orElseThrow();
      assertThat(orders.getRemarks()).isEqualTo("What was sold");
      assertThat(orders.getColumns())
          .extracting(column -> column.getName() + " " + column.getColumnDataType().getName())
          .containsExactly(
              "customer text",
              "id int4",
              "total numeric",
              "city varchar",
              "placed timestamptz",
              "tags _text");
      assertThat(orders.getColumns())
          .extracting(Column::isNullable)
          .containsExactly(false, false, true, false, true, true);
      assertThat(orders.getColumns().get(2).getWidth()).isEqualTo("(8, 2)");
      assertThat(orders.getPrimaryKey().getConstrainedColumns())
          .extracting(NamedObject::getName)
          .containsExactly("customer", "id");
      assertThat(orders.lookupIndex("by_city").orElseThrow().getColumns())
          .extracting(NamedObject::getName)
          .containsExactly("city");
    }
  }
}
