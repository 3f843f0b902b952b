package io.ringsql.storage.local.disk;

import static io.ringsql.storage.Failures.assertFails;
import static io.ringsql.storage.contract.Sandbox.insert;
import static io.ringsql.storage.local.disk.TestTables.START_MICROS;
import static io.ringsql.storage.local.disk.TestTables.TABLE;
import static io.ringsql.storage.local.disk.TestTables.await;
import static io.ringsql.storage.local.disk.TestTables.rows;
import static io.ringsql.storage.local.disk.TestTables.stored;
import static io.ringsql.storage.local.disk.TestTables.update;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.storage.FileDamage;
import io.ringsql.storage.contract.Sandbox;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.key.Slice;
import io.ringsql.storage.key.TokenRange;
import io.ringsql.storage.local.files.RocksFiles;
import io.ringsql.storage.local.files.SyncRecord;
import io.ringsql.storage.local.format.StoredRow;
import io.ringsql.storage.local.replica.Update;
import io.ringsql.storage.schema.SchemaChange;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.rocksdb.FlushOptions;
import org.rocksdb.MutableColumnFamilyOptions;

/** What a running store does when its disk fails it. */
final class FaultyDiskTest {
  @TempDir Path folder;

  @Test
  void writeOverABadBlockFailsAndErasesNothing() throws IOException {
    Update rows = rows(100, 1000);
    try (LocalData data = TestTables.open(folder)) {
      await(data.apply(rows));
    }
    FileDamage damage = inLargestTable();
    try (LocalData data = TestTables.open(folder)) {
      damage.applyTo(folder);
      int refused = 0;
      for (int k = 0; k < 100; k++) {
        Update oneColumn = update(insert(TABLE, START_MICROS + 1, k, 0.0, 7));
        refused += data.apply(oneColumn).handle((done, failure) -> failure == null ? 0 : 1).join();
      }
      assertThat(refused).isBetween(1, 10);
      assertFails(SqlState.CORRUPT_DATA, () -> stored(data)).hasMessageContaining("--rebuild");
      assertThat(stateOf(data)).isEqualTo(SqlState.CORRUPT_DATA);
    }
    assertThat(SyncRecord.read(folder).orElseThrow().damageSeen()).isTrue();
    assertFails(SqlState.CORRUPT_DATA, () -> TestTables.open(folder));

    damage.applyTo(folder);
    try (LocalData data = TestTables.open(folder)) {
      assertThat(data.fault()).isEmpty();
      assertThat(stored(data).rows()).hasSize(100).allMatch(row -> row.valueBytes() > 1000);
    }
    assertThat(SyncRecord.read(folder).orElseThrow().damageSeen()).isFalse();
  }

  @Test
  void readThatTheSystemFailsIsTold() throws IOException {
    for (int count = 1; count <= 2; count++) {
      try (LocalData data = TestTables.open(folder)) {
        await(data.apply(rows(count, 1 << 20)));
      }
    }
    try (LocalData data = TestTables.open(folder)) {
      // A blob file is opened when it is first read, and opening reads only the first row.
      for (Path blobs : RocksFiles.BLOB.in(folder).values()) {
        Files.delete(blobs);
      }

      assertFails(SqlState.IO_ERROR, () -> stored(data));
      assertThat(stateOf(data)).isEqualTo(SqlState.IO_ERROR);
    }
  }

  @Test
  void badBlockThatOnlyACompactionMeetsIsTold() throws Exception {
    try (FolderDatabase database = new FolderDatabase(DataFolder.claim(folder, FolderKind.NODE))) {
      allowCompactions(database, false);
      for (int flushes = 0; flushes < 4; flushes++) {
        database.write(
            db -> {
              for (StoredRow row : rows(100, 1000).rows()) {
                db.rocks().put(db.rows(), row.key(), row.value());
              }
              try (FlushOptions options = new FlushOptions()) {
                db.rocks().flush(options, db.families());
              }
            });
      }
      inLargestTable().applyTo(folder);
      allowCompactions(database, true);
      for (int tries = 0; database.health().fault().isEmpty(); tries++) {
        assertThat(tries).isLessThan(600);
        Thread.sleep(50);
        database.tend(true);
      }
      assertThat(database.health().fault().orElseThrow().state()).isEqualTo(SqlState.CORRUPT_DATA);
    }
  }

  @Test
  void failedFlushStopsWritesUntilTheStoreHasReopenedItself() throws Exception {
    try (LocalData data = TestTables.open(folder)) {
      await(data.apply(rows(10, 10)));
      long sequence = data.sequence();
      // No file can be made where a folder has its name, not even by root.
      List<Path> obstacles = new ArrayList<>();
      long last = RocksFiles.MANIFEST.in(folder).lastKey();
      for (long number = last + 1; number < last + 20; number++) {
        obstacles.add(
            Files.createDirectory(
                folder.resolve(String.format(Locale.ROOT, "rocksdb/%06d.sst", number))));
      }
      assertFails(
          SqlState.IO_ERROR,
          () -> data.retain(TABLE.id(), List.of(new TokenRange(0, Long.MAX_VALUE))));
      Update kept = stored(data);
      awaitState(data, SqlState.IO_ERROR);

      for (Path obstacle : obstacles) {
        Files.deleteIfExists(obstacle);
      }
      awaitState(data, null);
      assertThat(stored(data)).isEqualTo(kept);
      await(data.apply(rows(20, 10)));
      assertThat(data.sequence()).isGreaterThan(sequence);
    }
    try (LocalData data = TestTables.open(folder)) {
      assertThat(stored(data).rows()).hasSize(20);
    }
  }

  @Test
  void fullDiskIsToldAndForgottenWithoutAWrite() throws InterruptedException {
    AtomicLong free = new AtomicLong();
    try (LocalData data = LocalData.open(folder, FolderKind.NODE, free::get)) {
      awaitState(data, SqlState.DISK_FULL);
      free.set(1L << 40);
      awaitState(data, null);
    }
  }

  @Test
  void sequenceRisesWithEachWriteAndSurvivesACloseAndAKill(@TempDir Path killed)
      throws IOException {
    long sequence;
    try (LocalData data = LocalData.open(folder, FolderKind.NODE)) {
      data.putMetadata("id", new byte[1]);
      assertThat(data.sequence()).isOne();
      // This leaves a range tombstone to evict, and no row.
      await(data.apply(update(Sandbox.delete(TABLE, 1, 1, Slice.ALL))));
      assertThat(data.sequence()).isEqualTo(2);
      data.retain(TABLE.id(), List.of());
      sequence = data.sequence();
      FileDamage.copy(folder, killed);
    }
    for (Path each : List.of(folder, killed)) {
      try (LocalData data = LocalData.open(each, FolderKind.NODE)) {
        assertThat(data.sequence()).isEqualTo(sequence).isGreaterThan(2);
      }
    }
  }

  @Test
  void truncateFreesBlobFiles() throws IOException {
    try (LocalData data = TestTables.open(folder)) {
      await(data.apply(rows(4, 1 << 20)));
    }
    try (LocalData data = TestTables.open(folder)) {
      assertThat(RocksFiles.BLOB.in(folder)).isNotEmpty();
      data.conformTo(new SchemaChange.Truncate("public", "t").applyTo(TestTables.SCHEMA));
      assertThat(data.size()).isLessThan(1 << 20);
    }
  }

  private static void allowCompactions(FolderDatabase database, boolean allowed) {
    MutableColumnFamilyOptions options =
        MutableColumnFamilyOptions.builder().setDisableAutoCompactions(!allowed).build();
    database.run(db -> db.rocks().setOptions(db.rows(), options));
  }

  private FileDamage inLargestTable() throws IOException {
    Path largest =
        Collections.max(
            RocksFiles.TABLE.in(folder).values(),
            Comparator.comparingLong(file -> file.toFile().length()));
    return new FileDamage(largest, FileDamage.Harm.CHANGED_BYTE, Files.size(largest) / 2, 1);
  }

  private static @Nullable SqlState stateOf(LocalData data) {
    return data.fault().map(RingSqlException::state).orElse(null);
  }

  private static void awaitState(LocalData data, @Nullable SqlState state)
      throws InterruptedException {
    for (int tries = 0; stateOf(data) != state; tries++) {
      assertThat(tries).as("%s", data.fault()).isLessThan(1500);
      Thread.sleep(20);
    }
  }
}
