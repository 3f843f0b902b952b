package io.ringsql.tools.csv;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Parses records on a thread of its own, while the caller works on earlier ones. The caller gets a
 * failure only after all the records that came before it.
 */
final class ReadAhead implements AutoCloseable {
  private static final int BATCH_BYTES = 256 << 10;
  private static final int MAX_WAITING_BYTES =
      (int) Math.min(16 << 20, Runtime.getRuntime().maxMemory() / 32);

  /** {@code bytes} are the permits that it holds while it waits. */
  private record Batch(
      List<CsvRecord> records, int bytes, boolean last, @Nullable Throwable failure) {}

  private final BlockingQueue<Batch> waiting = new LinkedBlockingQueue<>();
  private final Semaphore room = new Semaphore(MAX_WAITING_BYTES);
  private volatile boolean closed;

  private Batch current = new Batch(List.of(), 0, false, null);
  private Iterator<CsvRecord> unread = Collections.emptyIterator();

  /**
   * Starts the thread.
   *
   * @param parser gives null at the end
   * @param closeInput is run by that thread once it reads no more
   */
  ReadAhead(Supplier<@Nullable CsvRecord> parser, Runnable closeInput) {
    Thread thread = new Thread(() -> run(parser, closeInput), "ringsql-csv");
    thread.setDaemon(true);
    thread.start();
  }

  /** Returns the next record, or null at the end. */
  @Nullable CsvRecord next() {
    while (!unread.hasNext()) {
      if (current.failure != null) {
        Throwables.throwIfUnchecked(current.failure);
      }
      if (current.last) {
        return null;
      }
      current = Uninterruptibles.takeUninterruptibly(waiting);
      room.release(current.bytes);
      unread = current.records.iterator();
    }
    return unread.next();
  }

  /** Does not wait for the thread, which may be waiting for a pipe. */
  @Override
  public void close() {
    if (!closed) {
      closed = true;
      room.release(MAX_WAITING_BYTES);
    }
  }

  private void run(Supplier<@Nullable CsvRecord> parser, Runnable closeInput) {
    List<CsvRecord> records = new ArrayList<>();
    Throwable failure = null;
    try {
      try {
        long bytes = 0;
        for (CsvRecord next = parser.get(); next != null && !closed; next = parser.get()) {
          records.add(next);
          bytes += next.heapBytes();
          if (bytes >= BATCH_BYTES) {
            int permits = (int) Math.min(bytes, MAX_WAITING_BYTES);
            room.acquireUninterruptibly(permits);
            waiting.add(new Batch(records, permits, false, null));
            records = new ArrayList<>();
            bytes = 0;
          }
        }
      } finally {
        closeInput.run();
      }
    } catch (RuntimeException | Error e) {
      failure = e;
    }
    waiting.add(new Batch(records, 0, true, failure));
  }
}
