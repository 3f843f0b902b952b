package io.ringsql.adapter.execute.operator;

import io.ringsql.adapter.execute.Cursor;
import io.ringsql.adapter.execute.Operator;
import io.ringsql.adapter.execute.RowOperator;
import io.ringsql.adapter.plan.read.Execution;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** TABLESAMPLE. Each row is sampled independently, even for SYSTEM, which SQL allows. */
record Sampling(Operator input, double rate, @Nullable Integer seed) implements RowOperator {
  @Override
  public Cursor rows(Execution execution) {
    SplittableRandom random = seed == null ? new SplittableRandom() : new SplittableRandom(seed);
    return input.rows(execution).filter(row -> random.nextDouble() < rate);
  }
}
