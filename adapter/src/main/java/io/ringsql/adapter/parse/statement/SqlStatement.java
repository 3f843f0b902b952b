package io.ringsql.adapter.parse.statement;

import io.ringsql.adapter.session.settings.Property;
import java.util.List;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** One parsed statement. */
public sealed interface SqlStatement
    permits SqlStatement.Query,
        Modification,
        BatchSyntax,
        SqlStatement.Explain,
        AdviceSyntax,
        SqlStatement.SetProperty,
        SqlStatement.ResetProperties,
        SqlStatement.ShowProperty,
        SqlStatement.ShowAll,
        SqlStatement.SetParameter,
        SqlStatement.SetLocal,
        SqlStatement.ResetAll,
        SqlStatement.ShowParameter,
        SqlStatement.ShowIsolation,
        LockingSelect,
        TransactionSyntax,
        SqlStatement.ShowKeyspaces,
        SqlStatement.ShowTables,
        SqlStatement.ShowCreate,
        SqlStatement.Describe,
        SqlStatement.Refresh,
        Description,
        SavedQuery,
        SequenceDefinition,
        Definition {

  record Query(SqlNode query) implements SqlStatement {}

  /** An INSERT, UPDATE or DELETE. */
  sealed interface Write {
    TableName table();

    @Nullable String alias();

    Using using();
  }

  /** An INSERT. Without a column list, {@code columns} is empty. */
  record Insert(
      TableName table,
      @Nullable String alias,
      List<String> columns,
      Overriding overriding,
      SqlNode source,
      boolean ifNotExists,
      @Nullable OnConflict onConflict,
      Using using)
      implements Write {
    public Insert withSource(List<String> newColumns, SqlNode newSource) {
      return new Insert(
          table, alias, newColumns, overriding, newSource, ifNotExists, onConflict, using);
    }
  }

  /** A write to the rows that a condition picks. */
  sealed interface RowChange extends Write {
    /** Returns the other tables of {@code UPDATE ... FROM} or {@code DELETE ... USING}. */
    @Nullable SqlNode from();

    @Nullable SqlNode where();

    @Nullable IfClause ifClause();
  }

  record Update(
      TableName table,
      @Nullable String alias,
      List<Assignment> assignments,
      @Nullable SqlNode from,
      @Nullable SqlNode where,
      @Nullable IfClause ifClause,
      Using using)
      implements RowChange {}

  /** A DELETE. Without {@code targets}, it deletes whole rows. */
  record Delete(
      TableName table,
      @Nullable String alias,
      List<WriteTarget> targets,
      @Nullable SqlNode from,
      @Nullable SqlNode where,
      @Nullable IfClause ifClause,
      Using using)
      implements RowChange {}

  record Explain(SqlStatement statement, boolean analyze) implements SqlStatement {}

  /** SET, or USE. The value is written as in a URL. */
  record SetProperty(Property property, String value) implements SqlStatement {}

  record ResetProperties(List<Property> properties) implements SqlStatement {}

  record ShowProperty(Property property) implements SqlStatement {}

  record ShowAll() implements SqlStatement {}

  /** SET of what PostgreSQL calls a parameter, or with no value, RESET. */
  record SetParameter(String name, @Nullable String value) implements SqlStatement {}

  /** A SET that lasts until the transaction ends. */
  record SetLocal(SqlStatement change) implements SqlStatement {}

  /** RESET ALL, of both properties and PostgreSQL's parameters. */
  record ResetAll() implements SqlStatement {}

  record ShowParameter(String name) implements SqlStatement {}

  record ShowIsolation() implements SqlStatement {}

  record ShowKeyspaces() implements SqlStatement {}

  record ShowTables(@Nullable String keyspace) implements SqlStatement {}

  record ShowCreate(TableName table) implements SqlStatement {}

  record Describe(TableName table) implements SqlStatement {}

  /** {@code REFRESH MATERIALIZED VIEW}. */
  record Refresh(TableName summary, @Nullable SqlNode where, boolean withData)
      implements SqlStatement {}
}
