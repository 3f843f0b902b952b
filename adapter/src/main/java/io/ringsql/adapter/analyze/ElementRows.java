package io.ringsql.adapter.analyze;

import static java.util.Objects.requireNonNull;

import io.ringsql.adapter.analyze.algebra.DeferredOperator;
import io.ringsql.adapter.analyze.algebra.Trees;
import io.ringsql.adapter.type.function.SeriesFunction;
import io.ringsql.storage.error.SqlState;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Uncollect;
import org.apache.calcite.rel.logical.LogicalCorrelate;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.logical.LogicalValues;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLocalRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSpecialOperator;

/**
 * Turns a projection that calls functions such as UNNEST into a lateral join with their elements.
 * As in PostgreSQL, several calls advance side by side, windows see the rows before the join, and
 * all else is computed for each row after it.
 */
final class ElementRows extends RexShuttle {
  private static final SqlOperator ELEMENT = new Element();

  private final Project project;
  private final RexBuilder builder;

  /** The input's columns, and then what is computed before the join. */
  private final List<RexNode> before;

  private final List<RexNode> collections = new ArrayList<>();

  private ElementRows(Project project) {
    this.project = project;
    this.builder = project.getCluster().getRexBuilder();
    this.before = new ArrayList<>(builder.identityProjects(project.getInput().getRowType()));
  }

  /** Returns what stands for each element of an array. It is null where a longer one goes on. */
  static RexNode elementOf(RingRexBuilder builder, RexNode array) {
    RelDataType element = requireNonNull(array.getType().getComponentType());
    RelDataType nullable = builder.types().createTypeWithNullability(element, true);
    RexNode padded =
        element.isNullable()
            ? array
            : builder.cast(array, builder.types().createArrayType(nullable, -1), false);
    return builder.makeCall(nullable, ELEMENT, List.of(padded));
  }

  static boolean isElement(RexNode node) {
    return node instanceof RexCall call && call.getOperator().equals(ELEMENT);
  }

  /** PostgreSQL gives the elements their rows after a sorted DISTINCT ON, unless they are a key. */
  static void checkDistinctOn(RelNode rows, List<RelFieldCollation> keys) {
    if (rows instanceof Project project
        && project.getProjects().stream().anyMatch(ElementRows::hasElement)
        && keys.stream()
            .noneMatch(key -> hasElement(project.getProjects().get(key.getFieldIndex())))) {
      throw SqlState.UNSUPPORTED.error(
          "With DISTINCT ON, a function that returns rows must be a key. Put it in FROM, or in an outer query");
    }
  }

  /** Returns any other node as it is. */
  static RelNode expand(RelNode rel) {
    return rel instanceof Project project
            && project.getProjects().stream().anyMatch(ElementRows::hasElement)
        ? expand(new ElementRows(project).joinInnermost())
        : rel;
  }

  private RelNode joinInnermost() {
    List<RexNode> columns = apply(project.getProjects());
    RelNode left =
        LogicalProject.create(
            project.getInput(), List.of(), before, (List<String>) null, project.getVariablesSet());
    RelOptCluster cluster = project.getCluster();
    CorrelationId id = cluster.createCorrel();
    RexNode row = builder.makeCorrel(left.getRowType(), id);
    RelNode arrays =
        LogicalProject.create(
            LogicalValues.createOneRow(cluster),
            List.of(),
            collections.stream()
                .map(
                    array ->
                        Trees.replaceFields(
                            array, field -> builder.makeFieldAccess(row, field.getIndex())))
                .toList(),
            (List<String>) null,
            Set.of());
    // With names, an element that is a row stays one column.
    RelNode elements =
        Uncollect.create(arrays.getTraitSet(), arrays, false, arrays.getRowType().getFieldNames());
    RelNode joined =
        LogicalCorrelate.create(
            left,
            elements,
            List.of(),
            id,
            RelOptUtil.InputFinder.bits(collections, null),
            JoinRelType.INNER);
    return LogicalProject.create(
        joined,
        List.of(),
        new ElementFields().apply(columns),
        project.getRowType(),
        project.getVariablesSet());
  }

  @Override
  public RexNode visitOver(RexOver over) {
    return computeBefore(over);
  }

  @Override
  public RexNode visitCall(RexCall call) {
    if (!isElement(call) || hasElement(call.getOperands().get(0))) {
      return super.visitCall(call);
    }
    RexNode array = call.getOperands().get(0);
    // A series is no value that a row could hold, so only its operands are computed before.
    collections.add(
        array instanceof RexCall series
                && series.getOperator().getName().equals(SeriesFunction.NAME)
            ? series.clone(
                series.getType(), series.getOperands().stream().map(this::computeBefore).toList())
            : computeBefore(array));
    return new RexLocalRef(collections.size() - 1, call.getType());
  }

  private RexNode computeBefore(RexNode value) {
    before.add(value);
    return new RexInputRef(before.size() - 1, value.getType());
  }

  private static boolean hasElement(RexNode expression) {
    return Trees.contains(expression, ElementRows::isElement);
  }

  /** An element has a local number until it is known how many columns precede it. */
  private final class ElementFields extends RexShuttle {
    @Override
    public RexNode visitLocalRef(RexLocalRef element) {
      return new RexInputRef(before.size() + element.getIndex(), element.getType());
    }
  }

  private static final class Element extends SqlSpecialOperator implements DeferredOperator {
    Element() {
      super("UNNEST", SqlKind.OTHER_FUNCTION);
    }
  }
}
