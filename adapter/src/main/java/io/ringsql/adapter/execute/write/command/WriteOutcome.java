package io.ringsql.adapter.execute.write.command;

import io.ringsql.adapter.analyze.warning.Warning;
import io.ringsql.adapter.execute.Cursor;
import io.ringsql.adapter.execute.memory.MemoryAccount;
import io.ringsql.adapter.execute.query.Invocation;
import io.ringsql.adapter.execute.result.Result;
import io.ringsql.storage.schema.TableColumn;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What one execution of a write has done: how many rows it changed, and what it returns for them. A
 * returned row is computed before its write is sent, so that a failure there leaves nothing
 * written. It is held in the statement's memory.
 */
public final class WriteOutcome implements AutoCloseable {
  /** Stands for the returned row of a write that returns none. */
  public static final int NO_ROW = -1;

  private final @Nullable ReturningQuery returning;
  private final Invocation invocation;
  private final MemoryAccount memory;
  private final List<@Nullable Object[]> proposed = new ArrayList<>(0);
  private final BitSet kept = new BitSet(0);
  private long applied;
  private long waiting;
  private boolean handedOver;

  public WriteOutcome(@Nullable ReturningQuery returning, Invocation invocation) {
    this.returning = returning;
    this.invocation = invocation;
    this.memory =
        new MemoryAccount(invocation.memory().forQuery(invocation.settings().maxQueryMemory()));
  }

  /** Computes what a row would return, and gives it a number for {@link #keep}. */
  public int propose(
      Function<TableColumn, @Nullable Object> values, List<@Nullable Object> carried) {
    if (returning == null) {
      return NO_ROW;
    }
    @Nullable Object[] row = returning.evaluate(values, carried, invocation);
    memory.reserveRow(row);
    proposed.add(row);
    return proposed.size() - 1;
  }

  public void keep(int row) {
    if (row != NO_ROW) {
      kept.set(row);
    }
  }

  /** Notes a conditional write that is yet to be sent. */
  public void noteWaiting() {
    waiting++;
  }

  public void noteSettled(boolean wasApplied) {
    waiting--;
    applied += wasApplied ? 1 : 0;
  }

  public boolean isSettled() {
    return waiting == 0;
  }

  /** Returns how many conditional writes were applied. */
  public long applied() {
    return applied;
  }

  /** Returns the result, whose cursor takes over the memory of the rows. */
  public Result.Count result(long count) {
    if (returning == null) {
      return new Result.Count(count, invocation.warnings());
    }
    handedOver = true;

    Cursor rows =
        Cursor.of(kept.stream().<@Nullable Object[]>mapToObj(proposed::get).iterator())
            .onEnd(memory::close);
    List<Warning> warnings = invocation.warnings();
    return new Result.Count(
        count,
        warnings,
        new Result.Rows(returning.plan().signature().columns(), rows, invocation.zone(), warnings));
  }

  @Override
  public void close() {
    if (!handedOver) {
      memory.close();
    }
  }
}
