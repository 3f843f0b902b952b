package io.ringsql.adapter.execute.join;

import io.ringsql.adapter.execute.kernel.BatchExpression;
import io.ringsql.adapter.execute.memory.HeapSize;
import io.ringsql.adapter.execute.memory.MemoryAccount;
import io.ringsql.adapter.plan.physical.JoinSpec;
import io.ringsql.adapter.plan.physical.JoinType;
import io.ringsql.adapter.plan.physical.Scalar;
import io.ringsql.adapter.type.runtime.ExpressionContext;
import io.ringsql.adapter.type.value.RowKey;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.read.Filter;
import io.ringsql.storage.vector.ColumnVector;
import io.ringsql.storage.vector.RowBatch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * How a join treats the rows of one of its inputs.
 *
 * @param keys the values that must equal the other side's
 * @param nullMatches the keys that are compared by IS NOT DISTINCT FROM, and not by "="
 * @param bounds this side of each inequality
 * @param keepsMatched whether a row with a match is returned once, without its partners
 * @param keepsUnmatched whether a row with no match is returned
 */
public record JoinSide(
    boolean isLeft,
    int width,
    List<BatchExpression> keys,
    BitSet nullMatches,
    List<Bound> bounds,
    boolean keepsMatched,
    boolean keepsUnmatched) {

  /** A value that must relate to the other side's in some way. */
  record Bound(
      BatchExpression value, Filter.Relation relation, boolean isLeft, Comparator<Object> order) {
    boolean holds(Object own, Object other) {
      return relation.holds(isLeft ? order.compare(own, other) : order.compare(other, own));
    }
  }

  static JoinSide of(JoinSpec spec, boolean left, Function<Scalar, BatchExpression> compiler) {
    BitSet nullMatches = new BitSet();
    List<BatchExpression> keys = new ArrayList<>();
    for (JoinSpec.KeyPair pair : spec.equalities()) {
      nullMatches.set(keys.size(), pair.nullMatches());
      keys.add(compiler.apply(left ? pair.left() : pair.right()));
    }
    List<Bound> bounds =
        spec.inequalities().stream()
            .map(
                each ->
                    new Bound(
                        compiler.apply(left ? each.left() : each.right()),
                        each.relation(),
                        left,
                        each.order()))
            .toList();
    JoinType type = spec.type();
    return left
        ? new JoinSide(
            true,
            spec.leftWidth(),
            keys,
            nullMatches,
            bounds,
            type == JoinType.SEMI,
            type.keepsUnmatchedLeft())
        : new JoinSide(
            false, spec.rightWidth(), keys, nullMatches, bounds, false, type.keepsUnmatchedRight());
  }

  /** Returns a side that only has keys, in which nulls count as equal. */
  public static JoinSide ofKeys(List<BatchExpression> keys) {
    BitSet all = new BitSet();
    all.set(0, keys.size());
    return new JoinSide(true, 0, keys, all, List.of(), false, false);
  }

  boolean keeps(boolean matched) {
    return matched ? keepsMatched : keepsUnmatched;
  }

  /** Returns each row's key, as a row. */
  RowBatch keysOf(RowBatch rows, ExpressionContext context) {
    ColumnVector[] values = new ColumnVector[keys.size()];
    try {
      Arrays.setAll(values, i -> keys.get(i).evaluateAll(rows, context));
      return RowBatch.of(rows.size(), values);
    } catch (RingSqlException perhapsAfterNullOrTooLarge) {
      return keysRowByRow(rows, context.root());
    }
  }

  private RowBatch keysRowByRow(RowBatch rows, ExpressionContext context) {
    List<@Nullable Object[]> found = new ArrayList<>(rows.size());
    try (MemoryAccount memory = new MemoryAccount(context.memory())) {
      for (@Nullable Object[] row : rows.rows()) {
        context.cancellation().check();
        @Nullable Object[] key = keyOf(row, context);
        memory.reserve(Arrays.stream(key).mapToLong(HeapSize::of).sum());
        found.add(key);
      }
    }
    return RowBatch.ofRows(found);
  }

  /** Returns one row's key for a Java map, or null if the row can match nothing. */
  public @Nullable Object mapKeyOf(@Nullable Object[] row, ExpressionContext context) {
    @Nullable Object[] key = keyOf(row, context);
    for (int i = 0; i < key.length; i++) {
      if (key[i] == null && !nullMatches.get(i)) {
        return null;
      }
    }
    return RowKey.ofRow(key);
  }

  /** A row can match nothing once one value is null, and so the rest are not computed. */
  private @Nullable Object[] keyOf(@Nullable Object[] row, ExpressionContext context) {
    @Nullable Object[] key = new Object[keys.size()];
    for (int i = 0;
        i < key.length && (i == 0 || key[i - 1] != null || nullMatches.get(i - 1));
        i++) {
      key[i] = keys.get(i).evaluate(row, context);
    }
    return key;
  }

  /**
   * Returns the values of the bounds, or null if one fails, which the residual is left to report.
   */
  ColumnVector @Nullable [] boundsOf(RowBatch rows, ExpressionContext context) {
    try {
      return bounds.stream()
          .map(bound -> bound.value().evaluateAll(rows, context))
          .toArray(ColumnVector[]::new);
    } catch (RingSqlException e) {
      return null;
    }
  }

  /** Returns these rows and their partners, with the left side's columns first. */
  RowBatch pair(RowBatch own, RowBatch others) {
    return isLeft ? own.beside(others) : others.beside(own);
  }
}
