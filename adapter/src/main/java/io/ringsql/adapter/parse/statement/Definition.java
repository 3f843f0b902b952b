package io.ringsql.adapter.parse.statement;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A DDL statement as written. An option's value is text, or a map of text to text. */
public sealed interface Definition extends SqlStatement {
  record CreateKeyspace(String name, Map<String, Object> options, boolean ifNotExists)
      implements Definition {}

  record AlterKeyspace(String name, Map<String, Object> options, boolean ifExists)
      implements Definition {}

  record DropKeyspace(String name, boolean ifExists) implements Definition {}

  record CreateTable(
      TableName table,
      List<ColumnSyntax> columns,
      List<PrimaryKey> keys,
      List<Ordering> order,
      Map<String, Object> options,
      boolean ifNotExists)
      implements Definition {}

  record DropTable(TableName table, boolean ifExists) implements Definition {}

  record Truncate(TableName table) implements Definition {}

  record AddColumns(TableName table, List<ColumnSyntax> columns, boolean ifNotExists)
      implements Definition {}

  record DropColumns(TableName table, List<String> columns, boolean ifExists)
      implements Definition {}

  /** {@code kind} is the class that CQL names after {@code USING}. */
  record CreateIndex(
      @Nullable String name,
      TableName table,
      List<String> columns,
      @Nullable String kind,
      Map<String, String> options,
      boolean ifNotExists)
      implements Definition {}

  /** An index is named within its keyspace, as a table is. */
  record DropIndex(TableName index, boolean ifExists) implements Definition {}

  record ColumnSyntax(String name, TypeSyntax type, boolean isStatic, boolean notNull) {}

  record PrimaryKey(List<String> partitionKey, List<String> clustering) {}

  record Ordering(String column, boolean descending) {}
}
