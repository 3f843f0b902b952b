package io.ringsql.storage.local.disk;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.storage.contract.Sandbox;
import io.ringsql.storage.local.replica.ReplicaBatch;
import io.ringsql.storage.local.replica.RowCollector;
import io.ringsql.storage.local.replica.Scan;
import io.ringsql.storage.local.replica.Update;
import io.ringsql.storage.read.ReadRequest;
import io.ringsql.storage.read.Source;
import io.ringsql.storage.schema.Schema;
import io.ringsql.storage.schema.SchemaChange;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.type.ScalarType;
import io.ringsql.storage.write.Mutation;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.rocksdb.RocksIterator;

final class StoredIndexesTest {
  private static final int ROWS = 5000;
  private static final Schema PLAIN =
      new SchemaChange.CreateTable(
              Table.builder("public", "t")
                  .column("k", ScalarType.INT)
                  .column("v", ScalarType.INT)
                  .partitionKey("k")
                  .build(),
              false)
          .applyTo(Schema.initial());
  private static final Schema INDEXED =
      new SchemaChange.CreateIndex("public", "by_v", "t", "v", false).applyTo(PLAIN);
  private static final Table TABLE = PLAIN.table("public", "t");
  private static final ReadRequest SEVENS =
      ReadRequest.of(
          TABLE, new Source.Indexed(INDEXED.keyspace("public").indexes().get("by_v"), List.of(7)));

  @TempDir Path folder;

  @Test
  void unfilledIndexIsScannedForAndAnInterruptedFillIsRedone() {
    try (LocalData data = open(PLAIN)) {
      load(data);
      assertThat(sevens(data, Instant.EPOCH)).containsExactlyInAnyOrder(7, 2007, 4007);
      assertThat(firstBatch(data).end()).isNotNull();
    }
    try (FolderDatabase database = new FolderDatabase(DataFolder.claim(folder, FolderKind.NODE))) {
      StoredIndexes indexes = new StoredIndexes();
      indexes.follow(INDEXED);
      database.run(indexes::plan);
      database.run(indexes::fillSome);
    }
    assertThat(storedKeys()).isBetween(1, ROWS - 1);

    try (LocalData data = open(INDEXED)) {
      assertThat(sevens(data, Instant.EPOCH)).containsExactlyInAnyOrder(7, 2007, 4007);
      assertThat(firstBatch(data).end()).isNull();
    }
  }

  @Test
  void expiredValueIsNotFound() {
    try (LocalData data = open(INDEXED)) {
      write(data, List.of(Sandbox.insert(TABLE, 1, 1, 0), Sandbox.put(TABLE, false, 2, 10, 1, 7)));

      assertThat(sevens(data, Instant.ofEpochSecond(9))).containsExactly(1);
      assertThat(sevens(data, Instant.ofEpochSecond(11))).isEmpty();
    }
  }

  @Test
  void updatesTruncateAndDropLeaveNoEntriesBehind() {
    try (LocalData data = open(INDEXED)) {
      load(data);
      write(data, List.of(Sandbox.insert(TABLE, 2, 7, 8)));
    }
    assertThat(storedKeys()).as("entries and the mark").isEqualTo(ROWS + 1);

    Schema truncated = new SchemaChange.Truncate("public", "t").applyTo(INDEXED);
    open(truncated).close();
    assertThat(storedKeys()).isEqualTo(1);

    open(new SchemaChange.DropIndex("public", "by_v", false).applyTo(truncated)).close();
    assertThat(storedKeys()).isZero();
  }

  private LocalData open(Schema schema) {
    LocalData data = LocalData.open(folder, FolderKind.NODE);
    data.conformTo(schema);
    data.indexesFilled().join();
    return data;
  }

  private static void load(LocalData data) {
    write(
        data,
        IntStream.range(0, ROWS).mapToObj(k -> Sandbox.insert(TABLE, 1, k, k % 2000)).toList());
  }

  private static void write(LocalData data, List<Mutation> mutations) {
    data.apply(Update.of(mutations, Instant.EPOCH)).join();
  }

  /** Has room for all the candidates, but not for a scan of the table. */
  private static ReplicaBatch firstBatch(LocalData data) {
    return data.read(Scan.of(SEVENS), null, 10);
  }

  private static List<Object> sevens(LocalData data, Instant now) {
    Scan scan = Scan.of(SEVENS);
    RowCollector collector = new RowCollector(SEVENS, scan, now, null);
    while (!collector.isDone()) {
      collector.add(data.read(scan, collector.position(), 100));
    }
    return collector.takePage().rows().stream().map(row -> row[0]).toList();
  }

  private int storedKeys() {
    try (FolderDatabase database = new FolderDatabase(DataFolder.claim(folder, FolderKind.NODE))) {
      return database.use(
          handles -> {
            int count = 0;
            try (RocksIterator iterator = handles.rocks().newIterator(handles.indexes())) {
              for (iterator.seekToFirst(); iterator.isValid(); iterator.next()) {
                count++;
              }
            }
            return count;
          });
    }
  }
}
