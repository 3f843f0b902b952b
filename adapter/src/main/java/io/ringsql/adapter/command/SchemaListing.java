package io.ringsql.adapter.command;

import io.ringsql.adapter.builtin.BuiltIns;
import io.ringsql.adapter.plan.Invocation;
import io.ringsql.adapter.result.Result;
import io.ringsql.adapter.result.ResultColumn;
import io.ringsql.adapter.result.Signature;
import io.ringsql.adapter.statement.TableName;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.schema.Column;
import io.ringsql.storage.schema.Schema;
import io.ringsql.storage.schema.Table;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** SHOW and DESCRIBE, which list part of the store's newest schema. */
public final class SchemaListing implements Command {
  private final List<ResultColumn> columns;
  private final BiFunction<Schema, @Nullable String, Stream<List<String>>> rows;

  private SchemaListing(
      List<ResultColumn> columns, BiFunction<Schema, @Nullable String, Stream<List<String>>> rows) {
    this.columns = columns;
    this.rows = rows;
  }

  public static Command keyspaces() {
    return new SchemaListing(
        TextRows.columns("keyspace_name"),
        (schema, current) -> schema.keyspaces().keySet().stream().map(List::of));
  }

  public static Command tables(@Nullable String keyspace) {
    return new SchemaListing(
        TextRows.columns("table_name"),
        (schema, current) -> {
          String name = keyspace != null ? keyspace : current;
          if (name == null) {
            throw SqlState.NO_SUCH_KEYSPACE.error(
                "No keyspace is in use. Write SHOW TABLES IN keyspace, or run USE first");
          }
          return schema.keyspace(name).tables().keySet().stream().map(List::of);
        });
  }

  public static Command columns(TableName name) {
    return new SchemaListing(
        TextRows.columns("column_name", "type", "key"),
        (schema, current) -> {
          Table table = name.resolve(schema, current);
          return table.columns().stream()
              .map(column -> List.of(column.name(), column.type().cqlName(), key(table, column)));
        });
  }

  private static String key(Table table, Column column) {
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

  @Override
  public Signature signature() {
    return new Signature(List.of(), columns);
  }

  @Override
  public boolean mayScan() {
    return false;
  }

  @Override
  public Result execute(Invocation invocation) {
    Schema schema =
        BuiltIns.over(invocation.store().refreshSchema(invocation.settings().timeout()));
    Stream<List<String>> all = rows.apply(schema, invocation.keyspace());
    return TextRows.result(columns, all.limit(invocation.maxRows()), invocation);
  }
}
