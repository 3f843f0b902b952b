package io.ringsql.testing.clients;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import schemacrawler.schema.Catalog;
import schemacrawler.schema.Column;
import schemacrawler.schema.NamedObject;
import schemacrawler.schema.Schema;
import schemacrawler.schema.Table;

class SchemaCrawlerIT extends ShopTest {

  @Test
  void crawlsInTheGreatestDetail() throws Exception {
    Catalog catalog = Crawl.of(url);
    Schema schema = catalog.lookupSchema("public").orElseThrow();

    assertThat(catalog.getDatabaseInfo().getProductName()).isEqualTo("RingSQL");
    assertThat(catalog.getJdbcDriverInfo().getDriverProperties())
        .anyMatch(property -> property.getName().equals("fullScan"));
    assertThat(catalog.getTables(schema))
        .extracting(NamedObject::getName)
        .containsExactly("customers", "orders");

    Table orders = catalog.<Table>lookupTable(schema, "orders").orElseThrow();
    assertThat(orders.getColumns())
        .extracting(column -> column.getName() + " " + column.getColumnDataType().getName())
        .containsExactly(
            "customer VARCHAR", "id INT", "total DECIMAL", "placed DATE", "tags LIST<TEXT>");
    assertThat(orders.getColumns())
        .extracting(Column::isNullable)
        .containsExactly(false, false, true, true, true);
    assertThat(orders.getColumns().get(0).getRemarks()).containsIgnoringCase("partition key");
    assertThat(orders.getPrimaryKey().getConstrainedColumns())
        .extracting(NamedObject::getName)
        .containsExactly("customer", "id");

    Table customers = catalog.<Table>lookupTable(schema, "customers").orElseThrow();
    assertThat(customers.lookupIndex("by_city").orElseThrow().getColumns())
        .extracting(NamedObject::getName)
        .containsExactly("city");
  }
}
