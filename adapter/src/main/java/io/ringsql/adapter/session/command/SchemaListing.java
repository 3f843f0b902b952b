package io.ringsql.adapter.session.command;

import io.ringsql.adapter.analyze.builtin.BuiltIns;
import io.ringsql.adapter.analyze.ddl.SchemaText;
import io.ringsql.adapter.analyze.ddl.TypeSizes;
import io.ringsql.adapter.analyze.rights.VisibleSchema;
import io.ringsql.adapter.execute.query.Command;
import io.ringsql.adapter.parse.statement.TableName;
import io.ringsql.adapter.plan.physical.ResultColumn;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.schema.Schema;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableColumn;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** SHOW and DESCRIBE, which list part of the store's newest schema. */
public final class SchemaListing {
  private SchemaListing() {}

  public static Command keyspaces() {
    return listing(
        TextResult.columns("keyspace_name"),
        (schema, current) -> schema.keyspaces().keySet().stream().map(List::of));
  }

  public static Command tables(@Nullable String keyspace) {
    return listing(
        TextResult.columns("table_name"),
        (schema, current) -> {
          String name = keyspace != null ? keyspace : current;
          if (name == null) {
            throw SqlState.NO_SUCH_KEYSPACE.error(
                "No keyspace is in use. Write SHOW TABLES IN keyspace, or run USE first");
          }
          return schema.keyspace(name).relations().stream().map(table -> List.of(table.name()));
        });
  }

  public static Command columns(TableName name) {
    return listing(
        TextResult.columns("column_name", "type", "key"),
        (schema, current) -> {
          Table table = schema.relation(name.keyspaceOr(current), name.name());
          return table.columns().stream()
              .filter(column -> !column.rules().hiddenKey())
              .map(
                  column ->
                      List.of(
                          column.name(),
                          TypeSizes.declaredType(column)
                              + new SchemaText(schema.keyspace(table.keyspace())).identity(column)
                              + SchemaText.rules(column),
                          key(table, column)));
        });
  }

  static Command listing(
      List<ResultColumn> columns, BiFunction<Schema, @Nullable String, Stream<List<String>>> rows) {
    return new Listing(
        columns,
        invocation -> {
          Schema newest = invocation.store().refreshSchema(invocation.settings().timeout());
          return rows.apply(
              BuiltIns.over(
                  VisibleSchema.forListing(newest, invocation.settings().rights()),
                  invocation.settings().protocol()),
              invocation.keyspace());
        });
  }

  private static String key(Table table, TableColumn column) {
    return switch (column.role()) {
      case PARTITION_KEY -> "partition key " + (table.partitionKey().indexOf(column) + 1);
      case CLUSTERING ->
          "clustering "
              + (table.clustering().indexOf(column) + 1)
              + (column.descending() ? " DESC" : " ASC");
      case STATIC -> "static";
      case REGULAR -> "";
    };
  }
}
