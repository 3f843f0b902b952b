package io.ringsql.adapter.write;

import static org.apache.calcite.sql.parser.SqlParserPos.ZERO;

import io.ringsql.adapter.builtin.BuiltIns;
import io.ringsql.adapter.command.Command;
import io.ringsql.adapter.dialect.AggregateCalls;
import io.ringsql.adapter.dialect.Analysis;
import io.ringsql.adapter.expression.CellFunction;
import io.ringsql.adapter.plan.QueryPlan;
import io.ringsql.adapter.plan.QueryPlanner;
import io.ringsql.adapter.statement.SqlStatement;
import io.ringsql.adapter.statement.TableName;
import io.ringsql.adapter.statement.Using;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.schema.Column;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.type.ForeignType;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.jspecify.annotations.Nullable;

/** Plans INSERT, UPDATE and DELETE. Whatever they read or compute is planned as a query. */
public final class WritePlanner {
  private final QueryPlanner queries;

  public WritePlanner(QueryPlanner queries) {
    this.queries = queries;
  }

  /** Returns the arguments that go straight to a column, so that any type fits the same plan. */
  public static BitSet untypedArguments(SqlStatement statement) {
    Stream<SqlNode> values = Stream.empty();
    if (statement instanceof SqlStatement.Insert insert) {
      values = rowsOf(insert.source()).stream().flatMap(List::stream);
    } else if (statement instanceof SqlStatement.Update update) {
      values = update.assignments().stream().map(SqlStatement.Assignment::value);
    }
    BitSet untyped = new BitSet();
    values
        .filter(SqlDynamicParam.class::isInstance)
        .forEach(argument -> untyped.set(((SqlDynamicParam) argument).getIndex()));
    return untyped;
  }

  public Command insert(SqlStatement.Insert insert) {
    if (!insert.ifNotExists()) {
      return plainInsert(insert);
    }
    refuseTimestamp(insert.using());
    return new ConditionalInsert(plainInsert(insert));
  }

  private Insertion plainInsert(SqlStatement.Insert insert) {
    Table table = queries.resolve(insert.table());
    checkInsertable(table);
    List<Column> columns =
        insert.columns().isEmpty()
            ? table.columns()
            : insert.columns().stream().map(table::column).toList();

    RowLayout layout = new RowLayout(table, columns);
    List<List<SqlNode>> rows = rowsOf(insert.source());
    if (rows.isEmpty()) {
      QueryPlan query = queries.plan(insert.source());
      checkWidth(query.signature().columns().size(), columns);
      return new InsertQuery(layout, insert.using(), query);
    }
    List<SqlNode> computed = new ArrayList<>();
    Cells cells = new Cells(computed);
    for (List<SqlNode> row : rows) {
      checkWidth(row.size(), columns);
      for (int i = 0; i < row.size(); i++) {
        cells.add(row.get(i), columns.get(i));
      }
    }
    QueryPlan query = computed.isEmpty() ? null : queries.plan(select(computed, null, null));
    return new InsertValues(layout, insert.using(), cells, query);
  }

  public Command update(SqlStatement.Update update) {
    Table table = writable(update.table());
    List<Column> columns = new ArrayList<>(table.primaryKey());
    List<SqlNode> selectList = keyColumns(table);
    for (SqlStatement.Assignment assignment : update.assignments()) {
      Column column = table.column(assignment.column());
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
      selectList.add(CellFunction.TTL.createCall(ZERO, name(column.name())));
      selectList.add(CellFunction.WRITETIME.createCall(ZERO, name(column.name())));
    }
    RowLayout layout = new RowLayout(table, columns);
    if (columns.stream().anyMatch(WritePlanner::isCounter)) {
      return counters(update, layout);
    }
    int firstComputed = selectList.size();
    Cells cells = new Cells(selectList);
    update.assignments().forEach(each -> cells.add(each.value(), table.column(each.column())));
    UpdateRows plain =
        new UpdateRows(
            layout, update.using(), cells, queries.plan(analyze(update, layout, selectList)));
    List<SqlNode> inputs = keyColumns(table);
    inputs.addAll(selectList.subList(firstComputed, selectList.size()));
    RelNode assigned = analyze(update, layout, inputs).root().rel;
    if (assigned instanceof Project values && values.containsOver()) {
      throw SqlState.INVALID_STATEMENT.error(
          "UPDATE changes each row alone, so SET takes a window function only in a subquery");
    }
    List<Column> compared = StoredValueUse.in(assigned, table);
    return compared.isEmpty() ? plain : conditional(update, plain, selectList, compared);
  }

  public Command delete(SqlStatement.Delete delete) {
    if (delete.using().ttl() != null) {
      throw SqlState.INVALID_STATEMENT.error("DELETE takes USING TIMESTAMP, but no TTL");
    }
    Table table = writable(delete.table());
    RowLayout layout = new RowLayout(table, table.primaryKey());
    Analysis analysis = analyze(delete, layout, keyColumns(table));
    DeleteRows plain = new DeleteRows(layout, delete.using(), queries.plan(analysis));
    List<Column> compared = StoredValueUse.in(analysis.root().rel, table);
    return compared.isEmpty() ? plain : conditional(delete, plain, keyColumns(table), compared);
  }

  /** Makes a compare-and-set of a write whose query has {@code selectList}. */
  private <C extends WriteCommand & RowEdit> Command conditional(
      SqlStatement.RowChange change, C plain, List<SqlNode> selectList, List<Column> compared) {
    refuseTimestamp(change.using());
    RowLayout layout = plain.layout;
    Table table = layout.table();
    if (compared.stream().anyMatch(WritePlanner::isCounter)) {
      throw SqlState.INVALID_STATEMENT.error("A write cannot depend on the value of a counter");
    }
    List<Column> stamped =
        Stream.concat(compared.stream(), layout.regularColumns().stream()).distinct().toList();
    List<SqlNode> fields = new ArrayList<>(selectList);
    stamped.forEach(
        column -> fields.add(CellFunction.WRITETIME.createCall(ZERO, name(column.name()))));
    compared.forEach(column -> fields.add(name(column.name())));
    QueryPlan allRows = queries.plan(analyze(change, layout, fields));
    SqlNode where = change.where();
    for (Column key : table.primaryKey()) {
      SqlNode same =
          SqlStdOperatorTable.IS_NOT_DISTINCT_FROM.createCall(
              ZERO, name(key.name()), queries.addArgument(key));
      where = where == null ? same : SqlStdOperatorTable.AND.createCall(ZERO, same, where);
    }
    QueryPlan oneRow = queries.plan(analyze(change, layout, fields, where));
    return new ConditionalChange(
        change instanceof SqlStatement.Update
            ? "Conditionally update"
            : "Conditionally delete from",
        layout,
        new ConditionalChange.Reads(allRows, oneRow, stamped.size(), compared),
        plain,
        plain.signature());
  }

  private static void refuseTimestamp(Using using) {
    if (using.timestamp() != null) {
      throw SqlState.INVALID_STATEMENT.error(
          "A write with IF NOT EXISTS, or that depends on stored values, cannot have USING TIMESTAMP: the store picks a time after what it read");
    }
  }

  private Command counters(SqlStatement.Update update, RowLayout layout) {
    Table table = layout.table();
    Analysis keys = analyze(update, layout, keyColumns(table));
    if (!update.using().equals(Using.NOTHING)
        || !StoredValueUse.in(keys.root().rel, table).isEmpty()) {
      throw SqlState.INVALID_STATEMENT.error(
          "An update of counters takes no USING, and conditions only on the primary key");
    }
    List<SqlNode> computed = new ArrayList<>();
    Cells amounts = new Cells(computed);
    update
        .assignments()
        .forEach(each -> amounts.add(CounterUpdate.amount(each), table.column(each.column())));
    QueryPlan query = computed.isEmpty() ? null : queries.plan(select(computed, null, null));
    return new CounterUpdate(layout, queries.plan(keys), amounts, query);
  }

  static boolean isCounter(Column column) {
    return column.type().equals(ForeignType.COUNTER);
  }

  private Table writable(TableName name) {
    Table table = queries.resolve(name);
    checkWritable(table);
    return table;
  }

  private static void checkWritable(Table table) {
    BuiltIns.checkWritable(table);
    if (table.kind() == Table.Kind.VIEW) {
      throw SqlState.INVALID_STATEMENT.error(
          "%s is a materialized view, so it is read-only. Write to its base table",
          table.qualifiedName());
    }
  }

  static void checkInsertable(Table table) {
    checkWritable(table);
    if (table.columns().stream().anyMatch(WritePlanner::isCounter)) {
      throw SqlState.INVALID_STATEMENT.error(
          "%s holds counters, so it takes UPDATE ... SET n = n + 1, and no INSERT",
          table.qualifiedName());
    }
  }

  private Analysis analyze(
      SqlStatement.RowChange change, RowLayout layout, List<SqlNode> selectList) {
    return analyze(change, layout, selectList, change.where());
  }

  private Analysis analyze(
      SqlStatement.RowChange change,
      RowLayout layout,
      List<SqlNode> selectList,
      @Nullable SqlNode condition) {
    Table table = layout.table();
    SqlNode from = new SqlIdentifier(List.of(table.keyspace(), table.name()), ZERO);
    String alias = change.alias();
    if (alias != null) {
      from = SqlStdOperatorTable.AS.createCall(ZERO, from, name(alias));
    }
    SqlNode where = condition;
    if (change instanceof SqlStatement.Update && layout.hasStatics() && !layout.isAllStatic()) {
      // A partition with only static cells shows as a row, but has none to update.
      SqlNode isRow =
          SqlStdOperatorTable.IS_NOT_NULL.createCall(ZERO, name(table.clustering().get(0).name()));
      where = where == null ? isRow : SqlStdOperatorTable.AND.createCall(ZERO, where, isRow);
    }
    return queries.analyze(select(selectList, from, where));
  }

  /** Returns the rows of a VALUES list, or none for any other query. */
  private static List<List<SqlNode>> rowsOf(SqlNode source) {
    return source.getKind() == SqlKind.VALUES
        ? ((SqlCall) source)
            .getOperandList().stream().map(r -> ((SqlCall) r).getOperandList()).toList()
        : List.of();
  }

  private static void checkWidth(int values, List<Column> columns) {
    if (values != columns.size()) {
      throw SqlState.INVALID_STATEMENT.error(
          "INSERT gives %d values for the %d columns %s",
          values, columns.size(), columns.stream().map(Column::name).toList());
    }
  }

  private static List<SqlNode> keyColumns(Table table) {
    return new ArrayList<>(table.primaryKey().stream().map(key -> name(key.name())).toList());
  }

  private static SqlNode name(String name) {
    return new SqlIdentifier(name, ZERO.withQuoting(true));
  }

  private static SqlNode select(
      List<SqlNode> list, @Nullable SqlNode from, @Nullable SqlNode where) {
    SqlNodeList fields = new SqlNodeList(list, ZERO);
    return new SqlSelect(
        ZERO, null, fields, from, where, null, null, null, null, null, null, null, null);
  }
}
