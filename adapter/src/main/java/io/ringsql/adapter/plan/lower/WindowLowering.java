package io.ringsql.adapter.plan.lower;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Enums;
import io.ringsql.adapter.analyze.algebra.Coercion;
import io.ringsql.adapter.plan.physical.AggregateSpec;
import io.ringsql.adapter.plan.physical.PlanNode;
import io.ringsql.adapter.plan.physical.WindowSpec;
import io.ringsql.adapter.plan.physical.WindowSpec.Edge;
import io.ringsql.adapter.plan.physical.WindowSpec.Exclusion;
import io.ringsql.adapter.plan.physical.WindowSpec.FrameSpec;
import io.ringsql.adapter.plan.physical.WindowSpec.Kind;
import io.ringsql.adapter.plan.physical.WindowSpec.Side;
import io.ringsql.adapter.plan.physical.WindowSpec.WindowCall;
import io.ringsql.adapter.type.Domain;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.rex.RexWindow;
import org.apache.calcite.rex.RexWindowBound;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;

/**
 * Lowers a projection that has window functions to three steps: a projection that adds a column for
 * each value that a window needs or gives, the windows, and a projection of the results.
 */
final class WindowLowering extends RexShuttle {
  private final RexBuilder rexBuilder;
  private final List<RexNode> columns = new ArrayList<>();
  private final Map<RexNode, Integer> positions = new HashMap<>();
  private final Map<RexOver, RexNode> results = new HashMap<>();
  private final Map<List<List<?>>, WindowSpec> windows = new LinkedHashMap<>();

  private WindowLowering(Project project) {
    this.rexBuilder = project.getCluster().getRexBuilder();
    columns.addAll(rexBuilder.identityProjects(project.getInput().getRowType()));
  }

  static PlanNode lower(Project project, PlanNode input, ScalarLowering scalars) {
    WindowLowering lowering = new WindowLowering(project);
    List<RexNode> results = lowering.apply(project.getProjects());
    PlanNode.Project widened = new PlanNode.Project(input, scalars.lowerAll(lowering.columns));
    return new PlanNode.Project(
        new PlanNode.Window(widened, List.copyOf(lowering.windows.values())),
        scalars.lowerAll(results));
  }

  /** Replaces a window function by the column that will hold its result. */
  @Override
  public RexNode visitOver(RexOver over) {
    return results.computeIfAbsent(over, this::extract);
  }

  private RexNode extract(RexOver over) {
    RexWindow keys = over.getWindow();
    WindowSpec window =
        windows.computeIfAbsent(
            List.of(keys.partitionKeys, keys.orderKeys), unused -> window(keys));
    int result = add(rexBuilder.makeNullLiteral(over.getType()));
    Kind kind = Enums.getIfPresent(Kind.class, over.getKind().name()).or(Kind.AGGREGATE);
    List<RexNode> operands = new ArrayList<>(over.getOperands());
    if (kind == Kind.LAG || kind == Kind.LEAD) {
      // The value (operand 0) or the default (2) is returned, so cast both to the result type.
      for (int i = 0; i < operands.size(); i += 2) {
        operands.set(i, Coercion.to(over.getType(), operands.get(i), rexBuilder));
      }
    }
    List<Integer> arguments = operands.stream().map(this::columnOf).toList();
    FrameSpec frame = kind.compareTo(Kind.FIRST_VALUE) >= 0 ? frame(keys) : null;
    AggregateSpec aggregate = kind == Kind.AGGREGATE ? aggregate(over, arguments) : null;
    window
        .calls()
        .add(
            new WindowCall(
                kind,
                arguments,
                over.ignoreNulls(),
                frame,
                aggregate,
                result,
                Domain.of(over.getType())));
    return new RexInputRef(result, over.getType());
  }

  private WindowSpec window(RexWindow keys) {
    List<Integer> partition = keys.partitionKeys.stream().map(this::columnOf).toList();
    List<RelFieldCollation> order =
        keys.orderKeys.stream()
            .map(
                key ->
                    new RelFieldCollation(
                        columnOf(key.left), key.getDirection(), key.getNullDirection()))
            .toList();
    List<RelDataType> types = RexUtil.types(columns);
    return new WindowSpec(
        partition.stream().map(column -> SortKeys.ascending(column, types)).toList(),
        order.stream().map(key -> SortKeys.of(key, types)).toList(),
        new ArrayList<>());
  }

  private AggregateSpec aggregate(RexOver over, List<Integer> arguments) {
    boolean approximate = over.getAggOperator().equals(SqlStdOperatorTable.APPROX_COUNT_DISTINCT);
    AggregateCall call =
        AggregateCall.create(
            over.getParserPosition(),
            over.getAggOperator(),
            over.isDistinct() || approximate,
            approximate,
            over.ignoreNulls(),
            List.of(),
            arguments,
            -1,
            null,
            RelCollations.EMPTY,
            over.getType(),
            null);
    return AggregateLowering.lower(call, columns);
  }

  private FrameSpec frame(RexWindow window) {
    Exclusion exclusion =
        switch (window.getExclude()) {
          case EXCLUDE_NO_OTHER -> Exclusion.NO_OTHERS;
          case EXCLUDE_CURRENT_ROW -> Exclusion.CURRENT_ROW;
          case EXCLUDE_TIES -> Exclusion.TIES;
          case EXCLUDE_GROUP -> Exclusion.GROUP;
        };
    RexNode endOffset = window.getUpperBound().getOffset();
    boolean onlyGrows =
        window.getLowerBound().isUnbounded()
            && exclusion == Exclusion.NO_OTHERS
            && (endOffset == null || !RexUtil.containsInputRef(endOffset));
    return new FrameSpec(
        window.isRows(),
        edge(window.getLowerBound()),
        edge(window.getUpperBound()),
        exclusion,
        onlyGrows);
  }

  private Edge edge(RexWindowBound bound) {
    if (bound.isUnbounded()) {
      return new Edge(bound.isPreceding() ? Side.FIRST_ROW : Side.LAST_ROW, -1);
    }
    return bound.isCurrentRow()
        ? new Edge(Side.CURRENT_ROW, -1)
        : new Edge(
            bound.isPreceding() ? Side.PRECEDING : Side.FOLLOWING,
            columnOf(requireNonNull(bound.getOffset())));
  }

  /** Returns the column that holds an expression, and adds one if there is none. */
  private int columnOf(RexNode expression) {
    return expression instanceof RexInputRef reference
        ? reference.getIndex()
        : positions.computeIfAbsent(expression, this::add);
  }

  private int add(RexNode expression) {
    columns.add(expression);
    return columns.size() - 1;
  }
}
