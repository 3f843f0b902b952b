package io.ringsql.adapter.read;

import com.google.common.math.LongMath;
import io.ringsql.adapter.operator.RowLimit;
import io.ringsql.adapter.runtime.Execution;
import io.ringsql.adapter.runtime.Expression;
import io.ringsql.storage.read.ReadRequest;

/** How many of a node's rows its query takes at most. It is known before anything is read. */
@FunctionalInterface
interface Demand {
  Demand UNLIMITED = execution -> ReadRequest.UNLIMITED;
  Demand CALLERS = execution -> ReadContext.of(execution).maxRows();

  long rows(Execution execution);

  /** Returns the demand on an input that must be read whole, unless no row is wanted at all. */
  default Demand allOrNothing() {
    return execution -> rows(execution) == 0 ? 0 : ReadRequest.UNLIMITED;
  }

  /** Returns the demand below an OFFSET and a LIMIT. */
  default Demand through(RowLimit limit) {
    return execution -> {
      long taken = Math.min(rows(execution), limit.fetch(execution));
      return taken == 0 ? 0 : LongMath.saturatedAdd(taken, limit.offset(execution));
    };
  }

  /** Returns this demand, but none if a condition that does not depend on the row is not true. */
  default Demand onlyIf(Expression condition) {
    return execution -> {
      long rows = rows(execution);
      return rows != 0 && condition.holds(Expression.NO_ROW, execution) ? rows : 0;
    };
  }
}
