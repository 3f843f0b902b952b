package io.ringsql.adapter.execute.join;

import io.ringsql.adapter.execute.BatchCursor;
import io.ringsql.adapter.execute.kernel.BatchExpression;
import io.ringsql.adapter.type.runtime.ExpressionContext;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.vector.Positions;
import io.ringsql.storage.vector.RowBatch;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One streamed batch of a join, with its partners, and which rows of both have matched so far. */
final class Probe {
  private final Matching join;
  private final RowBatch batch;
  private final Partners partners;
  private final boolean[] matched;
  private final boolean @Nullable [] heldMatched;
  private final ExpressionContext context;

  /**
   * Threads share {@code heldMatched} freely, since each only sets flags, and none relies on seeing
   * them.
   */
  Probe(
      Matching join,
      RowBatch batch,
      Partners partners,
      boolean @Nullable [] heldMatched,
      ExpressionContext context) {
    this.join = join;
    this.batch = batch;
    this.partners = partners;
    this.matched = new boolean[batch.size()];
    this.heldMatched = heldMatched;
    this.context = context;
  }

  /** Returns a flag for each streamed row. A caller that holds rows in turns carries them along. */
  boolean[] matched() {
    return matched;
  }

  /**
   * Only in the {@code lastTurn} is it known which streamed rows are in the result by themselves.
   */
  BatchCursor results(boolean lastTurn) {
    if (join.projectsBoth()) {
      return new JoinedRows(lastTurn && join.streamed().keepsUnmatched());
    } else if (join.residual() == null) {
      matchByKeys();
    } else {
      matchAny(join.residual());
    }
    return lastTurn && join.streamed().isLeft()
        ? BatchCursor.of(
            batch.select(
                Positions.where(matched.length, row -> join.streamed().keeps(matched[row]))))
        : BatchCursor.EMPTY;
  }

  private void matchByKeys() {
    for (int row = 0; row < matched.length; row++) {
      int partner = partners.next(row);
      matched[row] |= partner != Partners.NONE;
      // If the first has matched, then whoever marked it marks the others too.
      if (heldMatched != null && partner != Partners.NONE && !heldMatched[partner]) {
        for (; partner != Partners.NONE; partner = partners.next(row)) {
          heldMatched[partner] = true;
        }
      }
    }
  }

  /**
   * One match settles a left row. So each round tries twice as many partners of those that are
   * left.
   */
  private void matchAny(BatchExpression residual) {
    int[] open = Positions.where(matched.length, row -> heldMatched != null || !matched[row]);
    for (int quota = 1; open.length > 0; quota = Math.min(2 * quota, BatchCursor.BATCH_ROWS)) {
      Pairs pairs = new Pairs(open.length);
      int stillOpen = 0;
      for (int row : open) {
        context.cancellation().check();
        if (takePartners(row, quota, pairs)) {
          open[stillOpen++] = row;
        }
        if (pairs.size() >= BatchCursor.BATCH_ROWS) {
          settle(pairs, residual);
          pairs = new Pairs(BatchCursor.BATCH_ROWS);
        }
      }
      settle(pairs, residual);
      open = Positions.first(open, stillOpen);
    }
  }

  /** Returns whether the row may have more. */
  private boolean takePartners(int row, int quota, Pairs pairs) {
    for (int taken = 0; taken < quota; taken++) {
      int partner = heldMatched == null && matched[row] ? Partners.NONE : partners.next(row);
      if (partner == Partners.NONE) {
        return false;
      } else if (!isSettled(row, partner)) {
        pairs.add(row, partner);
      }
    }
    return true;
  }

  private boolean isSettled(int row, int partner) {
    return heldMatched == null ? matched[row] : heldMatched[partner];
  }

  private void settle(Pairs pairs, BatchExpression residual) {
    if (pairs.size() == 0) {
      return;
    }
    RowBatch rows = rowsOf(pairs);
    if (residual.isPure()) {
      try {
        mark(pairs.select(residual.holdsAt(rows, context)));
        return;
      } catch (RingSqlException ignored) {
        // The pair that failed may come after a match, and so need no test.
      }
    }
    for (int i = 0; i < pairs.size(); i++) {
      if (!isSettled(pairs.streamed(i), pairs.held(i)) && residual.holds(rows.row(i), context)) {
        mark(pairs.select(new int[] {i}));
      }
    }
  }

  private void mark(Pairs matches) {
    for (int i = 0; i < matches.size(); i++) {
      matched[matches.streamed(i)] = true;
      if (heldMatched != null) {
        heldMatched[matches.held(i)] = true;
      }
    }
  }

  private RowBatch rowsOf(Pairs pairs) {
    return join.streamed().pair(batch.select(pairs.streamed()), partners.rows(pairs.held()));
  }

  /** The matching pairs in the order of the streamed rows, a bounded number at a time. */
  private final class JoinedRows implements BatchCursor {
    private final boolean padsUnmatched;
    private Pairs candidates = new Pairs(0);
    private int tested;
    private int step = join.isPure() ? Integer.MAX_VALUE : 1;

    /** The first row that may have partners which are not among the candidates yet. */
    private int nextRow;

    /** The first row that may have results to come. */
    private int unfinished;

    JoinedRows(boolean padsUnmatched) {
      this.padsUnmatched = padsUnmatched;
    }

    @Override
    public @Nullable RowBatch next(int wanted) {
      while (unfinished < matched.length) {
        context.cancellation().check();
        if (tested == candidates.size()) {
          takeCandidates();
        }
        Pairs matches = test();
        mark(matches);
        int from = unfinished;
        unfinished = tested < candidates.size() ? candidates.streamed(tested) : nextRow;
        Pairs results = padsUnmatched ? withUnmatched(matches, from) : matches;
        if (results.size() > 0) {
          return results.size() == matches.size() ? rowsOf(matches) : padded(results, matches);
        }
      }
      return null;
    }

    private void takeCandidates() {
      int most = Math.max(BATCH_ROWS, matched.length);
      Pairs taken = new Pairs(matched.length - nextRow);
      int row = nextRow;
      while (row < matched.length && taken.size() <= most) {
        int partner = partners.next(row);
        if (partner == Partners.NONE) {
          row++;
        } else {
          taken.add(row, partner);
        }
      }
      nextRow = row;
      candidates = taken;
      tested = 0;
    }

    /**
     * After a failure it tests one pair at a time, so that the rows before the error come first.
     */
    private Pairs test() {
      int count = Math.min(step, candidates.size() - tested);
      Pairs pairs =
          count == candidates.size()
              ? candidates
              : candidates.select(Positions.range(tested, tested + count));
      BatchExpression residual = join.residual();
      try {
        Pairs matches =
            residual == null || count == 0
                ? pairs
                : pairs.select(residual.holdsAt(rowsOf(pairs), context));
        tested += count;
        return matches;
      } catch (RingSqlException e) {
        if (count == 1) {
          throw e;
        }
        step = 1;
        return test();
      }
    }

    private Pairs withUnmatched(Pairs matches, int from) {
      Pairs results = new Pairs(matches.size() + unfinished - from);
      int match = 0;
      for (int row = from; row < unfinished || match < matches.size(); row++) {
        for (; match < matches.size() && matches.streamed(match) == row; match++) {
          results.add(row, matches.held(match));
        }
        if (!matched[row]) {
          results.add(row, Partners.NONE);
        }
      }
      return results;
    }

    private RowBatch padded(Pairs results, Pairs matches) {
      RowBatch nulls = RowBatch.ofNulls(1, join.held().width());
      RowBatch held =
          matches.size() == 0
              ? nulls
              : RowBatch.concat(List.of(partners.rows(matches.held()), nulls));
      int[] places = new int[results.size()];
      for (int i = 0, match = 0; i < places.length; i++) {
        places[i] = results.held(i) == Partners.NONE ? matches.size() : match++;
      }
      return join.streamed().pair(batch.select(results.streamed()), held.select(places));
    }

    @Override
    public void close() {}
  }
}
