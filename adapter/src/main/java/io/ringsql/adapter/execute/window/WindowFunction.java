package io.ringsql.adapter.execute.window;

import io.ringsql.adapter.analyze.algebra.Coercion;
import io.ringsql.adapter.execute.Execution;
import io.ringsql.adapter.type.Domain;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/** A compiled call with an OVER clause. */
@FunctionalInterface
interface WindowFunction {
  Results over(Partition partition, Execution execution);

  /** A function's values in one partition, which are asked for in order. */
  @FunctionalInterface
  interface Results extends AutoCloseable {
    @Nullable Object at(int position);

    @Override
    default void close() {}
  }

  static WindowFunction compile(RexOver over, Columns columns, RexBuilder rexBuilder) {
    List<RexNode> operands = new ArrayList<>(over.getOperands());
    if (over.isA(SqlKind.LAG) || over.isA(SqlKind.LEAD)) {
      // The value and the default are both results.
      for (int i = 0; i < operands.size(); i += 2) {
        operands.set(i, Coercion.to(over.getType(), operands.get(i), rexBuilder));
      }
    }
    List<Integer> arguments = operands.stream().map(columns::of).toList();
    return switch (over.getKind()) {
      case ROW_NUMBER, RANK, DENSE_RANK, PERCENT_RANK, CUME_DIST, NTILE ->
          new Ranking(over.getKind(), arguments, Domain.of(over.getType()).javaClass());
      case LAG, LEAD -> new Neighbour(over, arguments);
      case FIRST_VALUE, LAST_VALUE, NTH_VALUE ->
          new FrameValue(
              over.getKind(),
              arguments,
              over.ignoreNulls(),
              new WindowFrame(over.getWindow(), columns));
      default -> new FrameAggregate(over, arguments, columns);
    };
  }
}
