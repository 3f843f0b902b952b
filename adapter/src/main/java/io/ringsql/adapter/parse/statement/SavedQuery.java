package io.ringsql.adapter.parse.statement;

import java.time.Duration;
import java.util.List;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** A statement that saves a query under a name. */
public sealed interface SavedQuery extends SqlStatement {
  TableName name();

  /** Returns new names for the query's first columns. */
  List<String> columns();

  /** {@code CREATE VIEW}. */
  record AsView(TableName name, List<String> columns, RuleSyntax query, boolean orReplace)
      implements SavedQuery {}

  /** {@code CREATE MATERIALIZED VIEW}, unless it has CQL's form. */
  record AsSummary(
      TableName name,
      List<String> columns,
      Definition.@Nullable PrimaryKey key,
      @Nullable Duration refreshEvery,
      @Nullable Duration gracePeriod,
      RuleSyntax query,
      boolean withData,
      boolean ifNotExists)
      implements SavedQuery {}

  /** {@code CREATE TABLE ... AS}. */
  record AsTable(
      TableName name,
      List<String> columns,
      Definition.@Nullable PrimaryKey key,
      SqlNode query,
      boolean withData,
      boolean ifNotExists)
      implements SavedQuery {}
}
