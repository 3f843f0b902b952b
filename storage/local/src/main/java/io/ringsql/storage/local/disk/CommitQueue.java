package io.ringsql.storage.local.disk;

import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.local.replica.Update;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The queue of the thread that writes rows: updates, bounded in bytes, and maintenance tasks. */
final class CommitQueue {
  private static final Logger LOG = LoggerFactory.getLogger(CommitQueue.class);

  /** The update that passes this still gets in, so none is too large or starves. */
  static final long MAX_BYTES = Math.min(64 << 20, Runtime.getRuntime().maxMemory() / 8);

  /** About what the objects around a row's bytes, or around an update's, take on the heap. */
  private static final int OVERHEAD_BYTES = 100;

  /** A group takes no further update once it is this large. */
  private static final int GROUP_BYTES = 4 << 20;

  /** About a dozen small updates. Fewer are merged sooner than a thread is woken. */
  private static final int BACKLOG_BYTES = 4 << 10;

  sealed interface Pending {
    CompletableFuture<Void> durable();
  }

  /** An update, which is {@code limited} if it may not grow a row past the limit. */
  record Write(Update update, boolean limited, long bytes, CompletableFuture<Void> durable)
      implements Pending {}

  record Maintenance(FolderDatabase.Task task, CompletableFuture<Void> durable)
      implements Pending {}

  // Guarded by this.
  private final Queue<Pending> queue = new ArrayDeque<>();
  private long bytes;
  private boolean woken;
  private boolean closed;
  private boolean backlogOffered;

  /**
   * The thread in {@link #awaitBacklog}. It is parked, since the monitor would wake it for every
   * update.
   */
  private @Nullable Thread awaitsBacklog;

  /** Adds an update. If the queue is full, it either waits for room or fails the future. */
  CompletableFuture<Void> add(Update update, boolean limited, boolean waits) {
    long size =
        update.size() + (1L + update.rows().size() + update.deletions().size()) * OVERHEAD_BYTES;
    synchronized (this) {
      while (bytes >= MAX_BYTES && !closed) {
        if (!waits) {
          return refuse(SqlState.OVERLOADED, "Too many writes are waiting for the disk");
        }
        try {
          wait();
        } catch (InterruptedException e) {
          Thread.currentThread().interrupt();
          return refuse(SqlState.CANCELLED, "Interrupted while waiting for other writes");
        }
      }
      bytes += size;
      return enqueue(new Write(update, limited, size, new CompletableFuture<>()));
    }
  }

  synchronized CompletableFuture<Void> add(FolderDatabase.Task task) {
    return enqueue(new Maintenance(task, new CompletableFuture<>()));
  }

  /**
   * Takes the updates before the next maintenance task, for a group that has some bytes already.
   */
  synchronized List<Write> takeGroup(long groupBytes) {
    List<Write> group = new ArrayList<>();
    long taken = 0;
    while (groupBytes + taken < GROUP_BYTES && queue.peek() instanceof Write write) {
      queue.remove();
      group.add(write);
      taken += write.bytes;
    }
    bytes -= taken;
    notifyAll();
    return group;
  }

  /** Takes a maintenance task, if one is next. */
  synchronized @Nullable Maintenance takeMaintenance() {
    return queue.peek() instanceof Maintenance ? (Maintenance) queue.remove() : null;
  }

  /** Waits until there is something to take, or for {@link #wake}, for up to some time. */
  @SuppressWarnings("WaitNotInLoop") // The caller loops.
  synchronized void await(long millis) {
    try {
      if (queue.isEmpty() && !closed && !woken) {
        wait(millis);
      }
    } catch (InterruptedException e) {
      LOG.debug("Only closing the store stops its writes", e);
    }
    woken = false;
  }

  /** Says whether {@link #awaitBacklog} may return. */
  synchronized void offerBacklog(boolean offered) {
    backlogOffered = offered;
    signalBacklog();
  }

  /** Waits until many updates are queued and on offer. Returns false once the queue is closed. */
  boolean awaitBacklog() {
    while (true) {
      synchronized (this) {
        if (closed || hasBacklog()) {
          return !closed;
        }
        awaitsBacklog = Thread.currentThread();
      }
      LockSupport.park(this);
      // Only closing the store stops its writes.
      var unused = Thread.interrupted();
    }
  }

  private boolean hasBacklog() {
    return backlogOffered && bytes >= BACKLOG_BYTES;
  }

  private void signalBacklog() {
    if (closed || hasBacklog()) {
      LockSupport.unpark(awaitsBacklog);
      awaitsBacklog = null;
    }
  }

  synchronized void wake() {
    woken = true;
    notifyAll();
  }

  synchronized void close() {
    closed = true;
    notifyAll();
    signalBacklog();
  }

  synchronized boolean isClosedAndDrained() {
    return closed && queue.isEmpty();
  }

  private CompletableFuture<Void> enqueue(Pending pending) {
    if (closed) {
      return refuse(SqlState.CONNECTION_CLOSED, "The store is closed");
    }
    queue.add(pending);
    notifyAll();
    signalBacklog();
    return pending.durable();
  }

  private static CompletableFuture<Void> refuse(SqlState state, String cause) {
    return CompletableFuture.failedFuture(state.error("%s. The write was not applied", cause));
  }
}
