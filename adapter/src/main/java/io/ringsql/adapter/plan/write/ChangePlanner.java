package io.ringsql.adapter.plan.write;

import static io.ringsql.adapter.plan.write.QuerySyntax.and;
import static io.ringsql.adapter.plan.write.QuerySyntax.as;
import static io.ringsql.adapter.plan.write.QuerySyntax.name;
import static io.ringsql.adapter.plan.write.QuerySyntax.names;
import static io.ringsql.adapter.plan.write.QuerySyntax.select;
import static org.apache.calcite.sql.parser.SqlParserPos.ZERO;

import io.ringsql.adapter.analyze.AggregateCalls;
import io.ringsql.adapter.parse.statement.SqlStatement;
import io.ringsql.adapter.parse.statement.Using;
import io.ringsql.adapter.plan.PlannedQuery;
import io.ringsql.adapter.plan.QueryPlanner;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableColumn;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.jspecify.annotations.Nullable;

/** Plans one UPDATE or DELETE. */
final class ChangePlanner {
  private final QueryPlanner queries;
  private final SqlStatement.RowChange change;
  private final Table table;
  private @Nullable SqlNode where;
  private boolean asksCollectionTime;

  ChangePlanner(QueryPlanner queries, SqlStatement.RowChange change, Table table) {
    this.queries = queries;
    this.change = change;
    this.table = table;
    this.where = change.where();
  }

  WritePlan update(List<SqlStatement.Assignment> assignments) {
    RowLayout layout = layoutOf(assignments);
    if (layout.hasStatics() && !layout.isAllStatic()) {
      // A partition with only static cells shows as a row, but has none to update.
      SqlNode first = name(table.clustering().get(0).name());
      where = and(where, SqlStdOperatorTable.IS_NOT_NULL.createCall(ZERO, first));
    }
    if (layout.columns().stream().anyMatch(RowLayout::isCounter)) {
      return counters(assignments, layout);
    }
    CellStamps stamps = new CellStamps(table, /* withExpiry= */ change.using().ttl() == null);
    boolean setsStatics = layout.regularColumns().stream().anyMatch(RowLayout::isStatic);
    List<SqlNode> fields = keyAnd(stamps.fields(setsStatics));
    int firstComputed = fields.size();
    CellSources cells = new CellSources(fields);
    assignments.forEach(each -> cells.add(each.value(), table.column(each.column())));
    List<SqlNode> computed = List.copyOf(fields.subList(firstComputed, fields.size()));
    List<TableColumn> compared = compared(computed);
    boolean conditional = isConditional(compared);
    fields.addAll(names(compared));
    boolean staticsVary = staticsVaryByRow(assignments);
    WritePlan.Found found = found(layout, stamps, fields);
    if (!conditional) {
      return new WritePlan.Update(found, cells, staticsVary, null);
    }
    PlannedQuery oneRow = planOneRow(fields);
    PlannedQuery laterRow = oneRow;
    if (setsStatics && compared.stream().anyMatch(RowLayout::isStatic)) {
      List<SqlNode> laterFields = keyAnd(stamps.fields(false));
      laterFields.addAll(fields.subList(firstComputed, fields.size()));
      laterRow = planLaterRow(laterFields, compared);
    }
    return new WritePlan.Update(
        found, cells, staticsVary, new WritePlan.Recheck(oneRow, laterRow, compared));
  }

  WritePlan delete() {
    RowLayout layout = new RowLayout(table, table.primaryKey());
    List<TableColumn> compared = compared(List.of());
    boolean conditional = isConditional(compared);
    CellStamps stamps = new CellStamps(table, /* withExpiry= */ false);
    List<SqlNode> fields = keyAnd(stamps.fields(true));
    fields.addAll(names(compared));
    WritePlan.Found found = found(layout, stamps, fields);
    if (!conditional) {
      return new WritePlan.Delete(found, layout.hasStatics() ? planOneRow(fields) : null, null);
    }
    PlannedQuery oneRow = planOneRow(fields);
    return new WritePlan.Delete(found, oneRow, new WritePlan.Recheck(oneRow, oneRow, compared));
  }

  private RowLayout layoutOf(List<SqlStatement.Assignment> assignments) {
    List<TableColumn> columns = new ArrayList<>(table.primaryKey());
    for (SqlStatement.Assignment assignment : assignments) {
      TableColumn column = table.column(assignment.column());
      if (column.isKey()) {
        throw SqlState.INVALID_STATEMENT.error(
            "Column '%s' is in the primary key, so UPDATE cannot change it."
                + " Insert the new row and delete the old one",
            column.name());
      }
      if (AggregateCalls.occurIn(assignment.value())) {
        throw SqlState.INVALID_STATEMENT.error(
            "UPDATE changes each row alone, so SET takes an aggregate only in a subquery");
      }
      columns.add(column);
    }
    return new RowLayout(table, columns);
  }

  private WritePlan counters(List<SqlStatement.Assignment> assignments, RowLayout layout) {
    if (!change.using().equals(Using.NOTHING) || change.hasIf() || !compared(List.of()).isEmpty()) {
      throw SqlState.INVALID_STATEMENT.error(
          "An update of counters takes no USING and no IF, and conditions only on the primary key");
    }
    List<SqlNode> computed = new ArrayList<>();
    CellSources amounts = new CellSources(computed);
    assignments.forEach(each -> amounts.add(amount(each), table.column(each.column())));
    PlannedQuery query = computed.isEmpty() ? null : queries.plan(select(computed, null, null));
    return new WritePlan.CounterChange(layout, plan(keyAnd(List.of())), amounts, query);
  }

  /** Returns the columns outside the key that the condition or the values use, static ones last. */
  private List<TableColumn> compared(List<SqlNode> values) {
    RelNode query = queries.analyze(select(keyAnd(values), from(), where)).root().rel;
    if (query instanceof Project project && project.containsOver()) {
      throw SqlState.INVALID_STATEMENT.error(
          "UPDATE changes each row alone, so SET takes a window function only in a subquery");
    }
    asksCollectionTime = StoredValueUse.asksCollectionTime(query, table);
    return StoredValueUse.in(query, table).stream()
        .filter(column -> !column.isKey())
        .sorted(Comparator.comparing(RowLayout::isStatic))
        .toList();
  }

  /** Refuses a conditional write that the stores cannot make. */
  private boolean isConditional(List<TableColumn> compared) {
    if (compared.isEmpty() && !change.hasIf()) {
      return false;
    }
    WritePlanner.refuseTimestamp(change.using());
    if (table.columns().stream().anyMatch(RowLayout::isCounter)) {
      throw SqlState.INVALID_STATEMENT.error(
          "A write to a table of counters takes no IF, and cannot depend on the value of a counter");
    }
    return true;
  }

  private boolean staticsVaryByRow(List<SqlStatement.Assignment> assignments) {
    List<SqlNode> values = new ArrayList<>();
    CellSources cells = new CellSources(values);
    for (SqlStatement.Assignment assignment : assignments) {
      TableColumn column = table.column(assignment.column());
      if (RowLayout.isStatic(column)) {
        cells.add(assignment.value(), column);
      }
    }
    return !values.isEmpty()
        && StoredValueUse.in(queries.analyze(select(values, from(), null)).root().rel, table)
            .stream()
            .anyMatch(c -> !RowLayout.isStatic(c) && !table.partitionKey().contains(c));
  }

  private WritePlan.Found found(RowLayout layout, CellStamps stamps, List<SqlNode> fields) {
    return new WritePlan.Found(
        layout, UsingValues.of(change.using()), stamps, plan(fields), asksCollectionTime);
  }

  private PlannedQuery plan(List<SqlNode> fields) {
    return queries.plan(select(fields, from(), where));
  }

  /** Narrows the condition to a row whose key is given as further arguments, from now on. */
  private PlannedQuery planOneRow(List<SqlNode> fields) {
    for (TableColumn key : table.primaryKey()) {
      SqlNode same =
          SqlStdOperatorTable.IS_NOT_DISTINCT_FROM.createCall(
              ZERO, name(key.name()), queries.addArgument(key));
      where = and(where, same);
    }
    return plan(fields);
  }

  /** Plans over the table with further arguments in place of its compared static columns. */
  private PlannedQuery planLaterRow(List<SqlNode> fields, List<TableColumn> compared) {
    List<SqlNode> columns = new ArrayList<>();
    for (TableColumn column : table.columns()) {
      boolean given = RowLayout.isStatic(column) && compared.contains(column);
      columns.add(given ? as(queries.addArgument(column), column.name()) : name(column.name()));
    }
    String alias = Objects.requireNonNullElse(change.alias(), table.name());
    try {
      return queries.plan(select(fields, as(select(columns, name(table), null), alias), where));
    } catch (RingSqlException e) {
      if (!e.state().code().startsWith("42")) {
        throw e;
      }
      throw SqlState.UNSUPPORTED.error(
          e,
          "An UPDATE that both uses and sets static columns cannot ask for their WRITETIME or TTL,"
              + " or name a column with its keyspace");
    }
  }

  private SqlNode from() {
    String alias = change.alias();
    return alias == null ? name(table) : as(name(table), alias);
  }

  private List<SqlNode> keyAnd(List<SqlNode> others) {
    List<SqlNode> fields = names(table.primaryKey());
    fields.addAll(others);
    return fields;
  }

  /** Returns what {@code assignment} adds to its counter. */
  private static SqlNode amount(SqlStatement.Assignment assignment) {
    if (assignment.value() instanceof SqlCall sum && sum.operandCount() == 2) {
      boolean adds = sum.getKind() == SqlKind.PLUS;
      if (adds && isColumn(sum.operand(1), assignment.column())) {
        return sum.operand(0);
      } else if (adds && isColumn(sum.operand(0), assignment.column())) {
        return sum.operand(1);
      } else if (sum.getKind() == SqlKind.MINUS && isColumn(sum.operand(0), assignment.column())) {
        return SqlStdOperatorTable.UNARY_MINUS.createCall(
            sum.getParserPosition(), sum.<SqlNode>operand(1));
      }
    }
    throw SqlState.INVALID_STATEMENT.error(
        "A counter can only be added to, as in SET %1$s = %1$s + 1", assignment.column());
  }

  private static boolean isColumn(SqlNode node, String column) {
    return node instanceof SqlIdentifier name && name.names.reverse().get(0).equals(column);
  }
}
