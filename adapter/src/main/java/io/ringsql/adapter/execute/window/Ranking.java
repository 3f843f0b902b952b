package io.ringsql.adapter.execute.window;

import io.ringsql.adapter.plan.physical.WindowSpec.Kind;
import io.ringsql.adapter.plan.read.Execution;
import io.ringsql.adapter.type.value.Conversions;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The functions that depend only on a row's place in its partition. */
record Ranking(Kind kind, List<Integer> arguments, Class<?> resultClass) implements WindowFunction {
  @Override
  public Results over(Partition partition, Execution execution) {
    Object buckets = kind == Kind.NTILE ? partition.value(arguments.get(0)) : null;
    return () -> {
      Object rank = rank(partition, buckets);
      return rank == null || resultClass.isInstance(rank)
          ? rank
          : Conversions.toNumber(rank, resultClass);
    };
  }

  private @Nullable Object rank(Partition partition, @Nullable Object buckets) {
    return switch (kind) {
      case ROW_NUMBER -> partition.position() + 1;
      case RANK -> partition.peersStart() + 1;
      case DENSE_RANK -> partition.peerGroup() + 1;
      case PERCENT_RANK -> (double) partition.peersStart() / Math.max(1, partition.size() - 1);
      case CUME_DIST -> (double) partition.peersEnd() / partition.size();
      default ->
          buckets == null
              ? null
              : bucket(partition.position(), partition.size(), Counts.positive(buckets, kind));
    };
  }

  /** The rows that do not divide evenly go to the first buckets, one each. */
  private static long bucket(long position, long size, long buckets) {
    long smallSize = size / buckets;
    long largeBuckets = size % buckets;
    long inLargeBuckets = largeBuckets * (smallSize + 1);
    return position < inLargeBuckets
        ? 1 + position / (smallSize + 1)
        : 1 + largeBuckets + (position - inLargeBuckets) / smallSize;
  }
}
