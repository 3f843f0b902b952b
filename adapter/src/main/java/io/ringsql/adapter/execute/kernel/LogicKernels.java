package io.ringsql.adapter.execute.kernel;

import static java.util.Objects.requireNonNullElse;

import io.ringsql.storage.vector.ColumnVector;
import io.ringsql.storage.vector.LongForm;
import io.ringsql.storage.vector.LongVector;
import io.ringsql.storage.vector.Positions;
import io.ringsql.storage.vector.RowBatch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Three-valued logic and CASE. An operand is computed only for the rows that reach it. */
public final class LogicKernels {
  private LogicKernels() {}

  /** Returns AND if false is {@code decisive}, and OR if true is. */
  public static Kernel decidedBy(boolean decisive, List<BatchExpression> operands) {
    long decided = decisive ? 1 : 0;
    return (batch, context) -> {
      int[] open = Positions.range(0, batch.size());
      boolean[] unknown = null;
      for (int k = 0; k < operands.size() && open.length > 0; k++) {
        LongVector truths = truths(operands.get(k).eagerly(at(batch, open), context));
        long[] values = truths.values();
        boolean[] nulls = truths.nulls();
        unknown = nulls != null && unknown == null ? new boolean[batch.size()] : unknown;
        int[] still = new int[open.length];
        int count = 0;
        for (int i = 0; i < open.length; i++) {
          still[count] = open[i];
          if (nulls != null && unknown != null && nulls[i]) {
            unknown[open[i]] = true;
            count++;
          } else {
            count += (int) (values[i] ^ decided);
          }
        }
        open = Positions.first(still, count);
      }
      return undecidedAt(open, decided, unknown, batch.size());
    };
  }

  private static LongVector undecidedAt(
      int[] open, long decided, boolean @Nullable [] unknown, int size) {
    long[] results = new long[size];
    Arrays.fill(results, decided);
    boolean[] nulls = unknown == null ? null : new boolean[size];
    for (int position : open) {
      results[position] = decided ^ 1;
      if (nulls != null && unknown != null) {
        nulls[position] = unknown[position];
      }
    }
    return new LongVector(LongForm.BOOLEAN, results, nulls);
  }

  public static Kernel not(BatchExpression operand) {
    return (batch, context) -> {
      LongVector truths = truths(operand.eagerly(batch, context));
      long[] results = new long[batch.size()];
      Arrays.setAll(results, i -> truths.values()[i] ^ 1);
      return new LongVector(LongForm.BOOLEAN, results, truths.nulls());
    };
  }

  /** Returns one of the IS tests, which are never unknown. */
  public static Kernel is(BatchExpression operand, @Nullable Boolean wanted, boolean negated) {
    return (batch, context) -> {
      ColumnVector values = operand.eagerly(batch, context);
      long[] results = new long[batch.size()];
      for (int i = 0; i < results.length; i++) {
        boolean found = wanted == null ? values.isNull(i) : wanted.equals(values.get(i));
        results[i] = found != negated ? 1 : 0;
      }
      return new LongVector(LongForm.BOOLEAN, results, null);
    };
  }

  /** The parts are pairs of a condition and a result, and then the result if none holds. */
  public static Kernel firstCase(List<BatchExpression> parts) {
    return (batch, context) -> {
      List<ColumnVector> results = new ArrayList<>();
      int[] places = new int[batch.size()];
      int placed = 0;
      int[] open = Positions.range(0, batch.size());
      for (int k = 0; open.length > 0; k += 2) {
        boolean last = k + 1 == parts.size();
        int[] taken =
            last
                ? open
                : Positions.select(
                    open, truePositions(parts.get(k).eagerly(at(batch, open), context)));
        if (taken.length > 0) {
          ColumnVector result = parts.get(last ? k : k + 1).eagerly(at(batch, taken), context);
          results.add(requireNonNullElse(Longs.of(result), result));
          for (int position : taken) {
            places[position] = placed++;
          }
          open = Positions.without(open, taken);
        }
      }
      return ColumnVector.concat(results).select(places);
    };
  }

  public static int[] truePositions(ColumnVector condition) {
    LongVector truths = truths(condition);
    long[] values = truths.values();
    boolean[] nulls = truths.nulls();
    int[] positions = new int[values.length];
    int count = 0;
    for (int i = 0; i < values.length; i++) {
      positions[count] = i;
      count += nulls != null && nulls[i] ? 0 : (int) values[i];
    }
    return Positions.first(positions, count);
  }

  private static RowBatch at(RowBatch batch, int[] positions) {
    return positions.length == batch.size() ? batch : batch.select(positions);
  }

  private static LongVector truths(ColumnVector condition) {
    if (condition instanceof LongVector longs) {
      return longs;
    }
    long[] values = new long[condition.size()];
    boolean[] nulls = new boolean[values.length];
    for (int i = 0; i < values.length; i++) {
      values[i] = Boolean.TRUE.equals(condition.get(i)) ? 1 : 0;
      nulls[i] = condition.isNull(i);
    }
    return new LongVector(LongForm.BOOLEAN, values, nulls);
  }
}
