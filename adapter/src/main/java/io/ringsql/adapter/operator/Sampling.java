package io.ringsql.adapter.operator;

import io.ringsql.adapter.runtime.Cursor;
import io.ringsql.adapter.runtime.Execution;
import io.ringsql.adapter.runtime.Operator;
import io.ringsql.adapter.runtime.Selection;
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
    return new Selection(input, (row, unused) -> random.nextDouble() < rate).open(execution);
  }
}
