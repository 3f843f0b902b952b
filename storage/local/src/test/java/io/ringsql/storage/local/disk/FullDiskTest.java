package io.ringsql.storage.local.disk;

import static io.ringsql.storage.Failures.assertFails;
import static io.ringsql.storage.local.disk.TestTables.SCHEMA;
import static io.ringsql.storage.local.disk.TestTables.START;
import static io.ringsql.storage.local.disk.TestTables.await;
import static io.ringsql.storage.local.disk.TestTables.read;
import static io.ringsql.storage.local.disk.TestTables.rows;
import static io.ringsql.storage.local.disk.TestTables.stored;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.storage.contract.Sandbox;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.read.Source;
import io.ringsql.storage.schema.SchemaChange;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class FullDiskTest {
  private static final long PLENTY = 1L << 40;

  private final AtomicLong free = new AtomicLong(PLENTY);

  @TempDir Path folder;

  @Test
  void writesAreRefusedAndReadsGoOnUntilThereIsRoom() {
    try (LocalData data = open()) {
      await(data.apply(rows(3, 10)));
      free.set(1 << 20);
      assertRefusesWrites(data);
    }
    try (LocalData data = open()) {
      assertRefusesWrites(data);

      free.set(PLENTY);
      await(data.apply(rows(4, 10)));
      assertThat(stored(data).rows()).hasSize(4);
    }
  }

  @Test
  void truncateMakesRoom() {
    long capacity = 80 << 20;
    AtomicReference<LocalData> opened = new AtomicReference<>();
    try (LocalData data =
        LocalData.open(folder, FolderKind.NODE, () -> capacity - opened.get().size())) {
      opened.set(data);
      await(TestTables.conformed(data).apply(rows(1000, 10_000)));
      assertFails(SqlState.DISK_FULL, () -> await(data.apply(rows(1, 1))));

      data.putMetadata("schema", new byte[100]);
      data.conformTo(new SchemaChange.Truncate("public", "t").applyTo(SCHEMA));

      assertThat(data.size()).isLessThan(1 << 20);
      await(data.apply(rows(1, 1)));
    }
  }

  @Test
  void indexFillWaitsForRoom() {
    try (LocalData data = LocalData.open(folder, FolderKind.NODE, free::get)) {
      await(data.apply(rows(30, 10)));
      free.set(0);
      data.conformTo(SCHEMA);
      for (int turn = 0; turn < 5; turn++) {
        await(data.reclaim());
      }
      assertThat(data.indexesFilled()).isNotDone();
      assertThat(read(data, TestTables.withValues(0), START)).hasSize(10);

      free.set(PLENTY);
      assertThat(data.indexesFilled()).succeedsWithin(Sandbox.TIMEOUT);
    }
  }

  private LocalData open() {
    return TestTables.conformed(LocalData.open(folder, FolderKind.NODE, free::get));
  }

  private static void assertRefusesWrites(LocalData data) {
    assertFails(SqlState.DISK_FULL, () -> await(data.apply(rows(4, 10))))
        .hasMessageContainingAll("is full", "was not applied");
    assertThat(read(data, Source.everything(), START)).hasSize(3);
  }
}
