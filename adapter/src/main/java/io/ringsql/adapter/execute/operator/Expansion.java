package io.ringsql.adapter.execute.operator;

import io.ringsql.adapter.execute.Cursor;
import io.ringsql.adapter.execute.Operator;
import io.ringsql.adapter.plan.read.Execution;
import io.ringsql.adapter.type.runtime.Cancellation;
import java.util.Collections;
import java.util.Iterator;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Returns, for each row of an input, the rows that a function makes of it. */
final class Expansion implements Cursor {
  private final Cursor input;
  private final Function<@Nullable Object[], Iterator<@Nullable Object[]>> expand;
  private final Cancellation cancellation;
  private Iterator<@Nullable Object[]> pending = Collections.emptyIterator();

  Expansion(
      Operator input,
      Execution execution,
      Function<@Nullable Object[], Iterator<@Nullable Object[]>> expand) {
    this.input = input.rows(execution);
    this.expand = expand;
    this.cancellation = execution.cancellation();
  }

  @Override
  public @Nullable Object @Nullable [] next() {
    cancellation.check();
    while (!pending.hasNext()) {
      @Nullable Object[] row = input.next();
      if (row == null) {
        return null;
      }
      cancellation.check();
      pending = expand.apply(row);
    }
    return pending.next();
  }

  @Override
  public void close() {
    input.close();
  }
}
