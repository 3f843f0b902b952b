package io.ringsql.adapter.execute.aggregate;

import com.google.common.primitives.Ints;
import io.ringsql.adapter.execute.buffer.RowKey;
import io.ringsql.adapter.type.Domain;
import io.ringsql.adapter.type.value.Conversions;
import io.ringsql.storage.error.SqlState;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** One way in which an aggregate groups its rows, and the result rows that it gives. */
final class GroupingSet {
  private final int[] keyColumns;
  private final int[] keyPositions;
  private final int[] resultPositions;

  /** A result row with only the values of GROUPING and GROUP_ID filled in. */
  private final @Nullable Object[] template;

  GroupingSet(Aggregate aggregate, int index) {
    ImmutableBitSet keys = aggregate.getGroupSets().get(index);
    this.keyColumns = keys.toArray();
    this.keyPositions = Arrays.stream(keyColumns).map(aggregate.getGroupSet()::indexOf).toArray();
    this.template = new Object[aggregate.getRowType().getFieldCount()];
    List<Integer> accumulated = new ArrayList<>();
    int position = aggregate.getGroupCount();
    for (AggregateCall call : aggregate.getAggCallList()) {
      if (describesSet(call)) {
        long value =
            call.getAggregation().getKind() == SqlKind.GROUP_ID
                ? Collections.frequency(aggregate.getGroupSets().subList(0, index), keys)
                : absentBits(call.getArgList(), keys);
        template[position] = Conversions.toNumber(value, Domain.of(call.getType()).javaClass());
      } else {
        accumulated.add(position);
      }
      position++;
    }
    this.resultPositions = Ints.toArray(accumulated);
  }

  /** Says whether a call's value depends only on the grouping set. */
  static boolean describesSet(AggregateCall call) {
    SqlKind kind = call.getAggregation().getKind();
    return kind == SqlKind.GROUPING || kind == SqlKind.GROUP_ID;
  }

  private static long absentBits(List<Integer> columns, ImmutableBitSet keys) {
    if (columns.size() >= Long.SIZE) {
      throw SqlState.LIMIT_EXCEEDED.error("GROUPING takes at most 63 arguments");
    }
    long bits = 0;
    for (int column : columns) {
      bits = (bits << 1) | (keys.get(column) ? 0 : 1);
    }
    return bits;
  }

  boolean isGrandTotal() {
    return keyColumns.length == 0;
  }

  Object key(@Nullable Object[] row) {
    return RowKey.ofColumns(row, keyColumns);
  }

  /** Returns the result row of the group that {@code row} is in, without the aggregates. */
  @Nullable Object[] startResult(@Nullable Object[] row) {
    @Nullable Object[] result = template.clone();
    for (int i = 0; i < keyColumns.length; i++) {
      result[keyPositions[i]] = row[keyColumns[i]];
    }
    return result;
  }

  void finishResult(@Nullable Object[] result, Accumulator[] accumulators) {
    for (int i = 0; i < accumulators.length; i++) {
      result[resultPositions[i]] = accumulators[i].result();
    }
  }
}
