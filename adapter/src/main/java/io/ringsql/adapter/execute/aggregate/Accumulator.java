package io.ringsql.adapter.execute.aggregate;

import org.jspecify.annotations.Nullable;

/** The state of one aggregate function over the rows of one group or frame. */
public interface Accumulator {
  void add(@Nullable Object[] row);

  /** Returns the result so far. More rows may follow, and they do not change what it returned. */
  @Nullable Object result();
}
