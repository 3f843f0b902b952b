package io.ringsql.adapter.execute.join;

import static java.util.Objects.requireNonNull;

import io.ringsql.adapter.execute.Cursor;
import io.ringsql.adapter.execute.Operator;
import io.ringsql.adapter.execute.buffer.BufferingOperator;
import io.ringsql.adapter.execute.memory.HeapSize;
import io.ringsql.adapter.execute.memory.MemoryAccount;
import io.ringsql.adapter.plan.physical.JoinSpec;
import io.ringsql.adapter.plan.physical.JoinType;
import io.ringsql.adapter.plan.read.Execution;
import io.ringsql.adapter.type.runtime.Expression;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * An inner, outer, semi or anti join that holds the smaller input and streams the other past it.
 *
 * <p>No statistics say which is smaller, so both are read in turn until one ends. That takes at
 * most about twice the memory of the smaller one.
 */
final class HashJoin implements BufferingOperator {
  /** A small right side is read first and alone, which keeps the left rows in their order. */
  private static final long RIGHT_HEAD_START_BYTES = 16 << 10;

  private final Side left;
  private final Side right;
  private final JoinType type;
  private final @Nullable Expression residual;
  private final int pairWidth;

  /**
   * How a join treats one of its inputs.
   *
   * @param offset where this side's columns start in a pair of rows
   * @param keepsMatched whether a row with a match is returned once, without its partners
   * @param keepsUnmatched whether a row with no match is returned
   */
  private record Side(
      Operator input, JoinKey key, int offset, boolean keepsMatched, boolean keepsUnmatched) {
    boolean keeps(boolean matched) {
      return matched ? keepsMatched : keepsUnmatched;
    }

    void place(@Nullable Object[] row, @Nullable Object[] pair) {
      System.arraycopy(row, 0, pair, offset, row.length);
    }
  }

  HashJoin(JoinSpec spec, Operator left, Operator right, JoinCondition condition) {
    this.type = spec.type();
    this.left =
        new Side(left, condition.leftKey(), 0, type == JoinType.SEMI, type.keepsUnmatchedLeft());
    this.right =
        new Side(right, condition.rightKey(), spec.leftWidth(), false, type.keepsUnmatchedRight());
    this.residual = condition.residual();
    this.pairWidth = spec.pairWidth();
  }

  @Override
  public Cursor open(Execution execution, MemoryAccount memory) {
    JoinInput leftRows = new JoinInput(left.input(), execution);
    JoinInput rightRows = new JoinInput(right.input(), execution);
    try {
      return rightEndsFirst(leftRows, rightRows)
          ? new Probe(right, rightRows, left, leftRows, execution, memory)
          : new Probe(left, leftRows, right, rightRows, execution, memory);
    } catch (RuntimeException | Error e) {
      closeBoth(leftRows, rightRows);
      throw e;
    }
  }

  private static boolean rightEndsFirst(JoinInput left, JoinInput right) {
    while (true) {
      boolean rightsTurn = right.bytesAhead() <= left.bytesAhead() + RIGHT_HEAD_START_BYTES;
      if (!(rightsTurn ? right : left).readAhead()) {
        return rightsTurn;
      }
    }
  }

  private static void closeBoth(Cursor first, Cursor second) {
    try {
      first.close();
    } finally {
      second.close();
    }
  }

  /** Probes with each streamed row, then returns any held rows that are output without a pair. */
  private final class Probe implements Cursor {
    private final Side held;
    private final JoinInput heldRows;
    private final Side streamed;
    private final JoinInput streamedRows;
    private final Execution execution;
    private final MemoryAccount memory;
    private final JoinTable table;
    private final boolean tracksHeld;
    private final Set<@Nullable Object[]> matchedHeld =
        Collections.newSetFromMap(new IdentityHashMap<>(2));
    private final @Nullable Object[] pair = new Object[pairWidth];

    private @Nullable Object @Nullable [] current;
    private boolean currentMatched;
    private List<@Nullable Object[]> candidates = List.of();
    private int nextCandidate;

    Probe(
        Side held,
        JoinInput heldRows,
        Side streamed,
        JoinInput streamedRows,
        Execution execution,
        MemoryAccount memory) {
      this.held = held;
      this.heldRows = heldRows;
      this.streamed = streamed;
      this.streamedRows = streamedRows;
      this.execution = execution;
      this.memory = memory;
      this.tracksHeld = held.keepsMatched() || held.keepsUnmatched();
      this.table = new JoinTable(memory);
      for (@Nullable Object[] row : heldRows.rowsAhead()) {
        execution.cancellation().check();
        table.add(held.key().of(row, execution), row);
      }
      if (table.isEmpty() && !streamed.keepsUnmatched()) {
        streamedRows.close();
      }
    }

    @Override
    public @Nullable Object @Nullable [] next() {
      while (current != null || advance()) {
        while (nextMatch()) {
          if (type.projectsRight()) {
            return pair.clone();
          }
          if (!tracksHeld) {
            // A semi or anti join needs only one match to decide on a streamed row.
            break;
          }
        }
        @Nullable Object[] row = requireNonNull(current);
        current = null;
        if (streamed.keeps(currentMatched)) {
          return alone(streamed, row);
        }
      }
      return tracksHeld ? nextHeldAlone() : null;
    }

    private boolean advance() {
      @Nullable Object[] row = streamedRows.next();
      if (row == null) {
        return false;
      }
      current = row;
      currentMatched = false;
      candidates = table.isEmpty() ? List.of() : table.matches(streamed.key().of(row, execution));
      nextCandidate = 0;
      if (!candidates.isEmpty()) {
        streamed.place(row, pair);
        if (residual == null && isSettled(candidates.get(0))) {
          // An earlier streamed row with this key has already matched every candidate.
          candidates = List.of();
        }
      }
      return true;
    }

    /** Leaves the current row and its next partner in {@code pair}, if there is one. */
    private boolean nextMatch() {
      while (nextCandidate < candidates.size()) {
        execution.cancellation().check();
        @Nullable Object[] candidate = candidates.get(nextCandidate++);
        held.place(candidate, pair);
        if (!isSettled(candidate) && (residual == null || residual.holds(pair, execution))) {
          currentMatched = true;
          if (tracksHeld && matchedHeld.add(candidate)) {
            memory.reserve(HeapSize.MAP_ENTRY);
          }
          return true;
        }
      }
      return false;
    }

    /** Says whether a held row of a semi or anti join has matched, and so needs no more tests. */
    private boolean isSettled(@Nullable Object[] heldRow) {
      return tracksHeld && !type.projectsRight() && matchedHeld.contains(heldRow);
    }

    private @Nullable Object @Nullable [] nextHeldAlone() {
      for (@Nullable Object[] row = heldRows.next(); row != null; row = heldRows.next()) {
        if (held.keeps(matchedHeld.contains(row))) {
          return alone(held, row);
        }
      }
      return null;
    }

    private @Nullable Object[] alone(Side side, @Nullable Object[] row) {
      if (!type.projectsRight()) {
        return row;
      }
      @Nullable Object[] padded = new Object[pairWidth];
      side.place(row, padded);
      return padded;
    }

    @Override
    public void close() {
      closeBoth(heldRows, streamedRows);
    }
  }
}
