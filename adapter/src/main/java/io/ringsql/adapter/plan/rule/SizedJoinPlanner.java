package io.ringsql.adapter.plan.rule;

import com.google.common.collect.Lists;
import io.ringsql.adapter.analyze.algebra.LookupJoin;
import io.ringsql.adapter.analyze.algebra.Origin;
import io.ringsql.adapter.analyze.algebra.SizedJoin;
import io.ringsql.adapter.analyze.algebra.TableRead;
import io.ringsql.adapter.analyze.algebra.Trees;
import io.ringsql.adapter.plan.estimate.JoinGraph;
import io.ringsql.adapter.plan.estimate.JoinSizes;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * Orders each run of joins by estimated sizes, and decides for each join which side it holds, or
 * whether it looks up its right side.
 *
 * @param byKey plans what runs many times, such as the right side of a lookup, and what is not a
 *     {@link JoinGraph}
 */
record SizedJoinPlanner(InputCosts costs, Lookups lookups, JoinPlanner byKey) {

  RelNode plan(RelNode rel) {
    return order(withDrivingSubqueries(rel));
  }

  /** Lets subqueries come first, where their few values can spare the outer table's read. */
  private RelNode withDrivingSubqueries(RelNode rel) {
    DrivingSubqueries driving =
        rel instanceof Join top ? DrivingSubqueries.of(top, join -> true, this::gains) : null;
    if (driving == null) {
      return Trees.mapInputs(rel, this::withDrivingSubqueries);
    }
    RelNode joined = withDrivingSubqueries(driving.joined());
    for (Join semi : driving.rechecks()) {
      joined = semi.copy(semi.getTraitSet(), List.of(joined, semi.getRight()));
    }
    return joined;
  }

  private boolean gains(TableRead read, Set<Origin> given, Collection<Join> semiJoins) {
    InputCosts.Lookup lookup = costs.ofLookup(read, given);
    double keys =
        semiJoins.stream()
            .mapToDouble(semi -> costs.estimator().of(semi.getRight()).rows())
            .reduce(1, (one, other) -> one * other);
    return lookup != null && lookup.cost(keys) < costs.ofReads(read);
  }

  private RelNode order(RelNode rel) {
    JoinGraph graph = JoinGraph.of(rel);
    if (graph != null) {
      return new Assembly(graph, graph.result())
          .selecting(rel.getCluster().getRexBuilder().identityProjects(rel.getRowType()), rel);
    } else if (rel instanceof Project project) {
      graph = JoinGraph.of(project.getInput());
      if (graph != null) {
        List<Integer> used = RelOptUtil.InputFinder.bits(project.getProjects(), null).asList();
        return new Assembly(graph, Lists.transform(used, graph.result()::get))
            .selecting(project.getProjects(), rel);
      }
    }
    return rel instanceof Join join && join.getJoinType() == JoinRelType.INNER
        ? byKey.plan(rel)
        : Trees.mapInputs(rel, this::order);
  }

  /** Planned joins, and which of the graph's fields they give. */
  private record Part(RelNode rel, List<Integer> fields) {}

  /** Turns one graph's cheapest tree into algebra. */
  private final class Assembly {
    private final JoinGraph graph;
    private final ImmutableBitSet wanted;
    private final JoinSizes sizes;
    private final JoinCosts joinCosts;
    private final RexBuilder rexBuilder;

    Assembly(JoinGraph graph, List<Integer> wanted) {
      this.graph = graph;
      this.wanted = ImmutableBitSet.of(wanted);
      this.sizes = new JoinSizes(graph, costs.estimator());
      this.joinCosts = new JoinCosts(graph, sizes, costs, this.wanted);
      this.rexBuilder = graph.inputs().get(0).rel().getCluster().getRexBuilder();
    }

    /** Returns what replaces {@code original}, which gives {@code values} of the graph's result. */
    RelNode selecting(List<? extends RexNode> values, RelNode original) {
      Part joined = joined(JoinSearch.cheapest(graph, joinCosts));
      List<RexNode> moved =
          values.stream()
              .map(
                  value ->
                      Trees.moveFields(
                          value, field -> joined.fields().indexOf(graph.result().get(field))))
              .toList();
      return LogicalProject.create(joined.rel(), List.of(), moved, original.getRowType(), Set.of());
    }

    private Part joined(JoinTree tree) {
      JoinTree.Step step = tree.step();
      if (step == null) {
        JoinGraph.Input input = graph.inputs().get(tree.input());
        return new Part(order(input.rel()), input.fields().asList());
      }
      JoinRelType type = joinCosts.typeOf(step.right());
      List<RexNode> tests = newConditions(step.left().set(), step.right().set());
      List<RexNode> on =
          type == JoinRelType.INNER ? tests : graph.inputs().get(step.right().input()).on();
      Part left = narrowed(step.left());
      Part both =
          step.method() == JoinTree.Method.LOOKUP ? lookup(left, step.right(), on, type) : null;
      if (both == null) {
        Part right = narrowed(step.right());
        List<Integer> fields = concat(left.fields(), right.fields());
        SizedJoin.Sizes choice =
            new SizedJoin.Sizes(
                step.method() == JoinTree.Method.BUILD_LEFT,
                step.left().rows(),
                step.right().rows());
        both =
            new Part(
                new SizedJoin(left.rel(), right.rel(), over(fields, on), type, choice), fields);
      }
      List<Integer> fields = type.projectsRight() ? both.fields() : left.fields();
      return new Part(
          type == JoinRelType.INNER || tests.isEmpty()
              ? both.rel()
              : LogicalFilter.create(both.rel(), over(fields, tests)),
          fields);
    }

    private @Nullable Part lookup(Part left, JoinTree right, List<RexNode> on, JoinRelType type) {
      JoinGraph.Input input = graph.inputs().get(right.input());
      List<Integer> fields = concat(left.fields(), input.fields().asList());
      LookupJoin join =
          lookups.tryJoin(
              left.rel(), input.rel(), over(fields, on), type, Slices.Narrowing.BY_VALUES);
      return join == null
          ? null
          : new Part(
              join.copy(join.getTraitSet(), List.of(left.rel(), byKey.plan(join.getRight()))),
              fields);
    }

    /** Returns the conditions that two sets can test together, and neither has tested alone. */
    private List<RexNode> newConditions(long left, long right) {
      List<RexNode> tests = new ArrayList<>();
      for (JoinGraph.EqualFields equal : graph.equalities()) {
        List<Integer> ofLeft = standingFor(equal, left);
        List<Integer> ofRight = standingFor(equal, right);
        if (!ofLeft.isEmpty() && !ofRight.isEmpty()) {
          ofRight.forEach(field -> tests.add(equality(ofLeft.get(0), field)));
          ofLeft.stream().skip(1).forEach(field -> tests.add(equality(field, ofRight.get(0))));
        }
      }
      for (JoinGraph.Condition each : graph.conditions()) {
        if (isTested(each, left | right) && !isTested(each, left) && !isTested(each, right)) {
          tests.add(each.test());
        }
      }
      return tests;
    }

    private boolean isTested(JoinGraph.Condition condition, long set) {
      return Long.bitCount(set) > 1 && JoinGraph.hasAll(set, condition.needs());
    }

    /**
     * Returns a set's part of some equal fields. Once a join has made them equal, the field of the
     * smallest input stands for all, since keys that filter it reach the other inputs through it.
     */
    private List<Integer> standingFor(JoinGraph.EqualFields equal, long set) {
      List<Integer> fields =
          equal.fields().asList().stream()
              .filter(field -> JoinGraph.has(set, graph.ownerOf(field)))
              .toList();
      return Long.bitCount(equal.inputs() & set) < 2
          ? fields
          : List.of(
              Collections.min(
                  fields,
                  Comparator.comparingDouble(field -> sizes.ofInput(graph.ownerOf(field)).rows())));
    }

    private RexNode equality(int one, int other) {
      return rexBuilder.makeCall(SqlStdOperatorTable.EQUALS, graph.field(one), graph.field(other));
    }

    /** Drops the fields that only the joins so far have needed. */
    private Part narrowed(JoinTree tree) {
      Part part = joined(tree);
      if (tree.step() == null) {
        return part;
      }
      ImmutableBitSet.Builder needed = wanted.rebuild();
      graph.equalities().stream()
          .filter(equal -> !JoinGraph.hasAll(tree.set(), equal.inputs()))
          .forEach(equal -> needed.addAll(standingFor(equal, tree.set())));
      graph.conditions().stream()
          .filter(each -> !isTested(each, tree.set()))
          .forEach(each -> needed.addAll(RelOptUtil.InputFinder.bits(each.test())));
      for (int input = 0; input < graph.inputs().size(); input++) {
        if (!JoinGraph.has(tree.set(), input)) {
          needed.addAll(RelOptUtil.InputFinder.bits(graph.inputs().get(input).on(), null));
        }
      }
      List<Integer> kept = part.fields().stream().filter(needed::get).toList();
      if (kept.isEmpty() || kept.size() == part.fields().size()) {
        return part;
      }
      RelDataType type = part.rel().getRowType();
      List<Integer> places = kept.stream().map(part.fields()::indexOf).toList();
      return new Part(
          Trees.project(
              part.rel(),
              places.stream().<RexNode>map(place -> RexInputRef.of(place, type)).toList(),
              places.stream().map(type.getFieldNames()::get).toList()),
          kept);
    }

    private RexNode over(List<Integer> fields, List<RexNode> conjuncts) {
      return Trees.moveFields(RexUtil.composeConjunction(rexBuilder, conjuncts), fields::indexOf);
    }
  }

  private static List<Integer> concat(List<Integer> first, List<Integer> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}
