package io.ringsql.storage.local.segment;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.storage.codec.SchemaCodec;
import io.ringsql.storage.contract.Sandbox;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.key.Slice;
import io.ringsql.storage.local.disk.Family;
import io.ringsql.storage.local.disk.FolderKind;
import io.ringsql.storage.local.disk.LocalData;
import io.ringsql.storage.local.disk.RocksInstance;
import io.ringsql.storage.local.embedded.EmbeddedStore;
import io.ringsql.storage.local.format.Keys;
import io.ringsql.storage.local.image.FolderImage;
import io.ringsql.storage.local.replica.Update;
import io.ringsql.storage.local.salvage.Salvage;
import io.ringsql.storage.read.Filter;
import io.ringsql.storage.read.ReadRequest;
import io.ringsql.storage.read.Selector;
import io.ringsql.storage.read.Source;
import io.ringsql.storage.read.StoreAggregate;
import io.ringsql.storage.schema.Schema;
import io.ringsql.storage.schema.SchemaChange;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.type.Bytes;
import io.ringsql.storage.type.ForeignType;
import io.ringsql.storage.type.ScalarType;
import io.ringsql.storage.write.Change;
import io.ringsql.storage.write.Mutation;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.rocksdb.RocksDBException;

final class SegmentsTest {
  private static final Schema SCHEMA =
      new SchemaChange.CreateTable(
              Table.builder("public", "t")
                  .column("k", ScalarType.INT)
                  .column("c", ScalarType.INT)
                  .column("v", ScalarType.INT)
                  .partitionKey("k")
                  .clustering("c")
                  .build(),
              false)
          .applyTo(
              new SchemaChange.CreateTable(
                      Table.builder("public", "blobs")
                          .column("k", ScalarType.INT)
                          .column("v", ScalarType.BLOB)
                          .partitionKey("k")
                          .build(),
                      false)
                  .applyTo(Schema.initial()));

  private static final Table TABLE = SCHEMA.table("public", "t");
  private static final ReadRequest ALL = ReadRequest.of(TABLE, Source.everything());
  private static final Table BLOBS = SCHEMA.table("public", "blobs");
  private static final ReadRequest ALL_BLOBS = ReadRequest.of(BLOBS, Source.everything());
  private static final Instant NOW = Instant.parse("2020-01-01T00:00:00Z");

  @TempDir Path folders;

  private final AtomicLong freeBytes = new AtomicLong(Long.MAX_VALUE);
  private Schema schema = SCHEMA;
  private LocalData data;

  @BeforeEach
  void open() {
    open("data");
  }

  @AfterEach
  void close() {
    data.close();
  }

  @Test
  void aScanOrALongPartitionBuildsAndShortReadsDoNot() {
    fill(1, 3000);
    fill(2, 300);

    assertThat(read(ALL.withLimits(ReadRequest.UNLIMITED, 4000)).fromSegments()).isZero();
    assertThat(read(Sandbox.partition(TABLE, 2)).fromSegments()).isZero();
    assertThat(read(Sandbox.partition(TABLE, 1)).fromSegments()).isPositive();
    assertThat(read(Sandbox.partition(TABLE, 1, Sandbox.between(5, 50))).fromSegments()).isZero();
    assertThat(read(ALL).rows()).hasSize(3300);
  }

  @Test
  void changedSegmentsOutlastARestartButNotACrash() {
    fill(1, 3000);
    read(ALL);
    write(2, 1, 7, 70);
    FolderImage.take(folders.resolve("data"), folders.resolve("crashed"), Duration.ofMinutes(1));

    for (String folder : List.of("data", "crashed")) {
      data.close();
      open(folder);
      assertThat(hasSegments()).isEqualTo(folder.equals("data"));
      assertThat(read(ALL).rows()).hasSize(3000).contains(List.of(1, 7, 70));
    }
  }

  @Test
  void salvageSavesEveryRowOfAFolderWhoseSegmentsAreDamaged() throws IOException, RocksDBException {
    fill(1, 3000);
    read(ALL);
    data.putMetadata("schema", SchemaCodec.encode(SCHEMA));
    data.close();
    Path folder = folders.resolve("data");
    Files.delete(segmentFiles("data").get(0));

    Salvage.run(folder, folders.resolve("salvaged"));

    open("salvaged");
    assertThat(read(ALL).rows()).hasSize(3000);
  }

  @Test
  void aDamagedSegmentStopsNeitherScansNorWrites() throws IOException, RocksDBException {
    fillBlobs(300);
    read(ALL_BLOBS);
    data.close();
    Path file = segmentFiles("data").get(0);
    open();
    try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
      channel.write(ByteBuffer.allocate(100), channel.size() / 2);
    }

    assertThat(read(ALL_BLOBS).rows()).hasSize(300);
    assertThat(data.fault().orElseThrow().state()).isEqualTo(SqlState.CORRUPT_DATA);
    // This write removes the segment, whose space is then due to be freed.
    write(1, 1, 1, 1);
    data.segments().freeSpaceBeforeClosing();
    write(1, 1, 2, 2);
    assertThat(read(ALL).rows()).hasSize(2);
  }

  @Test
  void theSpaceOfADroppedTablesSegmentsComesBackAlsoAfterACrash()
      throws IOException, RocksDBException {
    fillBlobs(4500);
    read(ALL_BLOBS);
    data.close();
    assertThat(segmentBytes("data").length()).isGreaterThan(16 << 20);
    open();
    schema = new SchemaChange.DropTable("public", "blobs", false).applyTo(schema);
    data.conformTo(schema);
    write(1, 1, 1, 1);
    FolderImage.take(folders.resolve("data"), folders.resolve("crashed"), Duration.ofMinutes(1));
    data.close();
    open("crashed");
    data.close();

    assertThat(segmentFiles("data")).isEmpty();
    assertThat(segmentFiles("crashed")).isEmpty();
  }

  @Test
  void aDeletedValueLeavesTheFilesOfSegmentsWithTheSecondPurge()
      throws IOException, RocksDBException {
    Bytes value = fillBlobs(300).get(7);
    String sample = new String(value.toArray(), 1000, 16, ISO_8859_1);
    read(ALL_BLOBS);
    data.close();
    assertThat(segmentBytes("data").contains(sample)).isTrue();
    open();
    apply(
        List.of(
            new Mutation(BLOBS, Sandbox.key(BLOBS, 7), List.of(new Change.Delete(Slice.ALL, 2)))));
    byte[] partition = Keys.partition(BLOBS.id(), Sandbox.key(BLOBS, 7));

    data.reclaim().join();
    assertThat(data.segments().covers(partition)).isTrue();
    data.reclaim().join();
    assertThat(read(ALL_BLOBS).rows()).hasSize(299);
    data.close();

    assertThat(segmentBytes("data").contains(sample)).isFalse();
  }

  @Test
  void aScanGoesOnWhileNoSegmentCanBeStored() {
    fill(1, 3000);
    data.segments().setPolicy(new SegmentPolicy(8, 1, 2, true));
    CompletableFuture<Void> stuck = new CompletableFuture<>();
    Thread caller = Thread.currentThread();
    // What is chained to a task runs on the commit thread, unless the task has already ended.
    CompletableFuture<Thread> runner = CompletableFuture.completedFuture(caller);
    while (runner.join().equals(caller)) {
      CompletableFuture<Thread> entered = new CompletableFuture<>();
      var unused =
          data.reclaim()
              .thenRun(
                  () -> {
                    entered.complete(Thread.currentThread());
                    if (!caller.equals(Thread.currentThread())) {
                      stuck.join();
                    }
                  });
      runner = entered;
    }

    try {
      // As on a node, each page is a read of its own.
      assertThat(
              ReadOutcome.of(
                      ALL.withPage(10, 10),
                      NOW,
                      () -> true,
                      collector -> {
                        LocalRead read = data.localRead(collector);
                        return () -> read.read(null);
                      })
                  .rows())
          .hasSize(3000);
    } finally {
      stuck.complete(null);
    }
  }

  @Test
  void writesWhileSegmentsAreOffStillReachThem() {
    fill(1, 3000);
    read(ALL);
    data.segments().setPolicy(SegmentPolicy.OFF);
    write(2, 1, 7, 70);
    assertThat(hasSegments()).isFalse();

    data.close();
    open();

    assertThat(hasSegments()).isTrue();
    assertThat(read(ALL).rows()).contains(List.of(1, 7, 70));
  }

  @Test
  void aNearlyFullDiskGetsNoSegmentsAndLosesThoseItHas() throws InterruptedException {
    fill(1, 3000);
    freeBytes.set(100 << 20);
    assertThat(read(ALL).fromSegments()).isZero();
    freeBytes.set(1 << 30);
    assertThat(read(ALL).fromSegments()).isPositive();

    freeBytes.set(50 << 20);

    while (hasSegments()) {
      Thread.sleep(50);
    }
    assertThat(read(ALL).rows()).hasSize(3000);
  }

  @Test
  void aLoadedTableGetsSegmentsOnceTheStoreIsIdle() throws InterruptedException {
    fill(1, 50_000);

    while (!data.segments().covers(Keys.table(TABLE.id()).start())) {
      Thread.sleep(50);
    }

    assertThat(hasSegments()).isTrue();
  }

  @Test
  void countersAreHeldAsTheirTotals() {
    data.close();
    Table hits;
    try (EmbeddedStore store = EmbeddedStore.open(folders.resolve("hits"), Clock.systemUTC())) {
      Sandbox box = new Sandbox(store);
      hits =
          box.create(
              box.define("hits")
                  .column("k", ScalarType.INT)
                  .column("n", ForeignType.COUNTER)
                  .partitionKey("k"));
      schema = store.schema();
      box.write(
          IntStream.range(0, 300).mapToObj(k -> Sandbox.put(hits, false, 0, 0, k, 5L)).toList());
      assertThat(box.readAll(hits)).hasSize(300);
      box.write(Sandbox.put(hits, false, 0, 0, 7, -8L));
      box.write(Sandbox.put(hits, false, 0, 0, 300, 1L));
    }
    open("hits");

    Filter few = new Filter.Comparison(hits.column("n"), Filter.Relation.LESS, 5L);
    ReadOutcome outcome =
        read(
            ReadRequest.of(hits, Source.everything())
                .withFilter(few)
                .withLimits(ReadRequest.UNLIMITED, 2000));
    assertThat(outcome.fromSegments()).isPositive();
    assertThat(outcome.rows()).containsExactlyInAnyOrder(List.of(7, -3L), List.of(300, 1L));
  }

  @Test
  void groupsAreMadeOnlyWhereTheyAreFewerThanRows() {
    fill(1, 3000);
    Selector rows = new Selector(TABLE.column("v"), StoreAggregate.ROWS);

    assertThat(read(ALL.withSelectors(List.of(Selector.value(TABLE.column("k")), rows))).rows())
        .containsExactly(List.of(1, 3000L));
    assertThat(read(ALL.withSelectors(List.of(Selector.value(TABLE.column("c")), rows))).rows())
        .hasSize(3000)
        .allMatch(row -> row.get(1).equals(1L));
  }

  /** Each commit gives two rows one value, which must show in both, and as soon as in either. */
  @Test
  void aScanShowsWhatPointReadsShowWhileCommitsAndBuildsGoOn() {
    fill(1, 600);
    data.segments().setPolicy(SegmentPolicy.eager(1000));
    CompletableFuture<Void> writes =
        CompletableFuture.runAsync(
            () -> {
              for (int value = 1; value <= 400; value++) {
                apply(
                    List.of(
                        Sandbox.insert(TABLE, 1L + value, 1, 0, value),
                        Sandbox.insert(TABLE, 1L + value, 1, 599, value)));
              }
            });
    ReadRequest point = Sandbox.partition(TABLE, 1, Slice.of(List.of(0)));
    do {
      int before = (Integer) read(point).rows().get(0).get(2);
      List<List<Object>> rows = read(ALL).rows();
      int after = (Integer) read(point).rows().get(0).get(2);

      assertThat((Integer) rows.get(0).get(2))
          .isBetween(before, after)
          .isEqualTo(rows.get(599).get(2));
    } while (!writes.isDone());
    writes.join();
  }

  private void open(String folder) {
    data = LocalData.open(folders.resolve(folder), FolderKind.EMBEDDED, freeBytes::get);
    data.segments().setPolicy(SegmentPolicy.ON);
    data.conformTo(schema);
  }

  /** Takes a folder that is closed. */
  private List<Path> segmentFiles(String folder) throws RocksDBException {
    try (RocksInstance files =
        new RocksInstance(folders.resolve(folder), RocksInstance.Mode.READ)) {
      return files.rocks().getLiveFilesMetaData().stream()
          .filter(file -> Arrays.equals(file.columnFamilyName(), Family.SEGMENTS.storedName()))
          .map(file -> Path.of(file.path(), file.fileName()))
          .toList();
    }
  }

  private String segmentBytes(String folder) throws IOException, RocksDBException {
    StringBuilder all = new StringBuilder();
    for (Path file : segmentFiles(folder)) {
      all.append(Files.readString(file, ISO_8859_1));
    }
    return all.toString();
  }

  /** Writes values that do not compress, and returns them by their keys. */
  private List<Bytes> fillBlobs(int rows) {
    Random random = new Random(1);
    List<Bytes> values = new ArrayList<>();
    byte[] bytes = new byte[4000];
    for (int k = 0; k < rows; k++) {
      random.nextBytes(bytes);
      values.add(Bytes.copyOf(bytes));
    }
    apply(
        IntStream.range(0, rows)
            .mapToObj(k -> Sandbox.insert(BLOBS, 1, k, values.get(k)))
            .toList());
    return values;
  }

  /** A read with a limit uses segments, and builds none. */
  private boolean hasSegments() {
    return read(ALL.withLimits(ReadRequest.UNLIMITED, 2000)).fromSegments() > 0;
  }

  private ReadOutcome read(ReadRequest request) {
    return ReadOutcome.local(data, request, NOW);
  }

  private void fill(int partition, int rows) {
    apply(
        IntStream.range(0, rows).mapToObj(c -> Sandbox.insert(TABLE, 1, partition, c, 0)).toList());
  }

  private void write(long timestamp, Object... values) {
    apply(List.of(Sandbox.insert(TABLE, timestamp, values)));
  }

  private void apply(List<Mutation> mutations) {
    data.apply(Update.of(mutations, NOW)).join();
  }
}
