package io.ringsql.adapter.execute.join;

import io.ringsql.adapter.execute.BatchCursor;
import io.ringsql.adapter.execute.kernel.BatchExpression;
import io.ringsql.adapter.plan.physical.JoinSpec;
import io.ringsql.adapter.plan.physical.Scalar;
import io.ringsql.storage.vector.Positions;
import io.ringsql.storage.vector.RowBatch;
import java.util.Arrays;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What a join makes of the rows whose keys are equal, once it is known which side is held.
 *
 * @param projectsBoth whether the result has pairs, as all but semi and anti joins do
 * @param residual the rest of the condition, over a left row followed by a right one
 */
record Matching(
    JoinSide held, JoinSide streamed, boolean projectsBoth, @Nullable BatchExpression residual) {
  static Matching holdingRight(JoinSpec spec, Function<Scalar, BatchExpression> compiler) {
    Scalar residual = spec.residual();
    return new Matching(
        JoinSide.of(spec, false, compiler),
        JoinSide.of(spec, true, compiler),
        spec.type().projectsRight(),
        residual == null ? null : compiler.apply(residual));
  }

  Matching swapped() {
    return new Matching(streamed, held, projectsBoth, residual);
  }

  boolean isPure() {
    return (residual == null || residual.isPure())
        && streamed.keys().stream().allMatch(BatchExpression::isPure);
  }

  /** Returns where to note the held rows that match, if the result depends on that. */
  boolean @Nullable [] flagsFor(JoinTable table) {
    return held.keepsMatched() || held.keepsUnmatched() ? new boolean[table.rows().size()] : null;
  }

  /**
   * Returns the held rows that are in the result by themselves, once all others have streamed past.
   */
  BatchCursor heldAlone(JoinTable table, boolean @Nullable [] matched) {
    if (matched == null) {
      return BatchCursor.EMPTY;
    }
    int[] kept = Positions.where(matched.length, row -> held.keeps(matched[row]));
    return BatchCursor.of(
        IntStream.iterate(0, from -> from < kept.length, from -> from + BatchCursor.BATCH_ROWS)
            .mapToObj(
                from ->
                    Arrays.copyOfRange(
                        kept, from, Math.min(kept.length, from + BatchCursor.BATCH_ROWS)))
            .map(table.rows()::select)
            .map(
                rows ->
                    projectsBoth
                        ? held.pair(rows, RowBatch.ofNulls(rows.size(), streamed.width()))
                        : rows)
            .iterator());
  }
}
