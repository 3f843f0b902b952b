package io.ringsql.storage.local.disk;

import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.local.disk.CommitQueue.Maintenance;
import io.ringsql.storage.local.replica.Update;
import io.ringsql.storage.schema.Schema;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The one thread that writes rows. It takes the updates that arrived during the last sync, merges
 * them with what is stored, and commits them with one sync. Being alone, it needs no row locks.
 * During the sync, {@link MergeAhead} may begin on the next group. Between commits it fills new
 * indexes, runs the other tasks that change rows, and looks after the disk.
 */
final class GroupCommitter implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(GroupCommitter.class);

  /** How often the disk is looked at, and a fill that stopped for lack of space is tried. */
  private static final int TEND_MILLIS = 1000;

  private final FolderDatabase database;
  private final DiskSpace space;
  private final CommitQueue queue = new CommitQueue();
  private final StoredDeletions deletions;
  private final StoredIndexes indexes;
  private final StoredHashes hashes;
  private final StoredDeadRuns deadRuns;
  private final StoredSegments segments;
  private final MergeAhead ahead;
  private final Thread thread = new Thread(this::run, "ringsql-commit");

  GroupCommitter(
      FolderDatabase database,
      DiskSpace space,
      StoredDeletions deletions,
      StoredIndexes indexes,
      StoredSegments segments,
      StoredHashes hashes,
      StoredDeadRuns deadRuns) {
    this.database = database;
    this.space = space;
    this.deletions = deletions;
    this.indexes = indexes;
    this.hashes = hashes;
    this.deadRuns = deadRuns;
    this.segments = segments;
    ahead = new MergeAhead(database, queue, this::newGroup);
    thread.setDaemon(true);
    thread.start();
  }

  /** Submits an update, as {@link CommitQueue#add} does. */
  CompletableFuture<Void> submit(Update update, boolean limited, boolean waits) {
    // A write that is chained to another runs on this thread, which must not wait for itself.
    return queue.add(update, limited, waits && !thread.equals(Thread.currentThread()));
  }

  /** Runs a task alone, after the updates submitted before it and before those after it. */
  CompletableFuture<Void> execute(FolderDatabase.Task task) {
    return queue.add(task);
  }

  /** Keeps up a schema's indexes from now on, fills the new ones, and removes all others. */
  void follow(Schema schema) {
    indexes.follow(schema);
    queue.wake();
  }

  /** Commits what was submitted, and waits for the thread to end. */
  @Override
  public void close() {
    queue.close();
    awaitEnd(ahead.thread());
    awaitEnd(thread);
  }

  private static void awaitEnd(Thread thread) {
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
    long tended = System.nanoTime();
    GroupMerge group = newGroup();
    while (!group.isEmpty() || !queue.isClosedAndDrained()) {
      group.add(queue.takeGroup(group.bytes()));
      group = group.isEmpty() ? group : commit(group);
      // A task may change rows, so it never comes between a group's merge and its write.
      Maintenance maintenance = group.isEmpty() ? queue.takeMaintenance() : null;
      if (maintenance != null) {
        perform(maintenance);
      }
      compactDeletions();
      if (System.nanoTime() - tended >= TimeUnit.MILLISECONDS.toNanos(TEND_MILLIS)) {
        tendDisk();
        tended = System.nanoTime();
      }
      boolean filling = indexes.hasWork() && tendIndexes();
      if (!filling && group.isEmpty()) {
        queue.await(TEND_MILLIS);
      }
    }
    indexes.abandon(SqlState.CONNECTION_CLOSED.error("The store is closed"));
  }

  private void compactDeletions() {
    try {
      if (deletions.needCompacting()) {
        database.run(deletions::compact);
      }
    } catch (RingSqlException e) {
      LOG.warn("Could not compact range tombstones", e);
    }
  }

  private void tendDisk() {
    try {
      database.health().forgetOldFailedRead();
      database.tend(space.tend());
    } catch (RuntimeException | OutOfMemoryError e) {
      LOG.warn("Could not look after the disk", e);
    }
  }

  /** Returns false if the disk cannot take more for now. */
  private boolean tendIndexes() {
    try {
      database.run(indexes::plan);
      if (indexes.needFilling()) {
        space.checkRoomFor(0);
        database.write(indexes::fillSome);
      }
    } catch (RuntimeException | OutOfMemoryError e) {
      RingSqlException cause = RingSqlException.from(e);
      if (cause.state() == SqlState.DISK_FULL
          || database.health().get(Health.Problem.FAILED_WRITE) != null) {
        return false;
      }
      LOG.warn("Could not fill or remove an index. Reads of an unfilled one scan its table", e);
      indexes.abandon(cause);
    }
    return true;
  }

  private void perform(Maintenance maintenance) {
    try {
      database.write(maintenance.task());
      maintenance.durable().complete(null);
    } catch (RuntimeException | OutOfMemoryError e) {
      maintenance.durable().completeExceptionally(RingSqlException.from(e));
    }
  }

  private GroupMerge newGroup() {
    return new GroupMerge(deletions, indexes, segments, hashes, deadRuns);
  }

  /** Commits a group, and returns the next one as far as it was gathered meanwhile. */
  private GroupMerge commit(GroupMerge group) {
    try {
      space.checkRoomFor(group.bytes());
    } catch (RingSqlException e) {
      group.fail(e);
      return newGroup();
    }
    try {
      database.write(
          handles -> {
            group.merge(handles, null);
            ahead.start(group);
            group.write(handles);
          });
    } catch (RuntimeException | OutOfMemoryError e) {
      RingSqlException cause = RingSqlException.from(e);
      group.fail(cause.state().error(e, "%s. The write may have been applied", cause.getMessage()));
      GroupMerge next = ahead.stop();
      // It was merged with rows that may never be stored.
      next.reset();
      return next;
    }
    group.answer();
    return ahead.stop();
  }
}
