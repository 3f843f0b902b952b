package io.ringsql.adapter.analyze;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import io.ringsql.adapter.analyze.algebra.Dependence;
import io.ringsql.adapter.analyze.algebra.RexArgument;
import io.ringsql.adapter.analyze.algebra.Terms;
import io.ringsql.adapter.analyze.algebra.Trees;
import io.ringsql.adapter.parse.syntax.RankSyntax;
import io.ringsql.adapter.type.runtime.PlanningThread;
import io.ringsql.storage.error.SqlState;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.prepare.Prepare;
import org.apache.calcite.rel.RelCollation;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelRoot;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.RepeatUnion;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.logical.LogicalUnion;
import org.apache.calcite.rel.logical.LogicalValues;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlWithItem;
import org.apache.calcite.sql.validate.SqlQualified;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.apache.calcite.sql2rel.SqlRexConvertlet;
import org.apache.calcite.sql2rel.SqlToRelConverter;
import org.apache.calcite.sql2rel.StandardConvertletTable;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** Calcite's converter to relational algebra, with a cast wherever values of two types meet. */
final class RingConverter extends SqlToRelConverter {
  private static final SqlToRelConverter.Config CONFIG =
      SqlToRelConverter.config()
          .withExpand(false)
          .withDecorrelationEnabled(false)
          .withTrimUnusedFields(false)
          .withRemoveSortInSubQuery(false)
          .withRelBuilderFactory(Dialect.relBuilder())
          // Merging projections would repeat volatile calls, and lose track of correlation.
          // Pruning them would skip a call of NEXTVAL whose value is not used.
          .withRelBuilderConfigTransform(
              config -> config.withBloat(-1).withPruneInputOfAggregate(false));

  private final RingRexBuilder builder;
  private final InputCasts casts;
  private final Parameters parameters;
  private final Set<SqlNode> beingConverted = Collections.newSetFromMap(new IdentityHashMap<>());
  private final Set<SqlNode> usedWithItems = Collections.newSetFromMap(new IdentityHashMap<>());

  /** The grouped queries that are being converted, with the rows that each has yet to group. */
  private final Map<Blackboard, Grouping> groupings = new LinkedHashMap<>();

  private record Grouping(GroupedQuery query, @Nullable RelNode ungrouped) {}

  /** A WITH query is converted anew for each use, so a chain of them can double at each step. */
  private long repeatedFields;

  /** Spares other queries the search for what {@link ElementRows} expands. */
  private boolean expandsElements;

  RingConverter(
      RingValidator validator,
      Prepare.CatalogReader catalog,
      RelOptCluster cluster,
      Parameters parameters) {
    super(
        RingConverter::refuseView, validator, catalog, cluster, RingConverter::convertlet, CONFIG);
    this.builder = (RingRexBuilder) cluster.getRexBuilder();
    this.casts = new InputCasts(builder);
    this.parameters = parameters;
  }

  /** Unlike Calcite's, this takes the types from the plan, which knows better what may be null. */
  @Override
  public RelRoot convertQuery(SqlNode query, boolean needsValidation, boolean top) {
    RelNode rel = convertQueryRecursive(query, top, null).rel;
    List<String> names = requireNonNull(validator).getValidatedNodeType(query).getFieldNames();
    RelDataType rowType =
        typeFactory.createStructType(columnTypes(rel.getRowType()).subList(0, names.size()), names);
    return RelRoot.of(rel, rowType, query.getKind())
        .withCollation(isOrdered(query) ? collation(rel) : RelCollations.EMPTY);
  }

  @Override
  public RelNode convertSelect(SqlSelect select, boolean top) {
    RelNode rel = super.convertSelect(select, top);
    return expandsElements ? Trees.rewrite(rel, ElementRows::expand) : rel;
  }

  /** Calcite would judge the rows unique, or only one, before each element has its own. */
  @Override
  protected RelNode createAggregate(
      Blackboard blackboard,
      ImmutableBitSet keys,
      ImmutableList<ImmutableBitSet> sets,
      List<AggregateCall> calls) {
    RelNode rows = requireNonNull(blackboard.root);
    blackboard.root = expandsElements ? ElementRows.expand(rows) : rows;
    return super.createAggregate(blackboard, keys, sets, calls);
  }

  @Override
  public RexDynamicParam convertDynamicParam(SqlDynamicParam parameter) {
    return new RexArgument(parameters.settle(parameter.getIndex()), parameter.getIndex());
  }

  @Override
  protected @Nullable RexNode convertExtendedExpression(SqlNode node, Blackboard blackboard) {
    PlanningThread.checkpoint();
    if (node instanceof SqlCall call && call.getOperator() instanceof Construct construct) {
      List<RexNode> operands =
          call.getOperandList().stream().map(blackboard::convertExpression).toList();
      Terms.check(operands.stream().mapToLong(RexNode::nodeCount).sum());
      RexNode built = construct.build(builder, call, operands);
      Terms.check(built.nodeCount());
      expandsElements |= ElementRows.isElement(built);
      return built;
    } else if (node instanceof SqlCharStringLiteral text) {
      QueryReferences references = builder.references();
      return references == null ? null : references.noteText(text, blackboard.visit(text));
    } else if (node instanceof SqlIdentifier name) {
      QueryReferences references = builder.references();
      if (references != null) {
        // The validator has no hook for some names, such as those in a window's ORDER BY.
        references.noteColumn(name, blackboard.scope);
      }
      return outerGroupKey(name, blackboard);
    } else if (!RingValidator.isQuantified(node) || !beingConverted.add(node)) {
      return null;
    }
    RexNode converted = blackboard.convertExpression(node);
    beingConverted.remove(node);
    return Errors.at(node, () -> casts.conformSubQuery((RexCall) converted));
  }

  @Override
  protected void convertAgg(
      Blackboard blackboard, SqlSelect select, List<SqlNode> orderKeys, List<SqlNode> extras) {
    GroupedQuery query =
        new GroupedQuery(requireNonNull(validator), select, cluster, blackboard::convertExpression);
    groupings.put(blackboard, new Grouping(query, blackboard.root));
    super.convertAgg(blackboard, select, orderKeys, extras);
    groupings.remove(blackboard);
    blackboard.setRoot(query.correlate(requireNonNull(blackboard.root)), false);
  }

  /**
   * Returns null unless a subquery names a column of an outer query whose rows are grouped by now.
   */
  private @Nullable RexNode outerGroupKey(SqlIdentifier name, Blackboard user) {
    for (Map.Entry<Blackboard, Grouping> outer : groupings.entrySet()) {
      Grouping grouping = outer.getValue();
      if (!outer.getKey().equals(user)
          && !Objects.equals(outer.getKey().root, grouping.ungrouped())) {
        SqlQualified column = user.scope.fullyQualify(name);
        if (grouping.query().hasColumn(column)) {
          return grouping.query().use(column.identifier);
        }
      }
    }
    return null;
  }

  @Override
  protected RelNode convertSetOp(SqlCall call) {
    RelNode rel = super.convertSetOp(call);
    if (rel instanceof SetOp operation) {
      return Errors.at(call, () -> casts.conformSetOperation(operation));
    }
    return rel instanceof RepeatUnion union
        ? Errors.at(call, () -> casts.conformRecursion(union))
        : rel;
  }

  @Override
  protected void convertFrom(
      Blackboard blackboard, @Nullable SqlNode from, @Nullable List<String> fieldNames) {
    PlanningThread.checkpoint();
    if (from != null && from.getKind() == SqlKind.VALUES) {
      blackboard.setRoot(convertRows((SqlCall) from, blackboard.scope, fieldNames), true);
    } else {
      super.convertFrom(blackboard, from, fieldNames);
    }
    if (from instanceof SqlWithItem item && !usedWithItems.add(item)) {
      RelNode rows = requireNonNull(blackboard.root);
      checkRepeatable(item, rows);
      repeatedFields +=
          Trees.nodes(rows).mapToLong(node -> node.getRowType().getFieldCount()).sum();
      Terms.check(repeatedFields);
    }
  }

  @Override
  protected void gatherOrderExprs(
      Blackboard blackboard,
      SqlSelect select,
      @Nullable SqlNodeList items,
      List<SqlNode> extraKeys,
      List<RelFieldCollation> order) {
    SqlNodeList keys =
        items == null
            ? null
            : new SqlNodeList(
                items.stream().filter(item -> !RankSyntax.isMark(item)).toList(),
                items.getParserPosition());
    super.gatherOrderExprs(blackboard, select, keys, extraKeys, order);
  }

  @Override
  protected void convertOrder(
      SqlSelect select,
      Blackboard blackboard,
      RelCollation collation,
      List<SqlNode> extraKeys,
      @Nullable SqlNode offset,
      @Nullable SqlNode fetch) {
    SqlNodeList items = select.getOrderList();
    if (items == null || items.stream().noneMatch(RankSyntax::isMark)) {
      super.convertOrder(select, blackboard, collation, extraKeys, offset, fetch);
      return;
    }
    // Unlike the collation, this list keeps a key that is repeated.
    List<RelFieldCollation> keys = new ArrayList<>();
    gatherOrderExprs(blackboard, select, items, new ArrayList<>(extraKeys), keys);
    int distinctOn = RankSyntax.indexOf(RankSyntax.Mark.DISTINCT_ON, items);
    int perPartition = RankSyntax.indexOf(RankSyntax.Mark.PER_PARTITION, items);
    int firstMark = Math.max(distinctOn, perPartition);
    int sortKeys = firstMark < 0 ? keys.size() : RankSyntax.keysBefore(firstMark, items);
    List<RelFieldCollation> order = keys.subList(0, sortKeys);
    RelNode rows = requireNonNull(blackboard.root);
    if (distinctOn >= 0) {
      if (!order.isEmpty()) {
        ElementRows.checkDistinctOn(rows, keys);
      }
      rows = RankedRows.firstOfEach(rows, keys.subList(sortKeys, keys.size()), order);
    } else if (perPartition >= 0) {
      rows =
          PartitionLimitClause.apply(
              rows, items, keys, convertExpression(items.get(perPartition + 1)));
      if (order.isEmpty() && offset == null && fetch == null) {
        // Calcite drops the extra keys only after a sort.
        int width = rows.getRowType().getFieldCount() - extraKeys.size();
        blackboard.setRoot(
            Trees.project(
                rows,
                List.copyOf(builder.identityProjects(rows.getRowType()).subList(0, width)),
                rows.getRowType().getFieldNames().subList(0, width)),
            false);
        return;
      }
    }
    boolean withTies = RankSyntax.indexOf(RankSyntax.Mark.WITH_TIES, items) >= 0;
    if (withTies && fetch != null) {
      rows =
          RankedRows.firstWithTies(
              rows,
              order,
              offset == null ? null : convertExpression(offset),
              convertExpression(fetch));
    }
    blackboard.setRoot(rows, false);
    super.convertOrder(
        select,
        blackboard,
        perPartition < 0 ? collation : RelCollations.of(order),
        extraKeys,
        offset,
        withTies ? null : fetch);
  }

  /** Each use of a WITH query runs it anew, so all must be sure to get the same rows. */
  private static void checkRepeatable(SqlWithItem item, RelNode rows) {
    if (Trees.nodes(rows)
        .flatMap(node -> Trees.callsAndParameters(node).stream())
        .anyMatch(Dependence::isVolatile)) {
      throw Errors.at(
          item.name,
          SqlState.UNSUPPORTED.error(
              "The WITH query '%s' draws random values or uses a sequence, so it can be used only once",
              item.name));
    }
  }

  @Override
  public RelNode convertValues(SqlCall values, @Nullable RelDataType targetRowType) {
    return convertRows(values, requireNonNull(validator).getOverScope(values), null);
  }

  /** Calcite's own would round each decimal to its column's scale, and not convert the rest. */
  private RelNode convertRows(
      SqlCall values, SqlValidatorScope scope, @Nullable List<String> givenNames) {
    RelDataType validated = requireNonNull(validator).getValidatedNodeType(values);
    List<String> names =
        SqlValidatorUtil.uniquify(
            givenNames == null || givenNames.isEmpty() ? validated.getFieldNames() : givenNames,
            true);
    List<RelDataType> types = columnTypes(validated);
    Blackboard blackboard = createBlackboard(scope, null, false);
    List<List<RexNode>> rows = new ArrayList<>();
    for (SqlNode row : values.getOperandList()) {
      List<RexNode> cells = new ArrayList<>();
      for (SqlNode cell : ((SqlCall) row).getOperandList()) {
        RexNode converted = blackboard.convertExpression(cell);
        cells.add(Errors.at(cell, () -> builder.coerce(converted, types.get(cells.size()))));
      }
      rows.add(cells);
    }
    if (rows.stream().flatMap(List::stream).allMatch(RexLiteral.class::isInstance)) {
      return LogicalValues.create(
          cluster,
          typeFactory.createStructType(types, names),
          rows.stream()
              .map(
                  row ->
                      row.stream()
                          .map(RexLiteral.class::cast)
                          .collect(ImmutableList.toImmutableList()))
              .collect(ImmutableList.toImmutableList()));
    }
    List<RelNode> inputs =
        rows.stream()
            .map(row -> Trees.project(LogicalValues.createOneRow(cluster), row, names))
            .toList();
    return inputs.size() == 1 ? inputs.get(0) : LogicalUnion.create(inputs, true);
  }

  private static List<RelDataType> columnTypes(RelDataType rowType) {
    return RelOptUtil.getFieldTypeList(rowType);
  }

  private static RelCollation collation(RelNode rel) {
    if (rel instanceof Project project) {
      return collation(project.getInput());
    }
    return rel instanceof Sort sort ? sort.getCollation() : RelCollations.EMPTY;
  }

  /** Calcite would expand AVG and its kin under OVER into sums, and cast the result. */
  private static @Nullable SqlRexConvertlet convertlet(SqlCall call) {
    if (call.getOperator() instanceof SqlAggFunction function) {
      return (context, same) ->
          StandardConvertletTable.INSTANCE.convertAggregateFunction(context, function, same);
    }
    return StandardConvertletTable.INSTANCE.get(call);
  }

  private static RelRoot refuseView(
      RelDataType rowType, String query, List<String> schemaPath, @Nullable List<String> viewPath) {
    throw new IllegalStateException("The catalog expands views by itself");
  }
}
