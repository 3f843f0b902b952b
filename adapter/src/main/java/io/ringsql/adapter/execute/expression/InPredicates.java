package io.ringsql.adapter.execute.expression;

import static java.util.Objects.requireNonNull;

import io.ringsql.adapter.type.runtime.Execution;
import io.ringsql.adapter.type.runtime.Expression;
import io.ringsql.adapter.type.value.Equality;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Answers IN through a hash set, whether the list is an array or is spelled out with OR. */
final class InPredicates {
  private InPredicates() {}

  /** The set made from the array that IN_LIST last saw in an execution. */
  private static final class LastList {
    @Nullable Object list;
    TupleSet set = new TupleSet();
  }

  static Expression inArray(Expression probe, Expression array) {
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
  static Expression inColumns(List<Expression> probes, List<Expression> arrays) {
    return (row, execution) ->
        execution
            .state(
                arrays,
                TupleSet.class,
                () ->
                    zip(
                        arrays.stream()
                            .<List<?>>map(
                                array -> (List<?>) requireNonNull(array.evaluate(row, execution)))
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

  static Expression inTuples(List<Expression> probes, List<List<Expression>> members) {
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
