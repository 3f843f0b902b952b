package io.ringsql.adapter.execute.operator;

import io.ringsql.adapter.execute.Cursor;
import io.ringsql.adapter.execute.Execution;
import io.ringsql.adapter.execute.Filtering;
import io.ringsql.adapter.execute.Operator;
import java.util.SplittableRandom;
import org.apache.calcite.plan.RelOptSamplingParameters;

/** TABLESAMPLE. Each row is drawn on its own, under SYSTEM too, whose method SQL leaves open. */
record Sampling(Operator input, RelOptSamplingParameters parameters) implements Operator {
  @Override
  public Cursor open(Execution execution) {
    double rate = parameters.sampleRate.doubleValue();
    SplittableRandom random =
        parameters.isRepeatable()
            ? new SplittableRandom(parameters.getRepeatableSeed())
            : new SplittableRandom();
    return new Filtering(input, (row, unused) -> random.nextDouble() < rate).open(execution);
  }
}
