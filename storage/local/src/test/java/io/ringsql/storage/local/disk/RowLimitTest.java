package io.ringsql.storage.local.disk;

import static io.ringsql.storage.Failures.assertFails;
import static io.ringsql.storage.local.disk.TestTables.await;
import static io.ringsql.storage.local.disk.TestTables.update;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.storage.contract.Sandbox;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.key.Slice;
import io.ringsql.storage.local.format.Deletions;
import io.ringsql.storage.local.format.StoredRow;
import io.ringsql.storage.local.replica.ReplicaBatch;
import io.ringsql.storage.local.replica.Scan;
import io.ringsql.storage.local.replica.Update;
import io.ringsql.storage.read.Source;
import io.ringsql.storage.schema.Schema;
import io.ringsql.storage.schema.SchemaChange;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.type.Bytes;
import io.ringsql.storage.type.ScalarType;
import io.ringsql.storage.write.Change;
import io.ringsql.storage.write.Mutation;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class RowLimitTest {
  private static final int LARGE = 8_000_000;
  private static final Table TABLE =
      new SchemaChange.CreateTable(
              Table.builder("public", "t")
                  .column("k", ScalarType.INT)
                  .column("c", ScalarType.INT)
                  .column("b0", ScalarType.BLOB)
                  .column("b1", ScalarType.BLOB)
                  .column("b2", ScalarType.BLOB)
                  .column("b3", ScalarType.BLOB)
                  .partitionKey("k")
                  .clustering("c")
                  .build(),
              false)
          .applyTo(Schema.initial())
          .table("public", "t");

  private LocalData data;
  private long timestamp;

  @BeforeEach
  void openWithTwoLargeValues(@TempDir Path folder) {
    data = LocalData.open(folder, FolderKind.EMBEDDED);
    await(data.apply(update(set(1, 0, LARGE))));
    await(data.apply(update(set(1, 1, LARGE))));
  }

  @AfterEach
  void close() {
    data.close();
  }

  @Test
  void writeThatWouldPassTheLimitFailsAloneAndWhole() {
    Update tooMuch = update(set(2, 0, 100), set(1, 2, LARGE));
    List<CompletableFuture<Void>> group =
        List.of(
            data.apply(update(set(1, 3, 1))),
            data.apply(tooMuch),
            data.apply(update(set(2, 1, 10))));

    await(group.get(0));
    assertFails(SqlState.LIMIT_EXCEEDED, () -> await(group.get(1)))
        .hasMessageContainingAll("20 MiB", "was not applied");
    await(group.get(2));
    assertThat(storedBytes()).isEqualTo(2 * LARGE + 11);
  }

  @Test
  void copyMayPassItAndTheRowCanThenShrinkButNotGrow() {
    await(data.applyCopy(update(set(1, 2, LARGE), set(1, 3, 10))));
    assertFails(SqlState.LIMIT_EXCEEDED, () -> await(data.apply(update(set(1, 3, 11)))));

    await(data.apply(update(set(1, 3, 10))));
    await(data.apply(update(set(1, 3, 4))));
    assertThat(storedBytes()).isEqualTo(3 * LARGE + 4);
  }

  @Test
  void valuesOfADeletedPartitionDoNotCount() {
    await(data.apply(update(Sandbox.delete(TABLE, ++timestamp, 1, Slice.ALL))));
    await(data.apply(update(set(1, 2, LARGE))));

    assertThat(storedBytes()).isEqualTo(LARGE);
  }

  private Mutation set(int k, int column, int length) {
    Change put =
        new Change.Put(
            List.of(0),
            List.of(TABLE.column("b" + column)),
            List.of(Bytes.copyOf(new byte[length])),
            false,
            ++timestamp,
            0);
    return new Mutation(TABLE, Sandbox.key(TABLE, k), List.of(put));
  }

  private long storedBytes() {
    Scan scan = Scan.of(TABLE, Source.everything(), false);
    long bytes = 0;
    Bytes position = null;
    do {
      ReplicaBatch batch = data.read(scan, position, 10);
      bytes +=
          batch.missingFrom(new ReplicaBatch(List.of(), new Deletions(), null)).rows().stream()
              .mapToLong(StoredRow::valueBytes)
              .sum();
      position = batch.end();
    } while (position != null);
    return bytes;
  }
}
