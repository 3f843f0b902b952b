package io.ringsql.adapter.execute.aggregate;

/** An accumulator whose state stands for its rows, so that two states make a third cheaply. */
public interface MergingAccumulator extends Accumulator {
  /** Takes in the rows that {@code later}, of the same aggregation, has seen. */
  void merge(MergingAccumulator later);
}
