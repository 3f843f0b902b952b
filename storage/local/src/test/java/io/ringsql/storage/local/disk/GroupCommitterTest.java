package io.ringsql.storage.local.disk;

import static io.ringsql.storage.Failures.assertFails;
import static io.ringsql.storage.contract.Sandbox.delete;
import static io.ringsql.storage.contract.Sandbox.insert;
import static io.ringsql.storage.local.disk.TestTables.TABLE;
import static io.ringsql.storage.local.disk.TestTables.await;
import static io.ringsql.storage.local.disk.TestTables.rows;
import static io.ringsql.storage.local.disk.TestTables.update;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.storage.Eventually;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.key.Slice;
import io.ringsql.storage.local.format.Keys;
import io.ringsql.storage.local.format.StoredRow;
import io.ringsql.storage.local.replica.Update;
import io.ringsql.storage.type.Bytes;
import io.ringsql.storage.write.Mutation;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class GroupCommitterTest {
  private static final Update LARGE = rows(1, 1 << 20);
  private static final int LARGE_THAT_FIT = (int) (CommitQueue.MAX_BYTES >> 20);

  private FolderDatabase database;
  private GroupCommitter committer;
  private StoredSegments segments;
  private final StoredDeletions deletions = new StoredDeletions(List.of());
  private final StoredIndexes indexes = new StoredIndexes();

  @BeforeEach
  void open(@TempDir Path folder) {
    database = new FolderDatabase(DataFolder.claim(folder, FolderKind.NODE));
    DiskSpace space =
        new DiskSpace(
            folder, FolderKind.NODE, () -> Long.MAX_VALUE, database::size, database.health());
    segments = database.use(StoredSegments::new);
    committer =
        new GroupCommitter(
            database,
            space,
            deletions,
            indexes,
            segments,
            new StoredHashes(),
            database.use(StoredDeadRuns::new));
  }

  @AfterEach
  void close() {
    committer.close();
    database.close();
  }

  /** A killed process loses nothing that it wrote, synced or not, so no crash test shows this. */
  @Test
  void noAcknowledgementComesBeforeItsSync() {
    for (int k = 0; k < 10; k++) {
      Update update =
          update(k % 2 == 0 ? insert(TABLE, 1, k, 0.0, 1) : delete(TABLE, 1, k, Slice.ALL));
      CompletableFuture<Void> gate = holdUp();
      long syncs = logSyncs();
      // Chained while the thread is held up, so they run on it at the moment of acknowledgement.
      CompletableFuture<Long> first =
          committer
              .submit(update, /* limited= */ true, /* waits= */ false)
              .thenApply(x -> logSyncs());
      CompletableFuture<Long> repeat =
          committer
              .submit(update, /* limited= */ true, /* waits= */ false)
              .thenApply(x -> logSyncs());
      gate.complete(null);

      assertThat(List.of(first.join(), repeat.join())).containsOnly(syncs + 1);
    }
  }

  @Test
  void fullQueueRefusesAtOnceAndRecovers() {
    Update late = update(insert(TABLE, 1, -1, 0.0));
    CompletableFuture<Void> gate = holdUp();
    List<CompletableFuture<Void>> queued = fillQueue();
    CompletableFuture<Void> refused =
        committer.submit(late, /* limited= */ true, /* waits= */ false);
    boolean atOnce = refused.isDone();
    gate.complete(null);
    queued.forEach(TestTables::await);

    assertThat(atOnce).isTrue();
    assertFails(SqlState.OVERLOADED, () -> await(refused)).hasMessageContaining("not applied");
    assertThat(isStored(late)).isFalse();
    await(committer.submit(late, /* limited= */ true, /* waits= */ false));
    assertThat(isStored(late)).isTrue();
  }

  @Test
  void fullQueueHoldsBackACallerThatWaits() throws Exception {
    CompletableFuture<Void> gate = holdUp();
    List<CompletableFuture<Void>> queued = fillQueue();
    FutureTask<CompletableFuture<Void>> call =
        new FutureTask<>(() -> committer.submit(LARGE, /* limited= */ true, /* waits= */ true));
    Thread caller = new Thread(call);
    caller.start();
    Eventually.await(() -> !caller.isAlive() || caller.getState() == Thread.State.WAITING);
    boolean heldBack = !call.isDone();
    gate.complete(null);

    assertThat(heldBack).isTrue();
    await(call.get());
    queued.forEach(TestTables::await);
  }

  @Test
  void groupThatIsMergedAheadBuildsOnTheUnwrittenOne() {
    Update first = update(insert(TABLE, 1, 1, 0.0, 7, Bytes.copyOf(new byte[3])));
    Update second = update(insert(TABLE, 2, 1, 0.0, 8));
    GroupMerge earlier = groupOf(first);
    GroupMerge later = groupOf(second);

    database.write(
        db -> {
          earlier.merge(db, null);
          later.merge(db, earlier);
          earlier.write(db);
          later.write(db);
        });

    assertThat(stored(first)).isEqualTo(first.rows().get(0).merge(second.rows().get(0)));
  }

  @Test
  void overlappingGroupsLoseNoCell() {
    Random random = new Random(1);
    Map<Bytes, StoredRow> expected = new HashMap<>();
    Queue<CompletableFuture<Void>> underWay = new ArrayDeque<>();
    for (int round = 0; round < 300; round++) {
      List<Mutation> mutations = new ArrayList<>();
      // Some updates are large and lie apart, as those of a load do.
      int k = random.nextInt(40);
      for (int c = random.nextInt(100); c >= 0; c--) {
        long timestamp = 1L + random.nextInt(1000);
        mutations.add(
            random.nextBoolean()
                ? insert(TABLE, timestamp, k, (double) c, round)
                : insert(TABLE, timestamp, k, (double) c, round, Bytes.copyOf(new byte[c])));
      }
      Update update = Update.of(mutations, TestTables.START);
      update.rows().forEach(row -> expected.merge(Bytes.copyOf(row.key()), row, StoredRow::merge));
      underWay.add(committer.submit(update, /* limited= */ true, /* waits= */ true));
      if (underWay.size() > 4) {
        await(underWay.remove());
      }
    }
    underWay.forEach(TestTables::await);

    assertThat(expected.values()).allMatch(row -> row.equals(stored(row.key())));
  }

  @Test
  void failedGroupLeavesNothingInTheNext() {
    committer.follow(TestTables.SCHEMA);
    indexes.settled().join();
    List<Mutation> large = new ArrayList<>();
    for (int c = 0; c < 5; c++) {
      large.add(insert(TABLE, 1, 1, (double) c, 7, Bytes.copyOf(new byte[1 << 20])));
    }
    Update failing = Update.of(large, TestTables.START);
    // Only the index looks into a new row, and that happens as the group is written.
    failing.rows().add(new StoredRow(Keys.after(failing.rows().get(4).key()), new byte[] {-1}));
    Update next = update(insert(TABLE, 2, 1, 0.0, 8));

    CompletableFuture<Void> gate = holdUp();
    CompletableFuture<Void> failed =
        committer.submit(failing, /* limited= */ true, /* waits= */ false);
    CompletableFuture<Void> later = committer.submit(next, /* limited= */ true, /* waits= */ false);
    CompletableFuture<Void> backlog =
        committer.submit(LARGE, /* limited= */ true, /* waits= */ false);
    gate.complete(null);
    await(later);
    await(backlog);

    assertThat(failed).isCompletedExceptionally();
    assertThat(stored(next)).isEqualTo(next.rows().get(0));
  }

  private GroupMerge groupOf(Update update) {
    GroupMerge group =
        new GroupMerge(
            deletions, indexes, segments, new StoredHashes(), database.use(StoredDeadRuns::new));
    group.add(List.of(new CommitQueue.Write(update, true, 1, new CompletableFuture<>())));
    return group;
  }

  private @Nullable StoredRow stored(Update update) {
    return stored(update.rows().get(0).key());
  }

  private @Nullable StoredRow stored(byte[] key) {
    return database
        .use(db -> Optional.ofNullable(db.rocks().get(db.rows(), key)))
        .map(value -> new StoredRow(key, value))
        .orElse(null);
  }

  /** Keeps the committer busy until the returned future is completed. */
  private CompletableFuture<Void> holdUp() {
    CompletableFuture<Void> gate = new CompletableFuture<>();
    var unused = committer.execute(handles -> gate.join());
    return gate;
  }

  private List<CompletableFuture<Void>> fillQueue() {
    return Stream.generate(() -> committer.submit(LARGE, /* limited= */ true, /* waits= */ false))
        .limit(LARGE_THAT_FIT)
        .toList();
  }

  private boolean isStored(Update update) {
    return stored(update) != null;
  }

  private long logSyncs() {
    return database.use(
        db -> Long.parseLong(db.rocks().getMapProperty("rocksdb.dbstats").get("db.wal_syncs")));
  }
}
