package io.ringsql.storage.local.disk;

import io.ringsql.storage.contract.Sandbox;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.local.format.Deletions;
import io.ringsql.storage.local.replica.ReplicaBatch;
import io.ringsql.storage.local.replica.RowCollector;
import io.ringsql.storage.local.replica.Scan;
import io.ringsql.storage.local.replica.Update;
import io.ringsql.storage.read.ReadRequest;
import io.ringsql.storage.read.Source;
import io.ringsql.storage.schema.Schema;
import io.ringsql.storage.schema.SchemaChange;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.type.Bytes;
import io.ringsql.storage.type.ScalarType;
import io.ringsql.storage.write.Mutation;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.rocksdb.RocksIterator;

/** One indexed table, {@code t (k int, c double, v int, b blob)}, and ways to fill and read it. */
final class TestTables {
  static final Schema SCHEMA =
      new SchemaChange.CreateIndex("public", "by_v", "t", "v", false)
          .applyTo(
              new SchemaChange.CreateTable(
                      Table.builder("public", "t")
                          .column("k", ScalarType.INT)
                          .column("c", ScalarType.DOUBLE)
                          .column("v", ScalarType.INT)
                          .column("b", ScalarType.BLOB)
                          .partitionKey("k")
                          .clustering("c")
                          .build(),
                      false)
                  .applyTo(Schema.initial()));
  static final Table TABLE = SCHEMA.table("public", "t");
  static final Scan EVERYTHING = Scan.of(TABLE, Source.everything(), false);
  static final Instant START = Instant.parse("2020-01-01T00:00:00Z");
  static final long START_MICROS = START.toEpochMilli() * 1000;

  private TestTables() {}

  static LocalData open(Path folder) {
    return conformed(LocalData.open(folder, FolderKind.NODE));
  }

  static LocalData conformed(LocalData data) {
    data.conformTo(SCHEMA);
    data.indexesFilled().join();
    return data;
  }

  static Update update(Mutation... mutations) {
    return Update.of(List.of(mutations), START);
  }

  /** Returns a row in each of some partitions, with bytes that do not compress. */
  static Update rows(int count, int bytesEach) {
    Random random = new Random(1);
    List<Mutation> rows = new ArrayList<>();
    for (int k = 0; k < count; k++) {
      byte[] bytes = new byte[bytesEach];
      random.nextBytes(bytes);
      rows.add(Sandbox.insert(TABLE, START_MICROS, k, 0.0, k % 3, Bytes.copyOf(bytes)));
    }
    return Update.of(rows, START);
  }

  static void await(CompletableFuture<Void> write) {
    try {
      write.join();
    } catch (CompletionException e) {
      throw RingSqlException.from(e);
    }
  }

  /** Returns all that is stored, live or not. */
  static Update stored(LocalData data) {
    ReplicaBatch nothing = new ReplicaBatch(List.of(), new Deletions(), null);
    Update all = new Update(new ArrayList<>(), new ArrayList<>());
    Bytes position = null;
    do {
      ReplicaBatch batch = data.read(EVERYTHING, position, Integer.MAX_VALUE);
      all.rows().addAll(batch.missingFrom(nothing).rows());
      all.deletions().addAll(batch.missingFrom(nothing).deletions());
      position = batch.end();
    } while (position != null);
    return all;
  }

  static List<List<Object>> read(LocalData data, Source source, Instant now) {
    ReadRequest request = ReadRequest.of(TABLE, source);
    Scan scan = Scan.of(request);
    RowCollector collector = new RowCollector(request, scan, now, null);
    List<List<Object>> rows = new ArrayList<>();
    while (!collector.isDone()) {
      collector.add(data.read(scan, collector.position(), collector.batchRows()));
      collector.takePage().rows().forEach(row -> rows.add(Arrays.asList(row)));
    }
    return rows;
  }

  static Source withValues(Object... values) {
    return new Source.Indexed(SCHEMA.keyspace("public").indexes().get("by_v"), List.of(values));
  }

  /** Counts the index entries in a closed folder. */
  static int indexEntries(Path folder) {
    try (FolderDatabase database = new FolderDatabase(DataFolder.claim(folder, FolderKind.NODE))) {
      return database.use(
          handles -> {
            int keys = 0;
            try (RocksIterator iterator = handles.rocks().newIterator(handles.indexes())) {
              for (iterator.seekToFirst(); iterator.isValid(); iterator.next()) {
                keys++;
              }
            }
            int marks = 1;
            return keys - marks;
          });
    }
  }
}
