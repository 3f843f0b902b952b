package io.ringsql.storage.local.disk;

import static io.ringsql.storage.Failures.assertFails;
import static io.ringsql.storage.contract.Sandbox.insert;
import static io.ringsql.storage.local.disk.TestTables.TABLE;
import static io.ringsql.storage.local.disk.TestTables.await;
import static io.ringsql.storage.local.disk.TestTables.stored;
import static io.ringsql.storage.local.disk.TestTables.update;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.storage.FileDamage;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.key.PartitionKey;
import io.ringsql.storage.local.files.RocksFiles;
import io.ringsql.storage.local.files.SyncRecord;
import io.ringsql.storage.local.format.Keys;
import io.ringsql.storage.local.format.StoredRow;
import io.ringsql.storage.local.replica.Update;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A log with zeros ahead of its end is as safe as one without. */
final class LogAllocatorTest {
  private static final int COMMITS = LogAllocator.MIN_STREAK + 50;

  private static final long OTHER_TABLE = TABLE.id() + 100;

  @TempDir Path folder;
  @TempDir Path killed;

  @Test
  void smallCommitsStopGrowingTheLogAndSurviveAKill() throws IOException {
    try (LocalData data = TestTables.open(folder)) {
      commit(data, 0, COMMITS - 20);
      long length = Files.size(log(folder));
      commit(data, COMMITS - 20, COMMITS);

      assertThat(Files.size(log(folder))).isEqualTo(length);
      FileDamage.copy(folder, killed);
    }
    try (LocalData data = TestTables.open(killed)) {
      assertThat(stored(data).rows()).hasSize(COMMITS);
    }
  }

  @Test
  void killDuringAFlushLosesNothingOfTheLogAfterTheZeros() throws IOException {
    try (LocalData data = TestTables.open(folder)) {
      byte[] key = Keys.partition(OTHER_TABLE, PartitionKey.of(TABLE, List.of(1)));
      await(data.apply(new Update(List.of(StoredRow.tombstone(key, 1)), List.of())));
      commit(data, 0, COMMITS);
      FileDamage.copy(folder, killed);
      Path first = log(folder);
      // A link keeps the old log, with what is yet to be written to it.
      Path kept = killed.resolve(folder.relativize(first));
      Files.delete(kept);
      Files.createLink(kept, first);
      // Removing rows of another table flushes, which starts a new log.
      data.retain(OTHER_TABLE, List.of());
      commit(data, COMMITS, COMMITS + 5);
      assertThat(log(folder)).isNotEqualTo(first);
      for (Path file : List.of(log(folder), folder.resolve(SyncRecord.NAME))) {
        Files.copy(file, killed.resolve(folder.relativize(file)), REPLACE_EXISTING);
      }
    }
    try (LocalData data = TestTables.open(killed)) {
      assertThat(stored(data).rows()).hasSize(COMMITS + 5);
    }
  }

  @Test
  void lastCommitThatHasTurnedToZerosIsMissed() throws IOException {
    byte[] before;
    try (LocalData data = TestTables.open(folder)) {
      commit(data, 0, COMMITS);
      before = Files.readAllBytes(log(folder));
      commit(data, COMMITS, COMMITS + 1);
      FileDamage.copy(folder, killed);
    }
    assertThat(log(killed)).hasSize(before.length);
    Files.write(log(killed), before);

    assertFails(SqlState.CORRUPT_DATA, () -> TestTables.open(killed))
        .hasMessageContaining("before the last acknowledged commit");
  }

  private static void commit(LocalData data, int from, int to) {
    for (int k = from; k < to; k++) {
      await(data.apply(update(insert(TABLE, 1, k, 0.0, k))));
    }
  }

  private static Path log(Path folder) throws IOException {
    return RocksFiles.LOG.in(folder).lastEntry().getValue();
  }
}
