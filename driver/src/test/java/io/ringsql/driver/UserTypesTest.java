package io.ringsql.driver;

import static io.ringsql.driver.EmbeddedTest.rows;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.adapter.session.settings.ConnectionUrl;
import io.ringsql.driver.link.ConnectionLink;
import io.ringsql.storage.schema.Keyspace;
import io.ringsql.storage.schema.Replication;
import io.ringsql.storage.schema.Schema;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.type.ScalarType;
import io.ringsql.storage.type.SequenceType;
import io.ringsql.storage.type.StructType;
import java.lang.reflect.Proxy;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.Test;

/** Only Cassandra has user types, but their description needs no more than a schema. */
class UserTypesTest {
  @Test
  void theTypesThatColumnsUseAreListedWithTheirFields() throws SQLException {
    StructType point =
        new StructType(
            "point", List.of("y", "x"), List.of(ScalarType.DOUBLE, ScalarType.INT), true);
    StructType address =
        new StructType("address", List.of("city", "place"), List.of(ScalarType.TEXT, point), true);
    DatabaseMetaData metadata =
        describing(
            Table.builder("shop", "people")
                .column("id", ScalarType.INT)
                .column("home", address)
                .column("earlier", new SequenceType.ListOf(address, false))
                .column("pair", StructType.tuple(List.of(ScalarType.INT)))
                .partitionKey("id")
                .build());

    assertThat(rows(metadata.getUDTs(null, "shop", "%", null)))
        .containsExactly(
            "null|shop|address|java.sql.Struct|2002|null|null",
            "null|shop|point|java.sql.Struct|2002|null|null");
    assertThat(rows(metadata.getUDTs(null, null, "%", new int[] {Types.DISTINCT}))).isEmpty();
    assertThat(
            rows(
                metadata.getAttributes(null, null, "%", null),
                "TYPE_NAME",
                "ORDINAL_POSITION",
                "ATTR_NAME",
                "ATTR_TYPE_NAME"))
        .containsExactly(
            "address|1|city|TEXT", "address|2|place|point", "point|1|y|DOUBLE", "point|2|x|INT");
  }

  private static DatabaseMetaData describing(Table table) throws SQLException {
    Keyspace keyspace =
        new Keyspace(table.keyspace(), new Replication.Simple(1), Map.of(table.name(), table));
    Schema schema = new Schema(1, Map.of(keyspace.name(), keyspace));
    ConnectionLink link =
        (ConnectionLink)
            Proxy.newProxyInstance(
                ConnectionLink.class.getClassLoader(),
                new Class<?>[] {ConnectionLink.class},
                (proxy, method, arguments) -> method.getName().equals("schema") ? schema : null);
    ConnectionUrl url = ConnectionUrl.parse("jdbc:ringsql:embedded:unopened", new Properties());
    return new RingConnection(url, link).getMetaData();
  }
}
