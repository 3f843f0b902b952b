package io.ringsql.adapter.execute.join;

import io.ringsql.adapter.execute.Cursor;
import io.ringsql.adapter.execute.Operator;
import io.ringsql.adapter.execute.buffer.BufferingOperator;
import io.ringsql.adapter.execute.buffer.RowBuffer;
import io.ringsql.adapter.execute.memory.HeapSize;
import io.ringsql.adapter.execute.memory.MemoryAccount;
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
 * the match condition. Of several that are equally near, the first one read wins.
 */
final class NearestJoin implements BufferingOperator {
  private final Operator left;
  private final Operator right;
  private final JoinCondition condition;
  private final Expression leftValue;
  private final Expression rightValue;
  private final Relation comparison;
  private final Comparator<Object> order;
  private final boolean keepsUnmatched;
  private final int width;

  NearestJoin(
      PlanNode.Nearest join, Operator left, Operator right, Function<Scalar, Expression> compiler) {
    JoinSpec spec = join.join().spec();
    this.left = left;
    this.right = right;
    this.condition = JoinCondition.compile(spec, compiler);
    this.leftValue = compiler.apply(join.leftValue());
    this.rightValue = compiler.apply(join.rightValue());
    this.comparison = join.relation();
    this.order = join.order();
    this.keepsUnmatched = spec.type().keepsUnmatchedLeft();
    this.width = spec.pairWidth();
  }

  @Override
  public Cursor open(Execution execution, MemoryAccount memory) {
    Map<Object, NavigableMap<Object, @Nullable Object[]>> byKey = index(execution, memory);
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
                  byKey.get(condition.leftKey().of(row, execution)),
                  leftValue.evaluate(row, execution));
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

  private Map<Object, NavigableMap<Object, @Nullable Object[]>> index(
      Execution execution, MemoryAccount memory) {
    Map<Object, NavigableMap<Object, @Nullable Object[]>> byKey = new HashMap<>();
    RowBuffer.drain(
        right,
        execution,
        row -> {
          Object key = condition.rightKey().of(row, execution);
          Object value = rightValue.evaluate(row, execution);
          if (key == null || value == null) {
            return;
          }
          NavigableMap<Object, @Nullable Object[]> byValue = byKey.get(key);
          if (byValue == null) {
            memory.reserveEntry(key);
            memory.reserve(HeapSize.MAP_ENTRY);
            byValue = new TreeMap<>(order);
            byKey.put(key, byValue);
          }
          if (byValue.putIfAbsent(value, row) == null) {
            memory.reserveEntry(value);
            memory.reserveRow(row);
          }
        });
    return byKey;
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
