package io.ringsql.adapter.execute.aggregate;

import io.ringsql.storage.vector.ColumnVector;

/** An aggregator that chooses which rows another one gets. */
abstract class ForwardingAggregator implements GroupAggregator {
  final GroupAggregator function;

  ForwardingAggregator(GroupAggregator function) {
    this.function = function;
  }

  @Override
  public int bytesForGroup() {
    return function.bytesForGroup();
  }

  @Override
  public void grow(int groups) {
    function.grow(groups);
  }

  @Override
  public void finish() {
    function.finish();
  }

  @Override
  public ColumnVector results(int from, int to) {
    return function.results(from, to);
  }

  @Override
  public int groupsAtOnce() {
    return function.groupsAtOnce();
  }

  @Override
  public void close() {
    function.close();
  }
}
