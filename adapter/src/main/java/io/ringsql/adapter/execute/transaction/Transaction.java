package io.ringsql.adapter.execute.transaction;

import io.ringsql.adapter.type.runtime.MemoryPool;
import io.ringsql.storage.RequestOptions;
import io.ringsql.storage.Store;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import java.util.function.Function;

/**
 * Writes that are held until they are committed together. Statements that write, savepoints and the
 * end must take turns. Queries may run beside them, on any thread.
 */
public final class Transaction implements AutoCloseable {
  /** Each further attempt needs another change to the schema in between. */
  private static final int MAX_COMMIT_ATTEMPTS = 5;

  private final Store store;
  private final MemoryPool pool;

  // Guarded by this.
  private HeldWrites held = HeldWrites.NONE;

  /** The heap of all open versions, as if they shared nothing. */
  private long keptHeap;

  /** What is reserved in the pool, for the held writes and for what only older versions have. */
  private long reserved;

  public Transaction(Store store, MemoryPool pool) {
    this.store = store;
    this.pool = pool;
  }

  /** The held writes as they were at one moment. They count as memory until it is closed. */
  public final class Version implements AutoCloseable {
    private final HeldWrites writes;
    private boolean closed;

    private Version(HeldWrites writes) {
      this.writes = writes;
    }

    /** Says whether the transaction holds just what it held then. */
    @SuppressWarnings("ReferenceEquality") // Any write makes another object.
    public boolean isLatest() {
      return writes == current();
    }

    /** Returns a store for a query, which sees this version whatever is written later. */
    public Store forReading() {
      return writes.hasWrites() ? new TransactionStore(store, Transaction.this, writes) : store;
    }

    @Override
    public void close() {
      synchronized (Transaction.this) {
        if (!closed) {
          closed = true;
          keptHeap -= writes.size().heap();
          adopt(held);
        }
      }
    }
  }

  public synchronized Version version() {
    keptHeap += held.size().heap();
    return new Version(held);
  }

  /** Discards all that was held after a version that is still open. */
  public void rollBackTo(Version version) {
    adopt(version.writes);
  }

  /** Runs a statement that writes or locks rows. If it fails, nothing of it is held. */
  public <T> T run(Function<Store, T> statement) {
    try (Version before = version()) {
      TransactionStore view = new TransactionStore(store, this, before.writes);
      T result = statement.apply(view);
      adopt(view.held());
      return result;
    } catch (RingSqlException e) {
      throw e.withoutProgress();
    }
  }

  public synchronized boolean hasWrites() {
    return held.hasWrites();
  }

  /** Applies the held writes, or fails with SQLState 40001 if their conditions no longer hold. */
  public void commit(RequestOptions options) {
    HeldWrites writes = current();
    for (int attempt = 1; !writes.tables().isEmpty(); attempt++) {
      try {
        if (!store.commit(writes.asCommit(store), options)) {
          throw writes.conflict();
        }
        return;
      } catch (RingSqlException e) {
        if (e.state() != SqlState.SCHEMA_CHANGED || attempt == MAX_COMMIT_ATTEMPTS) {
          throw e;
        }
      }
    }
  }

  /** Discards the held writes. */
  @Override
  public void close() {
    adopt(HeldWrites.NONE);
  }

  private synchronized HeldWrites current() {
    return held;
  }

  /** Counts what a running statement holds by now, for which it has {@code allocated} more heap. */
  synchronized void grow(HeldWrites next, long allocated) {
    long heap = next.size().heap();
    long needed = Math.max(heap, Math.min(reserved + allocated, heap + keptHeap));
    if (needed > reserved) {
      try {
        pool.reserve(needed - reserved);
      } catch (RingSqlException e) {
        throw e.state()
            .error(
                e,
                "The transaction cannot hold more writes in its %,d bytes of memory. Commit sooner, or close other results and transactions",
                pool.capacity());
      }
      reserved = needed;
    }
  }

  private synchronized void adopt(HeldWrites next) {
    held = next;
    long needed = next.size().heap() + keptHeap;
    if (needed < reserved) {
      pool.release(reserved - needed);
      reserved = needed;
    }
  }
}
