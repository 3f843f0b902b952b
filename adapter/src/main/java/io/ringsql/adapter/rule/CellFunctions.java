package io.ringsql.adapter.rule;

import io.ringsql.adapter.algebra.TableRead;
import io.ringsql.adapter.algebra.Trees;
import io.ringsql.adapter.expression.CellFunction;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.read.Selector;
import io.ringsql.storage.schema.Column;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.RelFactories;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexUtil;

/** Replaces each {@link CellFunction} by a field, which it threads up from the column's read. */
final class CellFunctions extends RexShuttle {
  private RelNode input;

  private CellFunctions(RelNode input) {
    this.input = input;
  }

  static RelNode select(RelNode plan) {
    return Trees.rewrite(plan, CellFunctions::replaceIn);
  }

  private static RelNode replaceIn(RelNode node) {
    boolean hasCalls =
        Trees.callsAndParameters(node).stream()
            .anyMatch(part -> part instanceof RexCall call && call.op instanceof CellFunction);
    if (!hasCalls) {
      return node;
    }
    CellFunctions replacer = new CellFunctions(node.getInput(0));
    if (node instanceof Project project) {
      List<RexNode> fields = replacer.apply(project.getProjects());
      return LogicalProject.create(replacer.input, List.of(), fields, node.getRowType(), Set.of());
    }
    if (node instanceof Filter filter) {
      RexNode condition = replacer.apply(filter.getCondition());
      int width = node.getRowType().getFieldCount();
      return pick(
          LogicalFilter.create(replacer.input, condition), IntStream.range(0, width).boxed());
    }
    throw SqlState.UNSUPPORTED.error("WRITETIME and TTL cannot be in ON. Move them to WHERE");
  }

  @Override
  public RexNode visitCall(RexCall call) {
    if (!(call.getOperator() instanceof CellFunction function)) {
      return super.visitCall(call);
    }
    input = withCellField(input, call.getOperands().get(0), function);
    return lastField(input);
  }

  /** Returns {@code rel} with one more field at its end, which holds the function's value. */
  private static RelNode withCellField(RelNode rel, RexNode operand, CellFunction function) {
    if (!(operand instanceof RexInputRef reference)) {
      throw notAColumn(function);
    }
    int field = reference.getIndex();
    if (rel instanceof TableRead read) {
      Column column = read.columnAt(field);
      if (column == null || (column.isKey() && !function.isInternal())) {
        throw notAColumn(function);
      }
      return read.withSelectors(plus(read.selectors(), new Selector(column, function.aspect())));
    }
    if (rel instanceof Project project) {
      RelNode below = withCellField(project.getInput(), project.getProjects().get(field), function);
      return project(below, plus(project.getProjects(), lastField(below)));
    }
    if (rel instanceof Filter || rel instanceof Sort) {
      return Trees.mapInputs(rel, below -> withCellField(below, operand, function));
    }
    if (rel instanceof LogicalJoin join) {
      return withCellField(join, field, function);
    }
    throw notAColumn(function);
  }

  private static RelNode withCellField(Join join, int field, CellFunction function) {
    RelNode left = join.getLeft();
    RelNode right = join.getRight();
    int leftWidth = left.getRowType().getFieldCount();
    if (field >= leftWidth) {
      RexNode column = RexInputRef.of(field - leftWidth, right.getRowType());
      return join.copy(join.getTraitSet(), List.of(left, withCellField(right, column, function)));
    }
    RelNode widened = withCellField(left, RexInputRef.of(field, left.getRowType()), function);
    RexNode condition = RexUtil.shift(join.getCondition(), leftWidth, 1);
    RelNode joined =
        join.copy(join.getTraitSet(), condition, widened, right, join.getJoinType(), false);
    Stream<Integer> others =
        IntStream.range(0, joined.getRowType().getFieldCount()).filter(i -> i != leftWidth).boxed();
    return pick(joined, Stream.concat(others, Stream.of(leftWidth)));
  }

  private static RelNode pick(RelNode rel, Stream<Integer> fields) {
    return project(rel, fields.<RexNode>map(i -> RexInputRef.of(i, rel.getRowType())).toList());
  }

  private static RelNode project(RelNode rel, List<RexNode> fields) {
    return RelFactories.DEFAULT_PROJECT_FACTORY.createProject(
        rel, List.of(), fields, null, Set.of());
  }

  private static RexNode lastField(RelNode rel) {
    return RexInputRef.of(rel.getRowType().getFieldCount() - 1, rel.getRowType());
  }

  private static <T> List<T> plus(List<T> list, T last) {
    return Stream.concat(list.stream(), Stream.of(last)).toList();
  }

  private static RingSqlException notAColumn(CellFunction function) {
    return SqlState.INVALID_STATEMENT.error(
        "%s takes a table's column that is not in its primary key", function.getName());
  }
}
