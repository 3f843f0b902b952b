package io.ringsql.adapter.analyze.algebra;

import io.ringsql.adapter.type.runtime.PlanningThread;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;
import org.jspecify.annotations.Nullable;

/** Searches and rewrites trees of relational and scalar expressions. */
public final class Trees {
  private Trees() {}

  /** Replaces each input of {@code rel}, and copies it only if one changed. */
  public static RelNode mapInputs(RelNode rel, UnaryOperator<RelNode> change) {
    PlanningThread.checkpoint();
    List<RelNode> inputs = rel.getInputs().stream().map(change).toList();
    return inputs.equals(rel.getInputs()) ? rel : rel.copy(rel.getTraitSet(), inputs);
  }

  /** Changes every node of a tree, inputs first. It does not enter subqueries. */
  public static RelNode rewrite(RelNode rel, UnaryOperator<RelNode> change) {
    return change.apply(mapInputs(rel, input -> rewrite(input, change)));
  }

  /** Returns every node of a tree, parents first. It does not enter subqueries. */
  public static Stream<RelNode> nodes(RelNode rel) {
    return Stream.concat(Stream.of(rel), rel.getInputs().stream().flatMap(Trees::nodes));
  }

  /** Returns every node of a tree that is not optimized yet, and of its subqueries. */
  public static Stream<RelNode> withSubqueries(RelNode root) {
    return nodes(root).flatMap(Trees::withOwnSubqueries);
  }

  /** Returns a node, and every node of the subqueries in its own expressions. */
  public static Stream<RelNode> withOwnSubqueries(RelNode rel) {
    return Stream.concat(
        Stream.of(rel), subqueries(rel).stream().flatMap(each -> withSubqueries(each.rel)));
  }

  /** Returns the subqueries in the expressions of one node that is not optimized yet. */
  public static List<RexSubQuery> subqueries(RelNode rel) {
    List<RexSubQuery> found = new ArrayList<>();
    rel.accept(
        new RexShuttle() {
          @Override
          public RexNode visitSubQuery(RexSubQuery subquery) {
            found.add(subquery);
            return super.visitSubQuery(subquery);
          }
        });
    return found;
  }

  /** Says whether {@code node} or a part of it passes {@code test}. */
  public static boolean contains(RexNode node, Predicate<RexNode> test) {
    PlanningThread.checkpoint();
    if (test.test(node)) {
      return true;
    }
    if (node instanceof RexFieldAccess access) {
      return contains(access.getReferenceExpr(), test);
    }
    if (node instanceof RexCall call) {
      for (RexNode operand : call.getOperands()) {
        if (contains(operand, test)) {
          return true;
        }
      }
    }
    return false;
  }

  /** Returns the calls and parameters in the expressions of one relational node. */
  public static List<RexNode> callsAndParameters(RelNode rel) {
    PlanningThread.checkpoint();
    List<RexNode> found = new ArrayList<>();
    rel.accept(
        new RexShuttle() {
          @Override
          public RexNode visitCall(RexCall call) {
            found.add(call);
            return super.visitCall(call);
          }

          @Override
          public RexNode visitDynamicParam(RexDynamicParam parameter) {
            found.add(parameter);
            return parameter;
          }
        });
    return found;
  }

  /** Replaces each reference to an input's field. */
  public static RexNode replaceFields(RexNode node, Function<RexInputRef, RexNode> change) {
    return node.accept(
        new RexShuttle() {
          @Override
          public RexNode visitInputRef(RexInputRef field) {
            return change.apply(field);
          }
        });
  }

  /** Points each reference to an input's field at the place that the field has moved to. */
  public static RexNode moveFields(RexNode node, IntUnaryOperator moved) {
    return replaceFields(
        node, field -> new RexInputRef(moved.applyAsInt(field.getIndex()), field.getType()));
  }

  /** Projects columns without Calcite's builder, which would merge and simplify them. */
  public static RelNode project(
      RelNode input, List<RexNode> columns, @Nullable List<String> names) {
    return LogicalProject.create(input, List.of(), columns, names, Set.of());
  }
}
