package io.ringsql.storage.local.disk;

import io.ringsql.storage.local.disk.CommitQueue.Write;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A thread that merges the next group of updates while the last one is written and synced. It
 * writes nothing, and stays asleep unless enough updates wait to make up for waking it.
 *
 * <p>The thread that writes rows calls {@link #start} before each write, and {@link #stop} after.
 */
final class MergeAhead {
  private static final Logger LOG = LoggerFactory.getLogger(MergeAhead.class);

  private final FolderDatabase database;
  private final CommitQueue queue;
  private final Supplier<GroupMerge> newGroup;
  private final Thread thread = new Thread(this::run, "ringsql-merge");

  // Guarded by this, which the thread holds while it merges.
  private @Nullable GroupMerge writing;
  private GroupMerge next;

  MergeAhead(FolderDatabase database, CommitQueue queue, Supplier<GroupMerge> newGroup) {
    this.database = database;
    this.queue = queue;
    this.newGroup = newGroup;
    next = newGroup.get();
    thread.setDaemon(true);
    thread.start();
  }

  /** Lets the updates that follow a group be merged on top of it. That group must not change. */
  synchronized void start(GroupMerge merged) {
    writing = merged;
    queue.offerBacklog(true);
  }

  /** Returns the updates that were taken from the queue since {@link #start}, which may be none. */
  synchronized GroupMerge stop() {
    queue.offerBacklog(false);
    writing = null;
    GroupMerge taken = next;
    next = newGroup.get();
    return taken;
  }

  /** Returns the thread, which ends once the queue is closed. */
  Thread thread() {
    return thread;
  }

  private void run() {
    while (queue.awaitBacklog()) {
      mergeBacklog();
    }
  }

  private synchronized void mergeBacklog() {
    GroupMerge previous = writing;
    if (previous == null) {
      return;
    }
    GroupMerge group = next;
    List<Write> taken = queue.takeGroup(group.bytes());
    group.add(taken);
    // The group is full, or a task comes next.
    boolean ended = taken.isEmpty();
    try {
      database.run(handles -> group.merge(handles, previous));
    } catch (RuntimeException | OutOfMemoryError e) {
      LOG.debug("The thread that writes rows will merge this group again", e);
      group.reset();
      ended = true;
    }
    if (ended) {
      writing = null;
      queue.offerBacklog(false);
    }
  }
}
