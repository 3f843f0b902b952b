package io.ringsql.adapter.execute;

import com.google.common.collect.Iterators;
import io.ringsql.adapter.plan.read.Execution;
import io.ringsql.storage.vector.RowBatch;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Rows pulled in batches, by one thread at a time. */
public interface BatchCursor extends AutoCloseable {
  /** What a caller wants who will read to the end. */
  int ALL = Integer.MAX_VALUE;

  /** The size of the batches that operators make. A few columns of one fit a processor's cache. */
  int BATCH_ROWS = 4096;

  BatchCursor EMPTY = of(List.of());

  /**
   * Returns a batch that is not empty, or null at the end and ever after.
   *
   * @param wanted how many more rows the caller is sure to use. It takes a batch of any size, but
   *     no read, subquery or function with effects should run for rows past those
   */
  @Nullable RowBatch next(int wanted);

  /** Closes the inputs and gives back reserved memory. It may be called twice. */
  @Override
  void close();

  /** Returns these rows one by one, for a caller that may stop at any of them. */
  default Cursor rows() {
    return rows(1);
  }

  /** Returns these rows one by one, asking for {@code wanted} at a time. */
  default Cursor rows(int wanted) {
    return new BatchRows(this, wanted);
  }

  /** Returns these batches, followed by those that {@code rest} opens once these have closed. */
  default BatchCursor followedBy(Supplier<BatchCursor> rest) {
    Iterator<Supplier<BatchCursor>> once = Iterators.singletonIterator(rest);
    return new ConcatenatedBatches(this, wanted -> once.hasNext() ? once.next().get() : null);
  }

  /** Returns, for each of these batches, those that {@code expand} makes of it. */
  default BatchCursor flatMap(Function<RowBatch, BatchCursor> expand) {
    return new ConcatenatedBatches(
            EMPTY,
            wanted -> {
              RowBatch batch = next(wanted);
              return batch == null ? null : expand.apply(batch);
            })
        .onEnd(this::close);
  }

  /** Returns these batches, and runs {@code release} once, when they end or are closed. */
  default BatchCursor onEnd(Runnable release) {
    return new ReleasingBatches(this, release);
  }

  /** Hands each batch to {@code sink}, and closes. */
  default void drain(Execution execution, Consumer<RowBatch> sink) {
    try (BatchCursor batches = this) {
      for (RowBatch batch = batches.next(ALL); batch != null; batch = batches.next(ALL)) {
        execution.cancellation().check();
        sink.accept(batch);
      }
    }
  }

  /** Gathers rows into batches. If one fails, those before it are returned first. */
  static BatchCursor of(Cursor rows) {
    return new GatheredRows(rows);
  }

  static BatchCursor of(RowBatch batch) {
    return of(Iterators.singletonIterator(batch));
  }

  /**
   * Returns the batches of each part in turn. A part is made only when the one before has closed.
   */
  static BatchCursor concat(Iterator<BatchCursor> parts) {
    return new ConcatenatedBatches(
        BatchCursor.EMPTY, wanted -> parts.hasNext() ? parts.next() : null);
  }

  static BatchCursor of(List<RowBatch> batches) {
    return of(batches.iterator());
  }

  static BatchCursor of(Iterator<RowBatch> batches) {
    return new BatchCursor() {
      @Override
      public @Nullable RowBatch next(int wanted) {
        while (batches.hasNext()) {
          RowBatch batch = batches.next();
          if (batch.size() > 0) {
            return batch;
          }
        }
        return null;
      }

      @Override
      public void close() {}
    };
  }
}
