package io.ringsql.storage.local.disk;

import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.local.format.Deletions;
import io.ringsql.storage.local.format.Keys;
import io.ringsql.storage.local.format.StoredRow;
import io.ringsql.storage.local.replica.Update;
import io.ringsql.storage.schema.Schema;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.rocksdb.RocksDBException;
import org.rocksdb.WriteBatch;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The one thread that writes rows. It takes the updates that arrived during the last sync, merges
 * them with what is stored, and commits them with one sync. Being alone, it needs no row locks.
 * Between commits it fills new indexes, and runs the other tasks that change rows.
 */
final class GroupCommitter implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(GroupCommitter.class);

  /** A group takes no further update once it is this large. */
  private static final int GROUP_BYTES = 4 << 20;

  private final Database database;
  private final StoredDeletions deletions;
  private final StoredIndexes indexes;
  private final Thread thread = new Thread(this::run, "ringsql-commit");

  // Guarded by this.
  private final Queue<Pending> queue = new ArrayDeque<>();
  private boolean closed;

  private sealed interface Pending {
    CompletableFuture<Void> durable();
  }

  private record Write(Update update, long bytes, CompletableFuture<Void> durable)
      implements Pending {}

  private record Chore(Database.Task task, CompletableFuture<Void> durable) implements Pending {}

  GroupCommitter(Database database, StoredDeletions deletions, StoredIndexes indexes) {
    this.indexes = indexes;
    this.database = database;
    this.deletions = deletions;
    thread.setDaemon(true);
    thread.start();
  }

  CompletableFuture<Void> submit(Update update) {
    return enqueue(new Write(update, update.size(), new CompletableFuture<>()));
  }

  /** Runs a task alone, after the updates submitted before it and before those after it. */
  CompletableFuture<Void> execute(Database.Task task) {
    return enqueue(new Chore(task, new CompletableFuture<>()));
  }

  private CompletableFuture<Void> enqueue(Pending pending) {
    synchronized (this) {
      if (closed) {
        return CompletableFuture.failedFuture(
            SqlState.CONNECTION_CLOSED.error("The store is closed. The write was not applied"));
      }
      queue.add(pending);
      notifyAll();
    }
    return pending.durable();
  }

  /** Keeps up a schema's indexes from now on, fills the new ones, and removes all others. */
  synchronized void follow(Schema schema) {
    indexes.follow(schema);
    notifyAll();
  }

  CompletableFuture<Void> indexesSettled() {
    return indexes.settled();
  }

  /** Commits what was submitted, and waits for the thread to end. */
  @Override
  public void close() {
    synchronized (this) {
      closed = true;
      notifyAll();
    }
    boolean interrupted = false;
    while (thread.isAlive() && !thread.equals(Thread.currentThread())) {
      try {
        thread.join();
      } catch (InterruptedException e) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  private void run() {
    while (awaitWork()) {
      commit(nextGroup());
      Chore chore = nextChore();
      if (chore != null) {
        perform(chore);
      }
      if (indexes.hasWork()) {
        tendIndexes();
      }
      try {
        database.run(deletions::compactIfDue);
      } catch (RingSqlException e) {
        LOG.warn("Could not compact range tombstones", e);
      }
    }
    indexes.abandon(SqlState.CONNECTION_CLOSED.error("The store is closed"));
  }

  private void tendIndexes() {
    try {
      database.run(indexes::step);
    } catch (RuntimeException | OutOfMemoryError e) {
      LOG.warn("Could not fill or remove an index. Reads of an unfilled one scan its table", e);
      indexes.abandon(RingSqlException.from(e));
    }
  }

  /** Waits for updates, or for work on indexes. Returns false once closed and drained. */
  private synchronized boolean awaitWork() {
    while (queue.isEmpty() && !closed && !indexes.hasWork()) {
      try {
        wait();
      } catch (InterruptedException e) {
        LOG.debug("Only closing the store stops its writes", e);
      }
    }
    return !queue.isEmpty() || !closed;
  }

  private synchronized List<Write> nextGroup() {
    List<Write> group = new ArrayList<>();
    for (long bytes = 0;
        bytes < GROUP_BYTES && queue.peek() instanceof Write write;
        queue.remove()) {
      bytes += write.bytes;
      group.add(write);
    }
    return group;
  }

  private synchronized @Nullable Chore nextChore() {
    return queue.peek() instanceof Chore ? (Chore) queue.remove() : null;
  }

  private void perform(Chore chore) {
    try {
      database.run(chore.task);
      chore.durable.complete(null);
    } catch (RuntimeException | OutOfMemoryError e) {
      chore.durable.completeExceptionally(RingSqlException.from(e));
    }
  }

  private void commit(List<Write> group) {
    try {
      database.run(handles -> write(handles, group));
    } catch (RuntimeException | OutOfMemoryError e) {
      RingSqlException cause = RingSqlException.from(e);
      RingSqlException failure =
          cause.state().error(e, "%s. The write may have been applied", cause.getMessage());
      group.forEach(pending -> pending.durable.completeExceptionally(failure));
      return;
    }
    group.forEach(pending -> pending.durable.complete(null));
  }

  private void write(Database.Handles handles, List<Write> group) throws RocksDBException {
    Map<byte[], StoredRow> rows = new TreeMap<>(Keys::compare);
    Deletions deleted = new Deletions();
    for (Write pending : group) {
      pending.update.rows().forEach(row -> rows.merge(row.key(), row, StoredRow::merge));
      pending.update.deletions().forEach(deleted::add);
    }
    try (WriteBatch batch = new WriteBatch()) {
      for (StoredRow row : rows.values()) {
        byte[] stored = handles.rocks().get(handles.rows(), row.key());
        StoredRow before = stored == null ? null : new StoredRow(row.key(), stored);
        StoredRow merged = before == null ? row : row.merge(before);
        // What can be read has been synced, so a write that changes nothing is already durable.
        if (!Arrays.equals(stored, merged.value())) {
          batch.put(handles.rows(), row.key(), merged.value());
          indexes.update(handles, before, merged, batch);
        }
      }
      deletions.merge(handles, deleted, batch);
      if (batch.count() > 0) {
        handles.rocks().write(handles.synced(), batch);
      }
    }
  }
}
