package io.ringsql.adapter.execute.join;

import io.ringsql.adapter.execute.BatchCursor;
import io.ringsql.adapter.execute.Cursor;
import io.ringsql.adapter.execute.Operator;
import io.ringsql.adapter.execute.buffer.BufferingOperator;
import io.ringsql.adapter.execute.buffer.RowBuffer;
import io.ringsql.adapter.execute.kernel.BatchExpression;
import io.ringsql.adapter.execute.memory.HeapSize;
import io.ringsql.adapter.execute.memory.MemoryAccount;
import io.ringsql.adapter.execute.spill.SpillSpace;
import io.ringsql.adapter.plan.physical.JoinSpec;
import io.ringsql.adapter.plan.physical.PlanNode;
import io.ringsql.adapter.plan.physical.Scalar;
import io.ringsql.adapter.plan.read.Execution;
import io.ringsql.adapter.type.runtime.Expression;
import io.ringsql.storage.read.Filter.Relation;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * ASOF JOIN. Each left row is paired with the nearest right row that has the same key and passes
 * the match condition. Of several that are equally near, the first one read wins. The right rows go
 * into an index, or if they outgrow memory, into a {@link NearestMerge}.
 */
final class NearestJoin implements BufferingOperator {
  private final Operator left;
  private final Operator right;
  private final JoinSide leftSide;
  private final JoinSide rightSide;
  private final Expression leftValue;
  private final Expression rightValue;
  private final Relation comparison;
  private final Comparator<Object> order;
  private final boolean keepsUnmatched;

  private final int width;

  NearestJoin(
      PlanNode.Nearest join,
      Operator left,
      Operator right,
      Function<Scalar, BatchExpression> compiler) {
    JoinSpec spec = join.join().spec();
    this.left = left;
    this.right = right;
    this.leftSide = JoinSide.of(spec, true, compiler);
    this.rightSide = JoinSide.of(spec, false, compiler);
    this.leftValue = compiler.apply(join.leftValue());
    this.rightValue = compiler.apply(join.rightValue());
    this.comparison = join.relation();
    this.order = join.order();
    this.keepsUnmatched = spec.type().keepsUnmatchedLeft();

    this.width = spec.pairWidth();
  }

  @Override
  public Cursor open(Execution execution, MemoryAccount memory) {
    Map<Object, NavigableMap<Object, @Nullable Object[]>> byKey = new HashMap<>();
    try (Cursor rights = right.open(execution).rows(BatchCursor.ALL)) {
      if (!index(rights, byKey, execution, memory)) {
        return merge(byKey, rights, execution, memory);
      }
    }
    if (byKey.isEmpty() && !keepsUnmatched) {
      return Cursor.of(List.of());
    }
    Cursor rows = left.rows(execution);
    return new Cursor() {
      @Override
      public @Nullable Object @Nullable [] next() {
        for (@Nullable Object[] row = rows.next(); row != null; row = rows.next()) {
          execution.cancellation().check();
          @Nullable Object[] match =
              nearest(
                  byKey.get(leftSide.mapKeyOf(row, execution)), leftValue.evaluate(row, execution));
          if (match != null || keepsUnmatched) {
            @Nullable Object[] pair = Arrays.copyOf(row, width);
            if (match != null) {
              System.arraycopy(match, 0, pair, row.length, match.length);
            }
            return pair;
          }
        }
        return null;
      }

      @Override
      public void close() {
        rows.close();
      }
    };
  }

  /** Says whether all the rows fit. */
  private boolean index(
      Cursor rows,
      Map<Object, NavigableMap<Object, @Nullable Object[]>> byKey,
      Execution execution,
      MemoryAccount memory) {
    SpillSpace space = SpillSpace.of(execution);
    for (@Nullable Object[] row = rows.next(); row != null; row = rows.next()) {
      execution.cancellation().check();
      Object key = rightSide.mapKeyOf(row, execution);
      Object value = rightValue.evaluate(row, execution);
      if (key == null || value == null) {
        continue;
      }
      NavigableMap<Object, @Nullable Object[]> byValue =
          byKey.computeIfAbsent(key, unused -> new TreeMap<>(order));
      long bytes = byValue.isEmpty() ? 2 * HeapSize.MAP_ENTRY + HeapSize.of(key) : 0;
      if (byValue.putIfAbsent(value, row) == null) {
        bytes += HeapSize.MAP_ENTRY + HeapSize.of(value) + HeapSize.ofRow(row);
        if (!space.mayHold(memory, bytes)) {
          return false;
        }
        memory.reserve(bytes);
      }
    }
    return true;
  }

  private Cursor merge(
      Map<Object, NavigableMap<Object, @Nullable Object[]>> indexed,
      Cursor rights,
      Execution execution,
      MemoryAccount memory) {
    try (NearestMerge merge = new NearestMerge(leftSide, rightSide, comparison, order, execution)) {
      indexed.forEach(
          (key, byValue) -> byValue.forEach((value, row) -> merge.addRight(row, value)));
      indexed.clear();
      memory.releaseAll();
      for (@Nullable Object[] row = rights.next(); row != null; row = rights.next()) {
        merge.addRight(row, rightValue.evaluate(row, execution));
      }
      RowBuffer.drain(
          left, execution, row -> merge.addLeft(row, leftValue.evaluate(row, execution)));
      return merge.pairs().rows();
    }
  }

  private @Nullable Object @Nullable [] nearest(
      @Nullable NavigableMap<Object, @Nullable Object[]> byValue, @Nullable Object value) {
    if (byValue == null || value == null) {
      return null;
    }
    Map.Entry<Object, @Nullable Object[]> entry =
        switch (comparison) {
          case LESS -> byValue.higherEntry(value);
          case LESS_OR_EQUAL -> byValue.ceilingEntry(value);
          case GREATER -> byValue.lowerEntry(value);
          case GREATER_OR_EQUAL -> byValue.floorEntry(value);
          default -> throw new IllegalStateException("Not an ordering: " + comparison);
        };
    return entry == null ? null : entry.getValue();
  }
}
