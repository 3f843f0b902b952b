package io.ringsql.adapter.execute.join;

import io.ringsql.adapter.analyze.algebra.JoinComparison;
import io.ringsql.adapter.execute.Cursor;
import io.ringsql.adapter.execute.Execution;
import io.ringsql.adapter.execute.Expression;
import io.ringsql.adapter.execute.Operator;
import io.ringsql.adapter.execute.buffer.BufferingOperator;
import io.ringsql.adapter.execute.buffer.HeapSize;
import io.ringsql.adapter.execute.buffer.MemoryAccount;
import io.ringsql.adapter.execute.buffer.RowBuffer;
import io.ringsql.adapter.execute.expression.ExpressionCompiler;
import io.ringsql.adapter.type.Orderings;
import io.ringsql.storage.error.SqlState;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.apache.calcite.rel.core.AsofJoin;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/**
 * ASOF JOIN. Each left row gets, of the right rows with its key, the nearest that passes the match
 * condition. Of several that are equally near, the first one read wins.
 */
final class NearestJoin implements BufferingOperator {
  private final Operator left;
  private final Operator right;
  private final JoinCondition condition;
  private final Expression leftValue;
  private final Expression rightValue;
  private final SqlKind comparison;
  private final Comparator<Object> order;
  private final boolean keepsUnmatched;
  private final int width;

  NearestJoin(
      AsofJoin join,
      Operator left,
      Operator right,
      JoinCondition condition,
      ExpressionCompiler expressions) {
    JoinComparison match =
        JoinComparison.of(
            join.getMatchCondition(),
            join.getLeft().getRowType().getFieldCount(),
            join.getCluster().getRexBuilder());
    if (match == null || condition.residual() != null) {
      throw SqlState.UNSUPPORTED.error(
          "ASOF JOIN supports only conditions that compare a column of each side");
    }
    this.left = left;
    this.right = right;
    this.condition = condition;
    this.leftValue = expressions.compile(match.left());
    this.rightValue = expressions.compile(match.right());
    this.comparison = match.kind();
    this.order = Orderings.of(match.left().getType());
    this.keepsUnmatched = join.getJoinType() == JoinRelType.LEFT_ASOF;
    this.width = join.getRowType().getFieldCount();
  }

  @Override
  public Cursor open(Execution execution, MemoryAccount memory) {
    Map<Object, NavigableMap<Object, @Nullable Object[]>> byKey = index(execution, memory);
    if (byKey.isEmpty() && !keepsUnmatched) {
      return Cursor.of(List.of());
    }
    Cursor rows = left.open(execution);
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
          case LESS_THAN -> byValue.higherEntry(value);
          case LESS_THAN_OR_EQUAL -> byValue.ceilingEntry(value);
          case GREATER_THAN -> byValue.lowerEntry(value);
          case GREATER_THAN_OR_EQUAL -> byValue.floorEntry(value);
          default -> throw new IllegalStateException("Not an ordering: " + comparison);
        };
    return entry == null ? null : entry.getValue();
  }
}
