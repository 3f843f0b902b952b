package io.ringsql.adapter.plan;

import io.ringsql.adapter.analyze.Analysis;
import io.ringsql.adapter.analyze.Analyzer;
import io.ringsql.adapter.analyze.JsonRows;
import io.ringsql.adapter.analyze.JsonValues;
import io.ringsql.adapter.analyze.QueryReferences;
import io.ringsql.adapter.analyze.ViewExpansion;
import io.ringsql.adapter.analyze.builtin.BuiltIns;
import io.ringsql.adapter.analyze.rights.VisibleSchema;
import io.ringsql.adapter.parse.statement.SqlStatement;
import io.ringsql.adapter.parse.statement.TableName;
import io.ringsql.adapter.parse.syntax.CqlSyntax;
import io.ringsql.adapter.plan.lower.PlanLowering;
import io.ringsql.adapter.plan.physical.ResultColumn;
import io.ringsql.adapter.plan.physical.Scalar;
import io.ringsql.adapter.plan.physical.Signature;
import io.ringsql.adapter.plan.rule.Optimizer;
import io.ringsql.adapter.plan.summary.SummaryUse;
import io.ringsql.adapter.session.settings.Protocol;
import io.ringsql.adapter.session.settings.ScanTables;
import io.ringsql.adapter.session.settings.Settings;
import io.ringsql.adapter.session.settings.WriteMode;
import io.ringsql.adapter.type.RingTypeFactory;
import io.ringsql.adapter.type.ValueType;
import io.ringsql.adapter.type.runtime.Expression;
import io.ringsql.storage.schema.Schema;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableColumn;
import io.ringsql.storage.security.Rights;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/** Plans the queries of one statement, for one schema and one set of argument types. */
public final class QueryPlanner {
  private final RingTypeFactory types;
  private final Schema wholeSchema;
  private final Schema schema;
  private final Rights rights;
  private final @Nullable String keyspace;
  private final boolean pushdown;
  private final ScanTables scanTables;
  private final WriteMode writes;

  private final Function<Scalar, Expression> compiler;
  private List<@Nullable RelDataType> argumentTypes = new ArrayList<>();
  private @Nullable SqlNodeList withItems;
  private long heapBytes;
  private boolean usesHiddenQuery;

  /**
   * The arguments matter only for their types. One may be {@link ArgumentTypes#UNKNOWN}.
   *
   * @param compiler for the expressions that decide a read's keys, which each execution evaluates
   */
  public QueryPlanner(
      Schema schema,
      @Nullable String keyspace,
      Settings settings,
      List<@Nullable Object> arguments,
      Function<Scalar, Expression> compiler) {
    this.types = new RingTypeFactory(settings.protocol() == Protocol.POSTGRES);
    this.compiler = compiler;
    this.scanTables = settings.scanTables();
    this.rights = settings.rights();
    this.wholeSchema = BuiltIns.over(schema, settings.protocol());
    this.schema =
        rights.readsAll()
            ? wholeSchema
            : BuiltIns.over(VisibleSchema.forNames(schema, rights), settings.protocol());
    this.keyspace = keyspace;
    this.pushdown = settings.pushdown();
    this.writes = settings.writes();
    for (Object argument : arguments) {
      argumentTypes.add(ArgumentTypes.UNKNOWN.equals(argument) ? null : types.typeOf(argument));
    }
  }

  /** Returns the types of some arguments. One that is not known yet has null. */
  public List<@Nullable RelDataType> argumentTypes(int first, int count) {
    return new ArrayList<>(argumentTypes.subList(first, first + count));
  }

  /** Plans a part of the statement that has only these arguments, and numbers them from 0. */
  public <T> T withArguments(List<@Nullable RelDataType> own, Supplier<T> planning) {
    List<@Nullable RelDataType> all = argumentTypes;
    argumentTypes = new ArrayList<>(own);
    try {
      return planning.get();
    } finally {
      argumentTypes = all;
    }
  }

  /** Plans a part of the statement whose added arguments no other part has. */
  public <T> T apart(Supplier<T> planning) {
    return withArguments(argumentTypes, planning);
  }

  public @Nullable String keyspace() {
    return keyspace;
  }

  public Protocol protocol() {
    return types.isPostgres() ? Protocol.POSTGRES : Protocol.JDBC;
  }

  public boolean writesStrictly() {
    return writes == WriteMode.STRICT;
  }

  /** Estimates the heap that the plans made so far keep. */
  public long heapBytes() {
    return heapBytes;
  }

  /** Says whether any keyspace has a saved view of this name. */
  public boolean hasViewCalled(String name) {
    return schema.savedViews().anyMatch(view -> view.name().equals(name));
  }

  /** Finds the table of a write, and fails unless the user may write it. */
  public Table resolve(TableName table) {
    Table found = table.resolve(schema, keyspace);
    rights.checkWrite(found.keyspace(), found.name());
    return found;
  }

  public Rights rights() {
    return rights;
  }

  /** Adds an argument of a column's type after all others, for the queries planned from now on. */
  public SqlNode addArgument(TableColumn column) {
    return addArgument(types.declaredType(column, true));
  }

  public SqlNode addArgument(RelDataType type) {
    argumentTypes.add(types.createTypeWithNullability(type, true));
    return new SqlDynamicParam(argumentTypes.size() - 1, SqlParserPos.ZERO);
  }

  /** Lets the queries planned from now on use the items of a write's leading WITH. */
  public void declare(SqlNodeList items) {
    withItems = items;
  }

  public PlannedQuery plan(SqlNode query) {
    return plan(analyze(query));
  }

  /** Returns an INSERT JSON as one with VALUES, and any other as it is. */
  public SqlStatement.Insert withValues(SqlStatement.Insert insert) {
    return JsonValues.restate(insert, resolve(insert.table()), argumentTypes);
  }

  public Analysis analyze(SqlNode query) {
    if (query instanceof SqlCall json && json.getOperator().equals(CqlSyntax.JSON_ROWS)) {
      return JsonRows.of(json.operand(0), analyze(json.operand(0)), schema);
    }
    SqlNode whole = withItems == null ? query : new SqlWith(SqlParserPos.ZERO, withItems, query);
    SizeCheck.check(whole);
    return analyzer().analyze(whole, argumentTypes);
  }

  /** Analyzes the query of a new view, and tells {@code references} what its text refers to. */
  public Analysis analyze(SqlNode query, QueryReferences references) {
    SizeCheck.check(query);
    return analyzer().analyze(query, references);
  }

  /** Returns the schema with what the user may not read, which views and summaries can reach. */
  public Schema wholeSchema() {
    return wholeSchema;
  }

  /** Returns what the user's queries may name, with the built-in tables. */
  public Schema schema() {
    return schema;
  }

  /** Compiles an expression that needs no subquery. */
  public Expression compile(RexNode expression) {
    return compiler.apply(new PlanLowering(new RexBuilder(types)).scalars().lower(expression));
  }

  private Analyzer analyzer() {
    return analyzer(schema, rights);
  }

  /** Returns an analyzer for a summary, which answers users who may not name it. */
  Analyzer analyzerOfAll() {
    return analyzer(wholeSchema, Rights.ALL);
  }

  private Analyzer analyzer(Schema visible, Rights reader) {
    List<String> path = keyspace == null ? List.of() : List.of(keyspace);
    return new Analyzer(
        types,
        ViewExpansion.catalogOf(visible, wholeSchema, reader, types, () -> usesHiddenQuery = true),
        path);
  }

  /** Plans a query whose keys matter in themselves, whatever the {@code pushdown} property says. */
  public PlannedQuery planWithPushdown(SqlNode query) {
    return plan(analyze(query), true);
  }

  public PlannedQuery plan(Analysis analysis) {
    return plan(analysis, pushdown);
  }

  private PlannedQuery plan(Analysis analysis, boolean pushdown) {
    return plan(analysis, analysis.root().project(), pushdown, List.of());
  }

  /** Plans other algebra that gives an analyzed query's rows, by reading these summaries. */
  PlannedQuery plan(Analysis analysis, RelNode rows, boolean pushdown, List<SummaryUse> summaries) {
    Signature signature =
        new Signature(
            analysis.parameterTypes().stream().map(RingTypeFactory::valueType).toList(),
            columns(analysis));
    // Copies, so that a cached plan does not keep this planner.
    ScanTables preferred = scanTables;
    int arguments = argumentTypes.size();
    PlannedQuery planned =
        new Replanner(
                rows,
                signature,
                summaries,
                usesHiddenQuery,
                estimator -> new Optimizer(pushdown, preferred, arguments, estimator),
                compiler)
            .byKeys(pushdown);
    heapBytes += planned.heapBytes();
    return planned;
  }

  private List<ResultColumn> columns(Analysis analysis) {
    List<ResultColumn> columns = new ArrayList<>();
    for (RelDataTypeField field : analysis.rowType().getFieldList()) {
      List<String> path = analysis.fieldOrigins().get(field.getIndex());
      Table table =
          path == null || path.size() != 3
              ? null
              : schema.findRelation(path.get(0), path.get(1)).orElse(null);
      TableColumn stored =
          path == null || table == null ? null : table.findColumn(path.get(2)).orElse(null);
      RelDataType type = field.getType();
      // Calcite has one type for lists, sets and vectors, so a stored column gives its own.
      boolean unchanged =
          stored != null
              && SqlTypeUtil.equalSansNullability(types, type, types.declaredType(stored, true));
      boolean declaredNotNull =
          table != null
              && stored != null
              && unchanged
              && !stored.isKey()
              && stored.isDeclaredNotNull()
              && !table.hasStatics();
      columns.add(
          new ResultColumn(
              field.getName(),
              stored != null && unchanged && stored.rules().jsonType() == null
                  ? ValueType.of(stored.type())
                  : RingTypeFactory.valueType(type),
              // Only the metadata goes by NOT NULL, since CQL clients do not keep it.
              type.isNullable() && !(declaredNotNull && !addsNulls(analysis.root().rel)),
              table == null || stored == null
                  ? null
                  : new ResultColumn.Origin(
                      table.keyspace(),
                      table.name(),
                      stored.name(),
                      BuiltIns.find(table).isEmpty()
                          && schema.findSavedView(table.keyspace(), table.name()).isEmpty(),
                      unchanged ? stored.rules().size() : null,
                      stored.rules().isAutoIncrement())));
    }
    return List.copyOf(columns);
  }

  /** Says whether a query may give NULL for a column that has none, as an outer join does. */
  private static boolean addsNulls(RelNode query) {
    boolean keepsValues =
        query instanceof Project
            || query instanceof Filter
            || query instanceof Sort
            || query.getInputs().isEmpty()
            || (query instanceof Join join && !join.getJoinType().isOuterJoin());
    return !keepsValues || query.getInputs().stream().anyMatch(QueryPlanner::addsNulls);
  }
}
