package io.ringsql.adapter.plan.lower;

import static java.util.Objects.requireNonNull;

import io.ringsql.adapter.analyze.algebra.Coercion;
import io.ringsql.adapter.analyze.algebra.Dependence;
import io.ringsql.adapter.analyze.algebra.LateralJoin;
import io.ringsql.adapter.analyze.algebra.PartitionLimit;
import io.ringsql.adapter.analyze.algebra.Probe;
import io.ringsql.adapter.analyze.algebra.TableRead;
import io.ringsql.adapter.analyze.builtin.BuiltInRead;
import io.ringsql.adapter.plan.physical.PlanNode;
import io.ringsql.adapter.plan.physical.Scalar;
import io.ringsql.adapter.plan.read.BoundRead;
import io.ringsql.adapter.type.Domain;
import io.ringsql.adapter.type.Orderings;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.schema.TableColumn;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.calcite.plan.RelOptSamplingParameters;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Collect;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Match;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.RepeatUnion;
import org.apache.calcite.rel.core.Sample;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Snapshot;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.TableFunctionScan;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.core.TableSpool;
import org.apache.calcite.rel.core.Uncollect;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlHopTableFunction;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlSessionTableFunction;
import org.apache.calcite.sql.SqlWindowTableFunction;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.ImmutableBitSet;

/** Lowers optimized algebra to a {@link PlanNode}. Each table read must be a {@link BoundRead}. */
public final class PlanLowering {
  private final RexBuilder rexBuilder;
  private final ScalarLowering scalars;
  private final JoinLowering joins;

  public PlanLowering(RexBuilder rexBuilder) {
    this.rexBuilder = rexBuilder;
    this.scalars = new ScalarLowering(rexBuilder, this::lower, false);
    this.joins = new JoinLowering(rexBuilder, scalars);
  }

  public ScalarLowering scalars() {
    return scalars;
  }

  /** Lowers the input of a filter. A built-in table is told the conditions on its key. */
  private PlanNode lowerBelow(RexNode condition, RelNode input) {
    if (input instanceof Project project
        && project.getInput() instanceof BuiltInRead
        && project.getProjects().stream().allMatch(RexInputRef.class::isInstance)) {
      RelNode read = project.getInput();
      return project(
          lowerBelow(RelOptUtil.pushPastProject(condition, project), read),
          read,
          project.getProjects());
    } else if (input instanceof BuiltInRead read) {
      List<TableColumn> columns = read.source().definition().columns();
      return new PlanNode.BuiltIn(
          read.source(),
          RelOptUtil.conjunctions(condition).stream()
              .filter(each -> !Dependence.usesOuterValues(each) && !Dependence.isVolatile(each))
              .filter(
                  each ->
                      RelOptUtil.InputFinder.bits(each).asList().stream()
                          .map(columns::get)
                          .allMatch(TableColumn::isKey))
              .map(scalars::lower)
              .toList(),
          allColumns(read));
    }
    return lower(input);
  }

  private static Set<Integer> allColumns(BuiltInRead read) {
    return ImmutableBitSet.range(read.getRowType().getFieldCount()).asSet();
  }

  /** Tells a built-in table, which is {@code rel} or is filtered by it, which columns are used. */
  private static PlanNode narrowed(PlanNode node, RelNode rel, ImmutableBitSet used) {
    if (rel instanceof BuiltInRead && node instanceof PlanNode.BuiltIn table) {
      return new PlanNode.BuiltIn(table.table(), table.keyConditions(), used.asSet());
    } else if (rel instanceof Filter filter
        && filter.getInput() instanceof BuiltInRead
        && node instanceof PlanNode.Filter lowered) {
      ImmutableBitSet all = used.union(RelOptUtil.InputFinder.bits(filter.getCondition()));
      return new PlanNode.Filter(
          narrowed(lowered.input(), filter.getInput(), all), lowered.condition());
    }
    return node;
  }

  public PlanNode lower(RelNode rel) {
    if (rel instanceof BoundRead bound) {
      TableRead read = bound.read();

      return new PlanNode.Read(
          bound.plan(),
          read.selectors(),
          read.aggregates(),
          SortKeys.of(read.collation(), columnTypes(read)),
          read.partitionLimit() instanceof PartitionLimit.Exact limit
              ? new PlanNode.PartitionRows(
                  limit.keyFields(), SortKeys.of(limit.order(), columnTypes(read)))
              : null);
    } else if (rel instanceof BuiltInRead read) {
      return new PlanNode.BuiltIn(read.source(), List.of(), allColumns(read));
    } else if (rel instanceof Project project) {
      PlanNode input = lower(project.getInput());
      return project.containsOver()
          ? WindowLowering.lower(project, input, scalars)
          : project(input, project.getInput(), project.getProjects());
    } else if (rel instanceof Filter filter) {
      return new PlanNode.Filter(
          lowerBelow(filter.getCondition(), filter.getInput()),
          scalars.lower(filter.getCondition()));
    } else if (rel instanceof Values values) {
      return new PlanNode.Values(
          values.getTuples().stream()
              .map(row -> scalars.lowerAll(as(columnTypes(values), row)))
              .toList());
    } else if (rel instanceof Sort sort) {
      return new PlanNode.Sort(
          lower(sort.getInput()),
          SortKeys.of(sort.getCollation(), columnTypes(sort)),
          sort.offset == null ? null : scalars.lower(sort.offset),
          sort.fetch == null ? null : scalars.lower(sort.fetch));
    } else if (rel instanceof Aggregate aggregate) {
      return aggregate(aggregate);
    } else if (rel instanceof Join join) {
      return joins.lower(join, lower(join.getLeft()), lower(join.getRight()));
    } else if (rel instanceof Probe probe) {
      return joins.lower(probe, lower(probe.getInput()));
    } else if (rel instanceof LateralJoin join) {
      return new PlanNode.Lateral(
          lower(join.getInput()),
          scalars.rowsOf(join.call()),
          join.keepsUnmatched(),
          join.getRowType().getFieldCount());
    } else if (rel instanceof SetOp operation) {
      return setOperation(operation);
    } else if (rel instanceof Uncollect uncollect) {
      return unnest(uncollect);
    } else if (rel instanceof Collect collect) {
      return collect(collect);
    } else if (rel instanceof Sample sample) {
      RelOptSamplingParameters draw = sample.getSamplingParameters();
      return new PlanNode.Sample(
          lower(sample.getInput()),
          draw.sampleRate.doubleValue(),
          draw.isRepeatable() ? Integer.valueOf(draw.getRepeatableSeed()) : null);
    } else if (rel instanceof RepeatUnion union) {
      return new PlanNode.Recursive(
          requireNonNull(union.getTransientTable()).getQualifiedName(),
          lower(union.getSeedRel()),
          lower(union.getIterativeRel()),
          union.all);
    } else if (rel instanceof TableSpool spool) {
      // Spools appear only under a recursion, which fills its working table itself.
      return lower(spool.getInput());
    } else if (rel instanceof TableScan scan) {
      // Stored and built-in tables were handled above, so this is a recursion's working table.
      return new PlanNode.WorkingTable(scan.getTable().getQualifiedName());
    } else if (rel instanceof TableFunctionScan function) {
      return timeWindows((RexCall) function.getCall(), function.getInput(0));
    }
    throw SqlState.UNSUPPORTED.error("%s is not supported", sqlName(rel));
  }

  /** {@code input} is the lowered form of {@code source}. */
  private PlanNode project(PlanNode input, RelNode source, List<RexNode> columns) {
    return RexUtil.isIdentity(columns, source.getRowType())
        ? input
        : new PlanNode.Project(
            narrowed(input, source, RelOptUtil.InputFinder.bits(columns, null)),
            scalars.lowerAll(columns));
  }

  /** Casts each value to its column's type, which may be wider than the value's own. */
  private List<RexNode> as(List<RelDataType> types, List<? extends RexNode> values) {
    return IntStream.range(0, types.size())
        .mapToObj(i -> Coercion.to(types.get(i), values.get(i), rexBuilder))
        .toList();
  }

  private PlanNode setOperation(SetOp operation) {
    List<RelDataType> types = columnTypes(operation);
    return new PlanNode.SetOperation(
        PlanNode.SetOperation.Kind.valueOf(operation.kind.name()),
        operation.all,
        operation.getInputs().stream()
            .map(
                input ->
                    project(
                        lower(input),
                        input,
                        as(types, rexBuilder.identityProjects(input.getRowType()))))
            .toList(),
        types.size());
  }

  private PlanNode aggregate(Aggregate aggregate) {
    RelNode source = aggregate.getInput();
    boolean onlyRemovesDuplicates =
        Aggregate.isSimple(aggregate)
            && aggregate.getAggCallList().isEmpty()
            && aggregate.getGroupCount() > 0;
    if (!onlyRemovesDuplicates) {
      return AggregateLowering.lower(aggregate, lower(source));
    }
    List<RexNode> keys =
        aggregate.getGroupSet().asList().stream()
            .<RexNode>map(column -> RexInputRef.of(column, source.getRowType()))
            .toList();
    return new PlanNode.Distinct(project(lower(source), source, keys), keys.size());
  }

  private PlanNode unnest(Uncollect uncollect) {
    List<PlanNode.Flatten.Target> targets = new ArrayList<>();
    int column = 0;
    for (RelDataType type : columnTypes(uncollect.getInput())) {
      RelDataType element = type.getComponentType();
      if (SqlTypeUtil.isMap(type)) {
        targets.add(new PlanNode.Flatten.Target(column, true));
        column += 2;
      } else if (element != null) {
        boolean spread = element.isStruct() && uncollect.getItemAliases().isEmpty();
        targets.add(new PlanNode.Flatten.Target(column, spread));
        column += spread ? element.getFieldCount() : 1;
      } else {
        throw SqlState.TYPE_MISMATCH.error("UNNEST takes an array, multiset or map, not %s", type);
      }
    }
    return new PlanNode.Flatten(
        lower(uncollect.getInput()),
        targets,
        uncollect.getRowType().getFieldCount(),
        uncollect.withOrdinality);
  }

  private PlanNode collect(Collect collect) {
    PlanNode input = lower(collect.getInput());
    RelDataType type = columnTypes(collect).get(0);
    if (SqlTypeUtil.isMap(type)) {
      return new PlanNode.ToMap(input, Orderings.of(requireNonNull(type.getKeyType())));
    }
    RelDataType element = requireNonNull(type.getComponentType());
    List<RelDataType> columns = columnTypes(collect.getInput());
    boolean bare = columns.size() == 1 && structDepth(element) == structDepth(columns.get(0));
    return new PlanNode.ToList(
        input,
        bare ? null : element.getFieldNames(),
        type.getSqlTypeName() == SqlTypeName.MULTISET ? Orderings.nullsHigh(element) : null);
  }

  /** Counts nested row types, to tell whether Calcite wrapped a single column in an extra row. */
  private static int structDepth(RelDataType type) {
    return type.isStruct() ? 1 + structDepth(type.getFieldList().get(0).getType()) : 0;
  }

  private PlanNode timeWindows(RexCall call, RelNode source) {
    String name = call.getOperator().getName();
    if (!(call.getOperator() instanceof SqlWindowTableFunction)) {
      throw SqlState.UNSUPPORTED.error("The table function %s is not supported", name);
    }
    List<List<Integer>> descriptors = new ArrayList<>();
    List<Scalar> intervals = new ArrayList<>();
    for (RexNode operand : call.getOperands()) {
      if (operand.isA(SqlKind.DESCRIPTOR)) {
        descriptors.add(RelOptUtil.InputFinder.bits(operand).asList());
      } else if (!operand.isA(SqlKind.DEFAULT)) {
        intervals.add(scalars.lower(operand));
      }
    }
    int time = descriptors.get(0).get(0);
    if (call.getOperator() instanceof SqlSessionTableFunction) {
      List<RelDataType> types = columnTypes(source);
      List<Integer> keys = descriptors.size() > 1 ? descriptors.get(1) : List.of();
      return new PlanNode.Sessions(
          lower(source),
          types.size(),
          keys.stream().map(key -> SortKeys.ascending(key, types)).toList(),
          SortKeys.ascending(time, types),
          Domain.of(types.get(time)) == Domain.TIMESTAMPTZ,
          intervals.get(0));
    }
    // HOP has a slide, a size and an optional offset. TUMBLE's one interval is slide and size.
    int size = call.getOperator() instanceof SqlHopTableFunction ? 1 : 0;
    return new PlanNode.Hops(
        lower(source),
        name,
        time,
        intervals.get(0),
        intervals.get(size),
        intervals.size() > size + 1 ? intervals.get(size + 1) : null);
  }

  private static List<RelDataType> columnTypes(RelNode rel) {
    return RelOptUtil.getFieldTypeList(rel.getRowType());
  }

  private static String sqlName(RelNode rel) {
    if (rel instanceof Match) {
      return "MATCH_RECOGNIZE";
    }
    return rel instanceof Snapshot ? "FOR SYSTEM_TIME AS OF" : rel.getRelTypeName();
  }
}
