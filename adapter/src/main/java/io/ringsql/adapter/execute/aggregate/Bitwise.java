package io.ringsql.adapter.execute.aggregate;

import io.ringsql.adapter.execute.memory.MemoryAccount;
import io.ringsql.adapter.plan.physical.AggregateFunction;
import io.ringsql.adapter.type.value.Conversions;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.type.Bytes;
import org.jspecify.annotations.Nullable;

/** BIT_AND, BIT_OR or BIT_XOR, of integers or of binary strings that have one length. */
final class Bitwise implements MergingAccumulator {
  private final AggregateFunction kind;
  private final int column;
  private final MemoryAccount memory;
  private @Nullable Object bits;

  Bitwise(AggregateFunction kind, int column, MemoryAccount memory) {
    this.kind = kind;
    this.column = column;
    this.memory = memory;
  }

  @Override
  public void add(@Nullable Object[] row) {
    include(row[column]);
  }

  @Override
  public void merge(MergingAccumulator later) {
    include(((Bitwise) later).bits);
  }

  private void include(@Nullable Object value) {
    if (value == null) {
      return;
    }
    if (bits == null) {
      memory.reserveValue(value);
      bits = value;
    } else if (value instanceof Bytes bytes) {
      bits = combine(((Bytes) bits).toArray(), bytes.toArray());
    } else {
      long combined = combine(((Number) bits).longValue(), ((Number) value).longValue());
      bits = Conversions.toNumber(combined, value.getClass());
    }
  }

  private Bytes combine(byte[] left, byte[] right) {
    if (left.length != right.length) {
      throw SqlState.INVALID_ARGUMENT.error(
          "%s needs values of one length, but found %d and %d bytes",
          kind, left.length, right.length);
    }
    for (int i = 0; i < left.length; i++) {
      left[i] = (byte) combine(left[i], right[i]);
    }
    return Bytes.copyOf(left);
  }

  private long combine(long left, long right) {
    return switch (kind) {
      case BIT_AND -> left & right;
      case BIT_OR -> left | right;
      default -> left ^ right;
    };
  }

  @Override
  public @Nullable Object result() {
    return bits;
  }
}
