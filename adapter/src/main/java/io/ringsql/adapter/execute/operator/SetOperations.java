package io.ringsql.adapter.execute.operator;

import com.google.common.collect.Iterators;
import io.ringsql.adapter.execute.BatchCursor;
import io.ringsql.adapter.execute.Operator;
import io.ringsql.adapter.execute.hash.DistinctRows;
import io.ringsql.adapter.plan.physical.PlanNode;
import io.ringsql.storage.vector.Positions;
import java.util.List;

/** UNION, INTERSECT and EXCEPT, over inputs that have the same column types. */
final class SetOperations {
  private SetOperations() {}

  static Operator compile(PlanNode.SetOperation setOp, List<Operator> inputs) {
    int[] columns = Positions.range(0, setOp.width());
    if (setOp.kind() == PlanNode.SetOperation.Kind.UNION) {
      Operator all =
          execution ->
              BatchCursor.concat(
                  Iterators.transform(inputs.iterator(), input -> input.open(execution)));
      return setOp.all() ? all : distinct(all, columns);
    }
    // Remove duplicates first: in EXCEPT, a right row cancels only one copy of a left row.
    Operator result = setOp.all() ? inputs.get(0) : distinct(inputs.get(0), columns);
    for (Operator other : inputs.subList(1, inputs.size())) {
      result =
          new Pairing(
              result, other, columns, setOp.kind() == PlanNode.SetOperation.Kind.INTERSECT, 0);
    }
    return result;
  }

  static Operator distinct(Operator input, int[] columns) {
    return execution -> new DistinctRows(columns, execution).of(input.open(execution));
  }
}
