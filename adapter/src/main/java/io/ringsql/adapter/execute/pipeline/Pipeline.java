package io.ringsql.adapter.execute.pipeline;

import com.google.common.util.concurrent.Uninterruptibles;
import io.ringsql.adapter.execute.BatchCursor;
import io.ringsql.adapter.execute.Cursor;
import io.ringsql.adapter.execute.memory.HeapSize;
import io.ringsql.adapter.plan.read.Execution;
import io.ringsql.adapter.type.runtime.ExpressionContext;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.vector.RowBatch;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Takes the batches of a source through stages. Only the statement's own thread reads the source.
 * Once that has proved large, {@link Workers} take several batches through at once.
 *
 * <p>Rows and errors come in the order that one thread, working row by row, would give: results are
 * returned in the source's order, and a batch that fails is done again, one row at a time.
 */
public final class Pipeline implements BatchCursor {
  private static final int ROWS_BEFORE_WORKERS = 8192;
  private static final int MIN_WORKER_ROWS = 128;
  private static final int MAX_AHEAD = Workers.COUNT == 1 ? 1 : 3 * Workers.COUNT;

  /** A worker stops after this many batches, since a join can make any number of one. */
  private static final int MAX_WORKER_BATCHES = 4;

  /** What a batch ahead and its results are counted as, besides its own size. */
  private static final long RESULT_BYTES = 256 << 10;

  private final BatchCursor source;
  private final Execution execution;
  private final List<Stage> stages = new ArrayList<>(2);
  private final List<Runnable> releases = new ArrayList<>(0);
  private final Queue<Part> ahead = new ArrayDeque<>(1);
  private BatchCursor current = EMPTY;
  private long rowsRead;
  private long rowsAhead;
  private boolean readsAhead;

  /** Whether the source's last batch had more rows than were asked for, as a page may. */
  private boolean gaveMore;

  private boolean sourceEnded;
  private @Nullable RuntimeException sourceFailure;

  /** A batch of the source, with a worker's task if it was worth one. */
  private record Part(RowBatch batch, @Nullable FutureTask<BatchCursor> task, long bytes) {}

  private Pipeline(BatchCursor source, Execution execution) {
    this.source = source;
    this.execution = execution;
  }

  /** Returns what a stage makes of an input. A pipeline that has not begun just gains the stage. */
  public static BatchCursor of(BatchCursor input, Stage stage, Execution execution) {
    if (!stage.isPure()) {
      Cursor rows = input.rows();
      BatchCursor singles = singles(rows).onEnd(rows::close);
      return BatchCursor.of(singles.flatMap(row -> stage.apply(row, execution)).rows());
    }
    Pipeline pipeline =
        input instanceof Pipeline open && open.rowsRead == 0
            ? open
            : new Pipeline(input, execution);
    pipeline.stages.add(stage);
    return pipeline;
  }

  private static BatchCursor singles(Cursor rows) {
    return BatchCursor.of(
        Stream.generate(rows::next)
            .takeWhile(Objects::nonNull)
            .map(row -> RowBatch.ofRows(Collections.singletonList(row)))
            .iterator());
  }

  @Override
  public BatchCursor onEnd(Runnable release) {
    releases.add(release);
    return this;
  }

  @Override
  public @Nullable RowBatch next(int wanted) {
    RowBatch batch = current.next(wanted);
    while (batch == null) {
      execution.cancellation().check();
      BatchCursor results = nextResults(wanted);
      if (results == null) {
        close();
        return null;
      }
      current = results;
      batch = results.next(wanted);
    }
    return batch;
  }

  private @Nullable BatchCursor nextResults(int wanted) {
    while (!sourceEnded && (ahead.isEmpty() || mayReadAhead(wanted))) {
      read(wanted == ALL ? ALL : (int) Math.max(1, wanted - rowsAhead));
    }
    Part part = ahead.poll();
    if (part == null) {
      if (sourceFailure != null) {
        throw sourceFailure;
      }
      return null;
    }
    rowsAhead -= part.batch().size();
    FutureTask<BatchCursor> task = part.task();
    if (task != null) {
      execution.memory().release(part.bytes());
      try {
        return await(task);
      } catch (ExecutionException ignored) {
        // Either this thread can do what a worker cannot, or it meets the same error in its place.
      }
    }
    return through(stages, 0, part.batch(), execution);
  }

  /**
   * A source that gives just what is wanted may take locks or draw from a sequence. One that gives
   * whole pages spends the read budget, so it is kept ahead by only a share of what it has given.
   */
  private boolean mayReadAhead(int wanted) {
    return readsAhead
        && ahead.size() < MAX_AHEAD
        && (wanted == ALL || rowsAhead < (gaveMore ? rowsRead / 4 : wanted));
  }

  private void read(int wanted) {
    RowBatch batch = null;
    try {
      batch = source.next(wanted);
    } catch (RuntimeException e) {
      sourceFailure = e;
    }
    if (batch == null) {
      sourceEnded = true;
      return;
    }
    rowsRead += batch.size();
    rowsAhead += batch.size();
    gaveMore = batch.size() > wanted;
    readsAhead = MAX_AHEAD > 1 && rowsRead > ROWS_BEFORE_WORKERS && batch.size() >= MIN_WORKER_ROWS;
    long bytes = readsAhead ? RESULT_BYTES + HeapSize.ofBatch(batch) : 0;
    // It leaves most of the memory to the operators, which cannot do without.
    readsAhead = readsAhead && execution.memory().canSpare(4L * MAX_AHEAD * bytes);
    if (readsAhead) {
      execution.memory().reserve(bytes);
    }
    ahead.add(new Part(batch, readsAhead ? offer(batch) : null, readsAhead ? bytes : 0));
  }

  private FutureTask<BatchCursor> offer(RowBatch batch) {
    ExpressionContext.Fork fork = execution.fork();
    List<Stage> all = List.copyOf(stages);
    return Workers.offer(
        () -> {
          BatchCursor results = through(all, 0, batch, fork);
          List<RowBatch> made = new ArrayList<>(1);
          for (RowBatch next = results.next(ALL); next != null; next = results.next(ALL)) {
            made.add(next.compact());
            if (made.size() == MAX_WORKER_BATCHES) {
              return BatchCursor.of(made)
                  .followedBy(
                      () -> {
                        fork.handBack();
                        return results;
                      });
            }
          }
          return BatchCursor.of(made);
        });
  }

  private BatchCursor await(FutureTask<BatchCursor> task) throws ExecutionException {
    task.run();
    for (Iterator<Part> later = ahead.iterator(); !task.isDone() && later.hasNext(); ) {
      FutureTask<BatchCursor> other = later.next().task();
      if (other != null) {
        other.run();
      }
    }
    return Uninterruptibles.getUninterruptibly(task);
  }

  private static BatchCursor through(
      List<Stage> stages, int index, RowBatch batch, ExpressionContext context) {
    Stage stage = stages.get(index);
    BatchCursor results;
    try {
      results = stage.apply(batch, context);
    } catch (RingSqlException e) {
      if (batch.size() == 1) {
        throw e;
      }
      results = singles(Cursor.of(batch.rows())).flatMap(row -> stage.apply(row, context));
    }
    return index + 1 == stages.size()
        ? results
        : results.flatMap(next -> through(stages, index + 1, next, context));
  }

  @Override
  public void close() {
    sourceEnded = true;
    sourceFailure = null;
    current = EMPTY;
    stages.clear();
    for (Part part = ahead.poll(); part != null; part = ahead.poll()) {
      if (part.task() != null) {
        part.task().cancel(false);
        execution.memory().release(part.bytes());
      }
    }
    // A release may close this again.
    List<Runnable> once = List.copyOf(releases);
    releases.clear();
    try {
      source.close();
    } finally {
      once.forEach(Runnable::run);
    }
  }
}
