package io.ringsql.storage.local.embedded;

import static io.ringsql.storage.Eventually.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.storage.Store;
import io.ringsql.storage.contract.Sandbox;
import io.ringsql.storage.key.Slice;
import io.ringsql.storage.local.disk.FolderKind;
import io.ringsql.storage.local.disk.LocalData;
import io.ringsql.storage.local.replica.Scan;
import io.ringsql.storage.read.Source;
import io.ringsql.storage.schema.Schema;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.type.Bytes;
import io.ringsql.storage.write.Mutation;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class BackgroundPurgeTest {
  private static final Instant WRITTEN = Instant.parse("2020-01-01T00:00:00Z");
  private static final Instant NEXT_DAY = WRITTEN.plusSeconds(86_400 + 60);
  private static final int ROWS = 5000;

  @TempDir Path folder;
  private Schema schema;
  private Table table;

  /** Leaves one live row. Of the others a third each are deleted, hidden and expired. */
  @BeforeEach
  void fillWithDeadRows() {
    long timestamp = WRITTEN.toEpochMilli() * 1000;
    Random random = new Random(1);
    List<Mutation> rows = new ArrayList<>();
    List<Mutation> deletes = new ArrayList<>();
    try (Store store = openAt(WRITTEN)) {
      Sandbox box = new Sandbox(store);
      table = box.createEvents();
      schema = store.schema();
      for (int i = 0; i < ROWS; i++) {
        byte[] noise = new byte[300];
        random.nextBytes(noise);
        String text = HexFormat.of().formatHex(noise);
        rows.add(Sandbox.put(table, true, timestamp, i % 3 == 0 ? 10 : 0, "p" + i, 1, text));
        if (i % 3 != 0) {
          Slice slice = i % 3 == 1 ? Slice.ALL : Sandbox.between(1, 1);
          deletes.add(Sandbox.delete(table, timestamp + 1, "p" + i, slice));
        }
      }
      box.write(rows);
      box.write(deletes);
      box.write(Sandbox.insert(table, timestamp, "live", 1));
    }
  }

  @Test
  void spaceAndReadWorkGoDownByThemselves() throws InterruptedException {
    try (LocalData data = open()) {
      assertThat(data.size()).isGreaterThan(1 << 20);
      assertThat(batchesInAScan(data)).isGreaterThanOrEqualTo(ROWS / 10);
    }
    try (Store store = openAt(NEXT_DAY)) {
      SharedFolder shared = SharedFolder.acquire(folder, Clock.systemUTC());
      try {
        await(
            Duration.ofMillis(200),
            () -> batchesInAScan(shared.data()) == 1 && shared.data().size() < 200_000);
      } finally {
        shared.release();
      }
      assertThat(new Sandbox(store).readAll(table)).hasSize(1);
    }
  }

  @Test
  void passGoesOnWhereTheLastProgramLeftItAndThenRestsForADay() {
    int programs = 0;
    for (boolean more = true; more; programs++) {
      assertThat(programs).isLessThan(10);
      try (LocalData data = open()) {
        PurgePass pass = new PurgePass(data);
        more = pass.step(schema, WRITTEN.plusSeconds(60));
        pass.save();
      }
    }
    assertThat(programs).isGreaterThan(2);
    try (LocalData data = open()) {
      assertThat(batchesInAScan(data)).as("too young").isGreaterThanOrEqualTo(ROWS / 10);
      assertThat(new PurgePass(data).step(schema, NEXT_DAY.minusSeconds(1))).isFalse();
      assertThat(new PurgePass(data).step(schema, NEXT_DAY)).isTrue();
    }
  }

  private int batchesInAScan(LocalData data) {
    Scan scan = Scan.of(table, Source.everything(), false);
    int batches = 0;
    Bytes position = null;
    do {
      position = data.read(scan, position, 10).end();
      batches++;
    } while (position != null);
    return batches;
  }

  private LocalData open() {
    LocalData data = LocalData.open(folder, FolderKind.EMBEDDED);
    data.conformTo(schema);
    return data;
  }

  private Store openAt(Instant now) {
    return EmbeddedStore.open(folder, Clock.fixed(now, ZoneOffset.UTC));
  }
}
