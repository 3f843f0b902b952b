package io.ringsql.adapter.execute.subquery;

import io.ringsql.adapter.execute.Operator;
import io.ringsql.adapter.execute.memory.MemoryAccount;
import io.ringsql.adapter.plan.read.Execution;
import org.jspecify.annotations.Nullable;

/** A summary of a subquery's rows, from which its value is computed for many outer rows. */
@FunctionalInterface
public interface Answer {
  /** Returns the subquery's value, given the values that IN or SOME compares. */
  @Nullable Object to(@Nullable Object[] compared);

  /** Deletes its files, if it has any. */
  default void close() {}

  /** Reads as much of a subquery as its answer needs. */
  @FunctionalInterface
  interface Reader {
    Answer read(Operator rows, Execution execution, MemoryAccount memory);
  }
}
