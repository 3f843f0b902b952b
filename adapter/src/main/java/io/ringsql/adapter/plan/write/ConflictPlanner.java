package io.ringsql.adapter.plan.write;

import static io.ringsql.adapter.plan.write.QuerySyntax.as;
import static io.ringsql.adapter.plan.write.QuerySyntax.givenRow;
import static io.ringsql.adapter.plan.write.QuerySyntax.join;
import static io.ringsql.adapter.plan.write.QuerySyntax.name;
import static io.ringsql.adapter.plan.write.QuerySyntax.select;
import static org.apache.calcite.sql.parser.SqlParserPos.ZERO;

import io.ringsql.adapter.parse.statement.OnConflict;
import io.ringsql.adapter.parse.statement.SqlStatement;
import io.ringsql.adapter.plan.PlannedQuery;
import io.ringsql.adapter.plan.QueryPlanner;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableColumn;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** Plans the ON CONFLICT of an INSERT. */
record ConflictPlanner(
    QueryPlanner queries, SqlStatement.Insert insert, OnConflict conflict, Table table) {
  /** The name of the row that the INSERT proposes. */
  static final String EXCLUDED = "excluded";

  WritePlan.ExistingRow plan(WritePlan.@Nullable Returning returning) {
    checkTarget();
    return conflict.assignments().isEmpty()
        ? new WritePlan.ExistingRow.Keep()
        : queries.apart(() -> merge(returning));
  }

  /** Each UNIQUE constraint holds the primary key, but only one that is no more decides alike. */
  private void checkTarget() {
    List<String> key = table.primaryKey().stream().map(TableColumn::name).toList();
    String constraint = conflict.constraint();
    List<String> columns = conflict.columns();
    if (table.hasHiddenKey()
        && (constraint != null || !columns.isEmpty() || !conflict.assignments().isEmpty())) {
      throw SqlState.NO_SUCH_KEY.error(
          "%s has no primary key, so its rows cannot conflict. Leave out ON CONFLICT",
          table.qualifiedName());
    }
    if (constraint != null) {
      columns =
          constraint.equals(table.primaryKeyName())
              ? key
              : table.options().keyNames().unique().get(constraint);
      if (columns == null) {
        throw SqlState.NO_SUCH_OBJECT.error(
            "Constraint \"%s\" for table \"%s\" does not exist. Its primary key is \"%s\"",
            constraint, table.name(), table.primaryKeyName());
      }
    }
    if (columns.isEmpty() && !conflict.assignments().isEmpty()) {
      throw SqlState.SYNTAX_ERROR.error(
          "ON CONFLICT DO UPDATE needs the key that can conflict. Write ON CONFLICT (%s)",
          String.join(", ", key));
    }
    Set<TableColumn> named = Set.copyOf(columns.stream().map(table::column).toList());
    if (!named.isEmpty() && !named.equals(Set.copyOf(table.primaryKey()))) {
      throw SqlState.NO_SUCH_KEY.error(
          "There is no unique constraint matching the ON CONFLICT specification. The primary key of %s is (%s)",
          table.qualifiedName(), String.join(", ", key));
    }
  }

  private WritePlan.ExistingRow merge(WritePlan.@Nullable Returning returning) {
    String alias = Objects.requireNonNullElse(insert.alias(), table.name());
    SetClause set = SetClauseReader.read(queries, insert, conflict, table);
    SqlNode where =
        conflict.where() == null ? null : QuerySyntax.withoutKeyspace(conflict.where(), table);
    RowIntegrity.checkUsing(table, set, insert.using());
    boolean keepsRow = queries.writesStrictly();
    CellStamps stamps =
        new CellStamps(table, keepsRow || (insert.using().ttl() == null && set.keepsExpiry()));

    List<SqlNode> fields = new ArrayList<>();
    table.primaryKey().forEach(column -> fields.add(name(alias, column)));
    stamps.selectors().forEach(stamp -> fields.add(SqlLiteral.createNull(ZERO)));
    CellSources cells = set.sources(fields);
    SqlNode tables = join(as(name(table), alias), as(name(table), EXCLUDED));
    RelNode overTables = queries.analyze(select(fields, tables, where)).root().rel;
    if (overTables instanceof Project project && project.containsOver()) {
      throw SqlState.INVALID_STATEMENT.error(
          "DO UPDATE changes each row alone, so SET takes a window function only in a subquery");
    }
    List<TableColumn> compared =
        Stream.concat(
                StoredValueUse.in(overTables, table.visibleColumns()).stream(),
                ReturningPlanner.storedColumns(returning, set).stream())
            .filter(column -> !column.isKey())
            .distinct()
            .toList();
    compared.forEach(column -> fields.add(name(alias, column)));

    List<TableColumn> given =
        Stream.concat(table.primaryKey().stream(), compared.stream()).toList();
    SqlNode rows =
        join(givenRow(queries, given, alias), givenRow(queries, table.columns(), EXCLUDED));
    PlannedQuery query =
        QuerySyntax.planOverValues(
            queries,
            select(fields, rows, where),
            "ON CONFLICT takes no WRITETIME or TTL of the row. Use those in an UPDATE");
    WritePlan.Found found =
        new WritePlan.Found(
            set.layout(),
            UsingValues.of(insert.using()),
            stamps,
            query,
            false,
            false,
            compared,
            returning);

    List<Integer> arguments =
        new ArrayList<>(where == null ? List.of() : QuerySyntax.argumentsIn(where));
    set.operands().forEach(operand -> arguments.addAll(QuerySyntax.argumentsIn(operand.value())));
    return new WritePlan.ExistingRow.Merge(
        new WritePlan.Update(found, set, cells, false, keepsRow, null), arguments);
  }
}
