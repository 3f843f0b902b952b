package io.ringsql.adapter.execute.join;

import io.ringsql.adapter.execute.BatchCursor;
import io.ringsql.adapter.execute.Operator;
import io.ringsql.adapter.execute.pipeline.Pipeline;
import io.ringsql.adapter.execute.pipeline.Stage;
import io.ringsql.adapter.execute.read.PassedKeys;
import io.ringsql.adapter.plan.physical.JoinSpec;
import io.ringsql.adapter.plan.read.Execution;
import java.util.List;
import java.util.function.Supplier;

/**
 * An inner, outer, semi or anti join that holds one input in a hash table, and streams the other
 * past it. If neither fits in memory, it hands both to a {@link SpilledJoin}.
 *
 * @param holdingRight the condition and the sides, for the case that the right side is held
 * @param leftReads for each key, the reads of the left input that can be told its values
 */
record HashJoin(
    Operator left,
    Operator right,
    Matching holdingRight,
    JoinSpec.BuildSide build,
    List<List<PassedKeys.Target>> leftReads,
    List<List<PassedKeys.Target>> rightReads)
    implements Operator {

  /** A small right side is read first and alone, which keeps the left rows in their order. */
  private static final long RIGHT_HEAD_START_BYTES = 16 << 10;

  @Override
  public BatchCursor open(Execution execution) {
    JoinInput leftRows = new JoinInput(left, holdingRight.streamed(), execution);
    JoinInput rightRows = new JoinInput(right, holdingRight.held(), execution);
    Runnable release =
        () -> {
          try (leftRows) {
            rightRows.close();
          }
        };
    try {
      return join(leftRows, rightRows, execution).onEnd(release);
    } catch (RuntimeException | Error e) {
      release.run();
      throw e;
    }
  }

  private BatchCursor join(JoinInput leftRows, JoinInput rightRows, Execution execution) {
    boolean holdsRight;
    JoinInput held;
    do {
      holdsRight =
          build == JoinSpec.BuildSide.SMALLER
              ? rightRows.bytesAhead() <= leftRows.bytesAhead() + RIGHT_HEAD_START_BYTES
              : build == JoinSpec.BuildSide.RIGHT;
      held = holdsRight ? rightRows : leftRows;
      held.readAhead();
    } while (!held.hasEnded() && !held.isFull());
    Matching matching = holdsRight ? holdingRight : holdingRight.swapped();
    JoinInput streamed = holdsRight ? leftRows : rightRows;
    if (held.isFull()) {
      return SpilledJoin.of(matching, held, streamed, execution);
    }
    JoinTable table = held.toTable();
    if (build == JoinSpec.BuildSide.SMALLER || matching.streamed().keepsUnmatched()) {
      return probe(matching, table, streamed::stream, execution);
    }
    PassedKeys passed = PassedKeys.of(execution);
    List<List<PassedKeys.Target>> reads = holdsRight ? leftReads : rightReads;
    for (int key = 0; key < reads.size(); key++) {
      passed.pass(reads.get(key), table.keyValues(key));
    }
    return probe(matching, table, streamed::stream, execution)
        .onEnd(() -> reads.forEach(passed::withdraw));
  }

  /** The streamed side is not even opened if no row of it could be in the result. */
  static BatchCursor probe(
      Matching join, JoinTable table, Supplier<BatchCursor> streamed, Execution execution) {
    if (table.rows().size() == 0 && !join.streamed().keepsUnmatched()) {
      return BatchCursor.EMPTY;
    }
    boolean[] heldMatched = join.flagsFor(table);
    Stage stage =
        Stage.of(
            join.isPure(),
            (batch, context) ->
                new Probe(
                        join,
                        batch,
                        table.partnersOf(batch, join.streamed(), context),
                        heldMatched,
                        context)
                    .results(true));
    BatchCursor rows = Pipeline.of(streamed.get(), stage, execution);
    return heldMatched == null ? rows : rows.followedBy(() -> join.heldAlone(table, heldMatched));
  }
}
