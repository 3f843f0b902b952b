package io.ringsql.testing.clients;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.Statement;
import java.util.Properties;
import org.junit.jupiter.api.Test;

/** The Calcite in the jar still reads a model and generates code, with its libraries relocated. */
class CalciteIT extends ShopTest {
  @Test
  void mountsAKeyspaceFromAModel() throws Exception {
    Class.forName("org.apache.calcite.jdbc.Driver");
    Properties properties = new Properties();
    properties.setProperty("caseSensitive", "false");
    properties.setProperty(
        "model",
        """
        inline:{"version": "1.0", "schemas": [{"name": "shop", "type": "custom",
          "factory": "io.ringsql.adapter.RingSchemaFactory", "operand": {"url": "%s"}}]}
        """
            .formatted(url.replace('\\', '/')));
    try (Connection calcite = DriverManager.getConnection("jdbc:calcite:", properties);
        Statement statement = calcite.createStatement();
        ResultSet row =
            statement.executeQuery(
                "SELECT UPPER(c.city), COUNT(*) FROM shop.customers c"
                    + " JOIN shop.orders o ON o.customer = c.name"
                    + " WHERE c.name = 'ada' AND o.customer = 'ada' GROUP BY c.city")) {
      assertThat(row.next()).isTrue();
      assertThat(row.getString(1)).isEqualTo("OSLO");
      assertThat(row.getInt(2)).isEqualTo(2);
    }
  }
}
