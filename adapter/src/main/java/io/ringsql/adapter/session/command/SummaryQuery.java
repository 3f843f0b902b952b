package io.ringsql.adapter.session.command;

import io.ringsql.adapter.analyze.algebra.Dependence;
import io.ringsql.adapter.analyze.algebra.TableRead;
import io.ringsql.adapter.analyze.algebra.Trees;
import io.ringsql.adapter.execute.Cursor;
import io.ringsql.adapter.execute.query.Invocation;
import io.ringsql.adapter.execute.query.QueryPlan;
import io.ringsql.adapter.execute.query.QueryRun;
import io.ringsql.adapter.execute.write.insert.BulkInsert;
import io.ringsql.adapter.parse.StatementParser;
import io.ringsql.adapter.plan.access.AccessKind;
import io.ringsql.adapter.plan.read.BoundRead;
import io.ringsql.adapter.plan.read.MaskCheck;
import io.ringsql.adapter.plan.write.RowLayout;
import io.ringsql.adapter.session.settings.Property;
import io.ringsql.adapter.session.settings.Settings;
import io.ringsql.adapter.type.ValueType;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.read.Page;
import io.ringsql.storage.read.Pages;
import io.ringsql.storage.read.ReadRequest;
import io.ringsql.storage.read.Source;
import io.ringsql.storage.schema.SavedView;
import io.ringsql.storage.schema.SavedViewChange;
import io.ringsql.storage.schema.Schema;
import io.ringsql.storage.schema.Summary;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableColumn;
import io.ringsql.storage.type.Identifiers;
import java.sql.JDBCType;
import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.jspecify.annotations.Nullable;

/** The queries that give a summary's next rows, planned on one schema. */
final class SummaryQuery {
  private final Summary summary;
  private final Schema schema;
  private final Invocation invocation;
  private final QueryPlan fresh;

  /** Reads the rows that a partial refresh keeps. */
  private final @Nullable QueryPlan kept;

  SummaryQuery(Summary summary, Schema schema, Invocation caller) {
    this(summary, schema, null, caller);
  }

  /** {@code where} picks the partitions to compute again, or is null for all. */
  SummaryQuery(Summary summary, Schema schema, @Nullable SqlNode where, Invocation caller) {
    this.summary = summary;
    this.schema = schema;
    SavedView query = summary.definition();
    String viewName = query.name() + " (its query)";
    Settings settings = caller.settings().with(Property.TIME_ZONE, summary.zone().getId());
    this.invocation =
        caller
            .atLeastQuorum()
            .under(
                settings.with(settings.rights().plusRead(query.keyspace(), viewName)),
                caller.fullScanHint() || summary.mayScan());
    if (where == null) {
      this.kept = null;
    } else {
      checkPicksPartitions(where);
      SqlNode others = SqlStdOperatorTable.IS_NOT_TRUE.createCall(where.getParserPosition(), where);
      this.kept = plan(schema, select(summary.name(), others));
    }
    // As a view, the query sees only the columns that it was defined with, and keys pass through
    // it.
    SavedView view =
        new SavedView(query.keyspace(), viewName, query.query(), query.columns(), query.sources());
    this.fresh =
        plan(new SavedViewChange.Create(view, false).applyTo(schema), select(view.name(), where));
    checkTypes();
  }

  /** Has the guard judge the query, and says whether it scans a table that is not scannable. */
  boolean judge() {
    QueryRun run = new QueryRun(fresh, invocation, false);
    run.checkAccesses();
    checkUnmasked();
    return fresh.reads().stream()
        .anyMatch(
            bound ->
                !bound.read().table().options().scannable()
                    && bound.plan().in(run.execution()).access().kind() == AccessKind.FULL_SCAN);
  }

  /** Returns the summaries whose rows the query reads. */
  List<Summary> summariesRead() {
    return fresh.reads().stream()
        .map(bound -> bound.read().table())
        .filter(table -> table.kind() == Table.Kind.SUMMARY)
        .map(table -> schema.summary(table.keyspace(), table.name()))
        .toList();
  }

  /** Writes all rows of the next generation, and returns their number. */
  long writeTo(Table generation) {
    checkUnmasked();
    // Both queries must mean the same partitions by a condition on the time.
    Instant now = Instant.ofEpochMilli(System.currentTimeMillis());
    long rows = write(new QueryRun(fresh, invocation, false, now).bySize(), generation);
    if (kept != null) {
      // Neither the guard nor a budget judges the copy, which no condition could make smaller.
      Settings unguarded =
          Settings.DEFAULTS
              .with(Property.FULL_SCAN, "allow")
              .with(Property.TIME_ZONE, summary.zone().getId())
              .with(Property.TIMEOUT, invocation.settings().text(Property.TIMEOUT));
      rows += write(new QueryRun(kept, invocation.under(unguarded, false), false, now), generation);
    }
    if (!generation.hasHiddenKey() && count(generation) != rows) {
      throw SqlState.DUPLICATE_KEY.error(
          "The query of %s gives two rows with the same primary key (%s)",
          summary.qualifiedName(),
          generation.primaryKey().stream()
              .map(TableColumn::name)
              .collect(Collectors.joining(", ")));
    }
    return rows;
  }

  private long write(QueryRun query, Table generation) {
    List<TableColumn> columns = generation.visibleColumns();
    try (Cursor rows = query.open()) {
      return BulkInsert.load(
          generation, columns, rows.map(row -> checkedToFit(row, columns)), invocation);
    }
  }

  /** A CQL client can store a value that its column's size would round. */
  private @Nullable Object[] checkedToFit(@Nullable Object[] row, List<TableColumn> columns) {
    for (int i = 0; i < row.length; i++) {
      TableColumn column = columns.get(i);
      Object value = row[i];
      if (value instanceof Number
          && column.rules().size() != null
          && !value.equals(RowLayout.convert(value, column, summary.zone()))) {
        throw SqlState.NUMBER_OUT_OF_RANGE.error(
            "Column '%s' of %s cannot hold %s as it is. Cast it in the query",
            column.name(), summary.qualifiedName(), value);
      }
    }
    return row;
  }

  /** Counting afterwards finds two rows with one key without a conditional write for each. */
  private long count(Table generation) {
    ReadRequest all = ReadRequest.of(generation, Source.everything()).withSelectors(List.of());
    long rows = 0;
    try (Pages pages = invocation.store().read(all, invocation.options())) {
      for (Page page = pages.next(); page != null; page = pages.next()) {
        invocation.cancellation().check();
        rows += page.rows().size();
      }
    }
    return rows;
  }

  private void checkPicksPartitions(SqlNode where) {
    Table table = summary.table();
    if (table.hasHiddenKey()) {
      throw SqlState.UNSUPPORTED.error(
          "Summary %s has no PRIMARY KEY, so it has no partitions for WHERE to pick. Refresh all of it",
          summary.qualifiedName());
    } else if (!summary.isFilled()) {
      throw SqlState.WRONG_STATE.error(
          "Summary %s has not been filled. Refresh all of it first", summary.qualifiedName());
    }
    RelNode rows =
        DefinitionCommand.planned(
            schema,
            invocation.keyspace(),
            invocation,
            queries -> queries.analyze(select(summary.name(), where)).root().rel);
    if (!Trees.nodes(rows).allMatch(this::dependsOnlyOnPartition)) {
      throw SqlState.UNSUPPORTED.error(
          "The WHERE of a refresh may use only the partition key of %s (%s), and no subquery or random value",
          summary.qualifiedName(),
          table.partitionKey().stream().map(TableColumn::name).collect(Collectors.joining(", ")));
    }
  }

  private boolean dependsOnlyOnPartition(RelNode node) {
    if (node instanceof Filter filter) {
      RexNode condition = filter.getCondition();
      return !Trees.contains(condition, RexSubQuery.class::isInstance)
          && !Dependence.isVolatile(condition)
          && RelOptUtil.InputFinder.bits(condition).asList().stream()
              .map(summary.shape().columns()::get)
              .allMatch(summary.shape().partitionKey()::contains);
    }
    return node instanceof Project || node instanceof TableRead;
  }

  private void checkTypes() {
    List<TableColumn> columns = summary.shape().visibleColumns();
    for (int i = 0; i < columns.size(); i++) {
      ValueType given = fresh.signature().columns().get(i).type();
      if (given.jdbcType() != JDBCType.NULL
          && !given.javaClass().equals(ValueType.of(columns.get(i).type()).javaClass())) {
        throw SqlState.TYPE_MISMATCH.error(
            "The query of %s now gives %s for column '%s'. Drop the summary, and create it again",
            summary.qualifiedName(), given.name(), columns.get(i).name());
      }
    }
  }

  /** Other roles would take the masks for the values. */
  private void checkUnmasked() {
    for (BoundRead bound : fresh.reads()) {
      Table table = bound.read().table();
      for (TableColumn masked :
          invocation.store().maskedColumns(table, invocation.settings().timeout())) {
        if (bound.read().selectors().stream().anyMatch(each -> each.column().equals(masked))) {
          throw MaskCheck.refusal(table, masked, invocation.settings().rights());
        }
      }
    }
  }

  private SqlNode select(String relation, @Nullable SqlNode where) {
    SqlSelect select =
        (SqlSelect)
            StatementParser.parseQuery(
                "SELECT * FROM %s.%s AS %s"
                    .formatted(
                        Identifiers.quote(summary.keyspace()),
                        Identifiers.quote(relation),
                        Identifiers.quote(summary.name())));
    select.setWhere(where);
    return select;
  }

  private QueryPlan plan(Schema known, SqlNode query) {
    return DefinitionCommand.planned(
        known, null, invocation, queries -> QueryPlan.compileReplannable(queries.plan(query)));
  }
}
