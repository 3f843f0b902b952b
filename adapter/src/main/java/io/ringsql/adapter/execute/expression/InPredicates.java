package io.ringsql.adapter.execute.expression;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import io.ringsql.adapter.analyze.algebra.RexConstants;
import io.ringsql.adapter.execute.Execution;
import io.ringsql.adapter.execute.Expression;
import io.ringsql.adapter.type.Casts;
import io.ringsql.adapter.type.value.Equality;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/** Answers IN through a hash set, whether the list is an array or is spelled out with OR. */
final class InPredicates {
  /** Below this, comparing each one costs less than building a set. */
  private static final int FEWEST_TO_HASH = 5;

  private InPredicates() {}

  /** A conjunction of equalities, each between an expression and a constant. */
  private record Tuple(RexNode term, List<RexNode> probes, List<RexNode> constants) {}

  /** The set made from the array that IN_LIST last saw in an execution. */
  private static final class LastList {
    @Nullable Object list;
    TupleSet set = new TupleSet();
  }

  static Expression inList(RexCall call, ExpressionCompiler compiler) {
    Expression probe = compiler.compile(call.getOperands().get(0));
    Expression array = compiler.compile(call.getOperands().get(1));
    Object owner = new Object();
    return (row, execution) -> {
      Object list = array.evaluate(row, execution);
      if (list == null) {
        return null;
      }
      LastList last = execution.state(owner, LastList.class, LastList::new);
      if (last.list != list) {
        last.list = list;
        last.set = new TupleSet();
        for (Object element : (List<?>) list) {
          last.set.add(Collections.singletonList(Equality.key(element)));
        }
      }
      return last.set.contains(
          Collections.singletonList(Equality.key(probe.evaluate(row, execution))));
    };
  }

  /** The arrays are arguments of the statement, so one set serves the whole execution. */
  static Expression inTuples(RexCall call, ExpressionCompiler compiler) {
    List<List<Expression>> pairs = Lists.partition(compiler.compileAll(call.getOperands()), 2);
    List<Expression> probes = pairs.stream().map(pair -> pair.get(0)).toList();
    return (row, execution) ->
        execution
            .state(
                pairs,
                TupleSet.class,
                () ->
                    zip(
                        pairs.stream()
                            .<List<?>>map(
                                pair ->
                                    (List<?>) requireNonNull(pair.get(1).evaluate(row, execution)))
                            .toList()))
            .contains(keys(probes, row, execution));
  }

  private static TupleSet zip(List<List<?>> columns) {
    TupleSet set = new TupleSet();
    for (int i = 0; i < columns.get(0).size(); i++) {
      List<@Nullable Object> tuple = new ArrayList<>(columns.size());
      for (List<?> column : columns) {
        tuple.add(Equality.key(column.get(i)));
      }
      set.add(tuple);
    }
    return set;
  }

  /** Compiles the terms of an OR. Those that differ only in constants become one lookup. */
  static List<Expression> alternatives(List<RexNode> terms, ExpressionCompiler compiler) {
    if (terms.size() < FEWEST_TO_HASH) {
      return compiler.compileAll(terms);
    }
    List<List<Tuple>> groups = new ArrayList<>();
    Map<List<RexNode>, List<Tuple>> byProbes = new HashMap<>();
    for (RexNode term : terms) {
      Tuple tuple = tupleOf(term);
      if (tuple.probes().isEmpty()) {
        groups.add(List.of(tuple));
        continue;
      }
      // A group runs where its first term stood, so a term that guards it still comes first.
      List<Tuple> group = byProbes.computeIfAbsent(tuple.probes(), probes -> new ArrayList<>());
      if (group.isEmpty()) {
        groups.add(group);
      }
      group.add(tuple);
    }
    List<Expression> alternatives = new ArrayList<>();
    for (List<Tuple> group : groups) {
      if (group.size() >= FEWEST_TO_HASH) {
        alternatives.add(lookup(group, compiler));
      } else {
        group.forEach(tuple -> alternatives.add(compiler.compile(tuple.term())));
      }
    }
    return alternatives;
  }

  /** Returns a tuple with no probes if the term has another form. */
  private static Tuple tupleOf(RexNode term) {
    List<RexNode> probes = new ArrayList<>();
    List<RexNode> constants = new ArrayList<>();
    for (RexNode part : term.isA(SqlKind.AND) ? ((RexCall) term).getOperands() : List.of(term)) {
      List<RexNode> sides = part.isA(SqlKind.EQUALS) ? ((RexCall) part).getOperands() : List.of();
      int constant = sides.isEmpty() || RexConstants.isFixed(sides.get(1)) ? 1 : 0;
      if (sides.isEmpty()
          || !RexConstants.isFixed(sides.get(constant))
          || !RexUtil.isDeterministic(sides.get(1 - constant))
          || !Casts.isUnchanged(sides.get(0).getType(), sides.get(1).getType())) {
        return new Tuple(term, List.of(), List.of());
      }
      probes.add(sides.get(1 - constant));
      constants.add(sides.get(constant));
    }
    return new Tuple(term, probes, constants);
  }

  private static Expression lookup(List<Tuple> group, ExpressionCompiler compiler) {
    List<Expression> probes = compiler.compileAll(group.get(0).probes());
    ExpressionCompiler forConstants = compiler.forConstants();
    List<List<Expression>> members =
        group.stream().map(tuple -> forConstants.compileAll(tuple.constants())).toList();
    return (row, execution) -> {
      TupleSet set =
          execution.state(
              members,
              TupleSet.class,
              () -> {
                TupleSet built = new TupleSet();
                members.forEach(member -> built.add(keys(member, row, execution)));
                return built;
              });
      return set.contains(keys(probes, row, execution));
    };
  }

  private static List<@Nullable Object> keys(
      List<Expression> inputs, @Nullable Object[] row, Execution execution) {
    List<@Nullable Object> keys = new ArrayList<>(inputs.size());
    for (Expression input : inputs) {
      keys.add(Equality.key(input.evaluate(row, execution)));
    }
    return keys;
  }
}
