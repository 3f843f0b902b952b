package io.ringsql.adapter.execute.window;

import io.ringsql.adapter.plan.physical.WindowSpec.Kind;
import io.ringsql.adapter.type.value.Conversions;
import io.ringsql.storage.error.SqlState;

/** Reads the arguments that count rows or buckets. */
final class Counts {
  /** No partition has this many rows, so larger counts act alike. */
  private static final double MAX_COUNT = 1e15;

  private Counts() {}

  /** Returns a count that can be added to a position without overflow. */
  static long of(Object value) {
    if (value instanceof Integer small) {
      return small;
    }
    double count = (Double) Conversions.toNumber(value, Double.class);
    return Math.round(Math.max(-MAX_COUNT, Math.min(MAX_COUNT, count)));
  }

  static long positive(Object value, Kind function) {
    long count = of(value);
    if (count <= 0) {
      throw SqlState.INVALID_ARGUMENT.error("%s needs a count above zero, not %s", function, value);
    }
    return count;
  }
}
