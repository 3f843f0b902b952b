package io.ringsql.adapter.execute.expression;

import static java.util.Objects.requireNonNull;

import io.ringsql.adapter.execute.buffer.TupleSet;
import io.ringsql.adapter.type.runtime.Expression;
import io.ringsql.adapter.type.runtime.ExpressionContext;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Answers IN through a hash set, whether the list is an array or is spelled out with OR. */
final class InPredicates {
  private InPredicates() {}

  /** The last array that IN_LIST saw in an execution, and the hash set built from it. */
  private static final class LastList {
    volatile Hashed hashed = new Hashed(null, new TupleSet());
  }

  private record Hashed(@Nullable Object list, TupleSet set) {}

  static Expression inArray(Expression probe, Expression array) {
    Object owner = new Object();
    return (row, execution) -> {
      Object list = array.evaluate(row, execution);
      if (list == null) {
        return null;
      }
      LastList last = execution.state(owner, LastList.class, LastList::new);
      Hashed hashed = last.hashed;
      if (hashed.list() != list) {
        hashed = new Hashed(list, new TupleSet());
        for (Object element : (List<?>) list) {
          hashed.set().add(new @Nullable Object[] {element});
        }
        last.hashed = hashed;
      }
      return hashed.set().contains(new @Nullable Object[] {probe.evaluate(row, execution)});
    };
  }

  /** The arrays are arguments of the statement, so one set serves the whole execution. */
  static Expression inColumns(List<Expression> probes, List<Expression> arrays) {
    return (row, execution) ->
        execution
            .state(
                arrays, TupleSet.class, () -> zip(Expression.evaluateAll(arrays, row, execution)))
            .contains(Expression.evaluateAll(probes, row, execution));
  }

  private static TupleSet zip(@Nullable Object[] arrays) {
    List<List<?>> columns =
        Arrays.stream(arrays).<List<?>>map(array -> (List<?>) requireNonNull(array)).toList();
    TupleSet set = new TupleSet();
    for (int i = 0; i < columns.get(0).size(); i++) {
      int position = i;
      set.add(columns.stream().map(column -> column.get(position)).toArray());
    }
    return set;
  }

  static Expression inTuples(List<Expression> probes, List<List<Expression>> members) {
    return (row, execution) ->
        execution
            .state(members, TupleSet.class, () -> setOf(members, execution))
            .contains(Expression.evaluateAll(probes, row, execution));
  }

  private static TupleSet setOf(List<List<Expression>> members, ExpressionContext execution) {
    TupleSet set = new TupleSet();
    members.forEach(
        member -> set.add(Expression.evaluateAll(member, Expression.NO_ROW, execution)));
    return set;
  }
}
