package io.ringsql.adapter.execute.join;

import io.ringsql.adapter.execute.read.PassedKeys;
import io.ringsql.adapter.plan.physical.JoinSpec;
import io.ringsql.adapter.plan.physical.JoinType;
import io.ringsql.adapter.plan.physical.PlanNode;
import io.ringsql.adapter.plan.physical.Scalar;
import io.ringsql.storage.read.Selector;
import java.util.List;
import java.util.stream.Stream;

/**
 * Finds the reads from which a column's values come unchanged. If a join will drop the rows that
 * have some value there, those reads may drop theirs, and no other row of the result changes.
 */
final class KeyRoutes {
  private KeyRoutes() {}

  /** Returns the reads of one input for each of a join's keys. */
  static List<List<PassedKeys.Target>> of(PlanNode.Join join, boolean left) {
    return join.spec().equalities().stream()
        .map(
            pair ->
                pair.nullMatches() || join.spec().build() == JoinSpec.BuildSide.SMALLER
                    ? List.<PassedKeys.Target>of()
                    : sources(left ? join.left() : join.right(), left ? pair.left() : pair.right())
                        .distinct()
                        .toList())
        .toList();
  }

  private static Stream<PassedKeys.Target> sources(PlanNode node, Scalar value) {
    return value instanceof Scalar.Column column ? sources(node, column.index()) : Stream.empty();
  }

  private static Stream<PassedKeys.Target> sources(PlanNode node, int column) {
    if (node instanceof PlanNode.Read read) {
      return read.selectors().get(column).kind() == Selector.Aspect.VALUE
          ? Stream.of(new PassedKeys.Target(read.plan(), column))
          : Stream.empty();
    } else if (node instanceof PlanNode.Filter filter) {
      return sources(filter.input(), column);
    } else if (node instanceof PlanNode.Project project) {
      return sources(project.input(), project.columns().get(column));
    } else if (node instanceof PlanNode.Distinct distinct) {
      return sources(distinct.input(), column);
    } else if (node instanceof PlanNode.SetOperation operation
        && operation.kind() == PlanNode.SetOperation.Kind.UNION) {
      return operation.inputs().stream().flatMap(input -> sources(input, column));
    } else if (node instanceof PlanNode.Aggregate aggregate && aggregate.sets().size() == 1) {
      PlanNode.Aggregate.Grouping set = aggregate.sets().get(0);
      int key = set.keyPositions().indexOf(column);
      return key < 0 ? Stream.empty() : sources(aggregate.input(), set.keyColumns().get(key));
    } else if (node instanceof PlanNode.BatchedJoin lookup
        && column < lookup.join().spec().leftWidth()) {
      return sources(lookup.join().left(), column);
    }
    return node instanceof PlanNode.Join join ? throughJoin(join, column) : Stream.empty();
  }

  /**
   * A side that can be padded with nulls is left alone, since dropping its rows would make others.
   */
  private static Stream<PassedKeys.Target> throughJoin(PlanNode.Join join, int column) {
    JoinSpec spec = join.spec();
    boolean onLeft = column < spec.leftWidth();
    if (onLeft ? spec.type().keepsUnmatchedRight() : spec.type().keepsUnmatchedLeft()) {
      return Stream.empty();
    }
    Scalar own = new Scalar.Column(onLeft ? column : column - spec.leftWidth());
    Stream<PassedKeys.Target> direct = sources(onLeft ? join.left() : join.right(), own);
    if (spec.type() != JoinType.INNER && spec.type() != JoinType.SEMI) {
      return direct;
    }
    return Stream.concat(
        direct,
        spec.equalities().stream()
            .filter(pair -> own.equals(onLeft ? pair.left() : pair.right()))
            .limit(1)
            .flatMap(
                pair ->
                    onLeft
                        ? sources(join.right(), pair.right())
                        : sources(join.left(), pair.left())));
  }
}
