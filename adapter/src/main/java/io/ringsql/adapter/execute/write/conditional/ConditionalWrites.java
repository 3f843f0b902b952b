package io.ringsql.adapter.execute.write.conditional;

import com.google.common.util.concurrent.Striped;
import io.ringsql.adapter.execute.memory.MemoryAccount;
import io.ringsql.adapter.execute.query.Invocation;
import io.ringsql.adapter.execute.write.pipeline.Commits;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.key.PartitionKey;
import io.ringsql.storage.write.RowId;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.locks.Lock;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Applies conditional writes to rows of one table, many in each commit. On a store whose commits
 * keep to a partition, several of those are under way at once. One thread uses it.
 *
 * <p>After a conflict, one read shows which rows have changed, and those are worked out again. If
 * that meets another conflict the group is halved, down to single rows. An attempt fails only
 * because another has succeeded, so writers make progress as a whole.
 */
public final class ConditionalWrites implements AutoCloseable {
  /** When rows are sent. */
  public enum Sending {
    /** In groups, as they come. */
    STREAMED,
    /** Likewise, but a row that had to wait for another thread is first read again. */
    STREAMED_FRESH,
    /** In groups, once all have been worked out. */
    HELD,
    /** In one commit. */
    ATOMIC
  }

  public static final int MAX_GROUP_ROWS = 1000;
  private static final int MAX_LIGHTWEIGHT_ROWS = 200;
  private static final long MAX_GROUP_BYTES = 1 << 20;
  private static final int ROW_OVERHEAD_BYTES = 400;

  /** Threads of one process take turns at a partition, rather than undo each other's attempts. */
  private static final Striped<Lock> TURNS = Striped.lazyWeakLock(1024);

  private final Invocation invocation;
  private final Sending sending;
  private final boolean acrossPartitions;
  private final MemoryAccount memory;
  private final List<List<RowCommit>> groups = new ArrayList<>();
  private final Set<RowId> waitingRows = new TreeSet<>(FoundRows.ORDER);
  private final Set<PartitionKey> waitingStatics = new HashSet<>();
  private long bytesOfLastGroup;

  public ConditionalWrites(Sending sending, Invocation invocation) {
    this.invocation = invocation;
    this.sending = sending;
    this.acrossPartitions = invocation.store().commitsAcrossPartitions();
    this.memory =
        new MemoryAccount(invocation.memory().forQuery(invocation.settings().maxQueryMemory()));
  }

  /** Says whether a write to this row has been added and not yet sent. */
  public boolean holds(RowId row) {
    return waitingRows.contains(row);
  }

  /** Sends what is waiting, if the next write to a row must see any of it. */
  public void awaitEarlier(RowId row) {
    if (sending != Sending.ATOMIC && (holds(row) || waitingStatics.contains(row.partition()))) {
      flush();
    }
  }

  /** Takes a row's write, if it has one. */
  public void add(@Nullable RowCommit write) {
    if (write == null) {
      return;
    }
    long bytes = write.bytes();
    if (sending != Sending.ATOMIC && !groups.isEmpty() && !hasRoomFor(bytes)) {
      if (sending == Sending.HELD) {
        startGroup();
      } else {
        flush();
      }
    }
    if (groups.isEmpty()) {
      startGroup();
    }
    if (sending == Sending.HELD || sending == Sending.ATOMIC) {
      memory.reserve(ROW_OVERHEAD_BYTES + bytes);
    }
    write.outcome().noteWaiting();
    groups.get(groups.size() - 1).add(write);
    bytesOfLastGroup += bytes;
    waitingRows.add(write.row());
    if (write.writesStatics()) {
      waitingStatics.add(write.row().partition());
    }
  }

  /** Returns when every row is written, or found to need no write. */
  public void flush() {
    List<List<RowCommit>> all = List.copyOf(groups);
    close();
    for (List<RowCommit> group : all) {
      if (acrossPartitions || sending == Sending.ATOMIC || group.size() == 1) {
        settle(group, false);
      } else {
        settleByPartition(group);
      }
    }
  }

  /** Forgets what is waiting. */
  @Override
  public void close() {
    groups.clear();
    waitingRows.clear();
    waitingStatics.clear();
    memory.releaseAll();
  }

  private boolean hasRoomFor(long bytes) {
    return groups.get(groups.size() - 1).size()
            < (acrossPartitions ? MAX_GROUP_ROWS : MAX_LIGHTWEIGHT_ROWS)
        && bytesOfLastGroup + bytes <= MAX_GROUP_BYTES;
  }

  private void startGroup() {
    groups.add(new ArrayList<>());
    bytesOfLastGroup = 0;
  }

  private void settle(List<RowCommit> group, boolean contended) {
    List<RowCommit> rows = group;
    for (boolean again = contended; rows.size() > 1; again = true) {
      if (send(rows)) {
        return;
      }
      rows = refreshed(rows);
      if (again && sending != Sending.ATOMIC) {
        settle(rows.subList(0, rows.size() / 2), true);
        settle(rows.subList(rows.size() / 2, rows.size()), true);
        return;
      }
    }
    rows.forEach(this::settleAlone);
  }

  private void settleAlone(RowCommit first) {
    Lock turn = TURNS.get(first.row().partition());
    boolean waited = !turn.tryLock();
    if (waited) {
      turn.lock();
    }
    try {
      // After another thread's turn, a read is cheaper than an attempt that is likely to fail.
      RowCommit write = waited && sending == Sending.STREAMED_FRESH ? again(first) : first;
      while (write != null && !send(List.of(write))) {
        write = again(write);
      }
    } finally {
      turn.unlock();
    }
  }

  private void settleByPartition(List<RowCommit> group) {
    // A key that exists can end a batch, and must be found before later entries are applied.
    boolean inserts = group.stream().anyMatch(write -> write.expected() == null);
    Map<PartitionKey, List<RowCommit>> partitions = new LinkedHashMap<>();
    for (RowCommit write : inserts ? refreshed(group) : group) {
      if (write.changes().isEmpty()) {
        noteApplied(List.of(write));
      } else {
        partitions.computeIfAbsent(write.row().partition(), absent -> new ArrayList<>()).add(write);
      }
    }
    List<List<RowCommit>> parts = List.copyOf(partitions.values());
    if (parts.size() < 2) {
      parts.forEach(part -> settle(part, false));
      return;
    }
    List<CompletableFuture<Boolean>> answers =
        Commits.sendAll(
            parts.stream().map(part -> RowCommit.together(part, invocation)).toList(), invocation);
    List<RowCommit> applied = new ArrayList<>();
    List<RowCommit> conflicting = new ArrayList<>();
    RingSqlException failure = null;
    for (int i = 0; i < parts.size(); i++) {
      try {
        (answers.get(i).join() ? applied : conflicting).addAll(parts.get(i));
      } catch (CompletionException e) {
        if (failure == null || failure.state() != SqlState.OUTCOME_UNKNOWN) {
          failure = RingSqlException.from(e);
        }
      }
    }
    noteApplied(applied);
    if (failure != null) {
      throw failure;
    }
    Map<PartitionKey, List<RowCommit>> rest = new LinkedHashMap<>();
    for (RowCommit write : refreshed(conflicting)) {
      rest.computeIfAbsent(write.row().partition(), absent -> new ArrayList<>()).add(write);
    }
    rest.values().forEach(part -> settle(part, true));
  }

  /** Says whether the rows were as expected, and so are written. */
  private boolean send(List<RowCommit> rows) {
    invocation.cancellation().check();
    List<RowCommit> written = rows.stream().filter(write -> !write.changes().isEmpty()).toList();
    if (!written.isEmpty() && !Commits.send(RowCommit.together(written, invocation), invocation)) {
      return false;
    }
    noteApplied(rows);
    return true;
  }

  private static void noteApplied(List<RowCommit> rows) {
    rows.forEach(write -> write.outcome().noteSettled(true));
    rows.forEach(write -> write.onApplied().run());
  }

  /** Returns the writes, with each worked out again whose row is no longer as it expects. */
  private List<RowCommit> refreshed(List<RowCommit> rows) {
    Predicate<RowCommit> isMet = FoundRows.meeting(rows, invocation);
    List<RowCommit> fresh = new ArrayList<>(rows.size());
    for (RowCommit write : rows) {
      RowCommit current;
      try {
        current = isMet.test(write) ? write : again(write);
      } catch (RingSqlException e) {
        // The earlier entries of a batch stand.
        fresh.removeIf(earlier -> earlier.outcome().equals(write.outcome()));
        if (acrossPartitions) {
          settle(fresh, false);
        } else {
          settleByPartition(fresh);
        }
        throw e;
      }
      if (current != null) {
        fresh.add(current);
      }
    }
    return fresh;
  }

  private static @Nullable RowCommit again(RowCommit stale) {
    RowCommit fresh = stale.again().get();
    if (fresh == null) {
      stale.outcome().noteSettled(false);
    }
    return fresh;
  }
}
