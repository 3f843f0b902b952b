package io.ringsql.storage.local.embedded;

import static io.ringsql.storage.contract.Sandbox.between;
import static io.ringsql.storage.contract.Sandbox.delete;
import static io.ringsql.storage.contract.Sandbox.insert;
import static io.ringsql.storage.contract.Sandbox.put;
import static io.ringsql.storage.contract.Sandbox.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.storage.EveryType;
import io.ringsql.storage.FileDamage;
import io.ringsql.storage.FolderArchive;
import io.ringsql.storage.Format2Data;
import io.ringsql.storage.Format3Data;
import io.ringsql.storage.KilledFormat1Data;
import io.ringsql.storage.Store;
import io.ringsql.storage.TestProcess;
import io.ringsql.storage.contract.Sandbox;
import io.ringsql.storage.key.PartitionKey;
import io.ringsql.storage.key.Slice;
import io.ringsql.storage.local.salvage.Salvage;
import io.ringsql.storage.read.ReadRequest;
import io.ringsql.storage.read.Selector;
import io.ringsql.storage.read.Source;
import io.ringsql.storage.schema.Index;
import io.ringsql.storage.schema.SchemaChange;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableColumn;
import io.ringsql.storage.type.ScalarType;
import io.ringsql.storage.write.Mutation;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Every version must open the folders that earlier ones wrote. An archive is never made again: a
 * new format adds one. {@link #fill} made that of format 1, {@link Format2Data#fill} and {@link
 * Format3Data#fill} the next, and {@link #fillWithSegments} that of format 4.
 */
final class StoredFolderTest {
  private static final Instant WRITTEN = Instant.parse("2020-01-01T00:00:00Z");
  private static final long MICROS = WRITTEN.toEpochMilli() * 1000;

  @TempDir Path folder;

  @Test
  void folderOfFormat1ReadsWhole() throws IOException {
    FolderArchive.unpack(getClass(), "format-1.zip", folder);

    check();
  }

  @Test
  void folderOfFormat2ReadsWholeAndIsSalvagedWhole() throws IOException {
    checkAlsoSalvaged("format-2.zip", Format2Data::check);
  }

  @Test
  void folderOfFormat3ReadsWholeAndIsSalvagedWhole() throws IOException {
    checkAlsoSalvaged("format-3.zip", Format3Data::check);
  }

  @Test
  void folderOfFormat4ReadsWholeAndIsSalvagedWhole() throws IOException {
    checkAlsoSalvaged("format-4.zip", StoredFolderTest::checkSegments);
  }

  @Test
  void newFolderWithSegmentsReadsTheSame() {
    fillWithSegments(folder);
    try (Store store = open(folder, WRITTEN)) {
      checkSegments(store);
    }
  }

  /** Leaves a segment that a row and a range have changed in since it was built. */
  static void fillWithSegments(Path folder) {
    try (Store store = open(folder, WRITTEN)) {
      Table definition = eventsTable("scanned");
      store.changeSchema(new SchemaChange.CreateTable(definition, false), Sandbox.TIMEOUT);
      Table table = table(store, "scanned");
      write(
          store,
          IntStream.range(0, 600)
              .mapToObj(c -> insert(table, MICROS, "p", c, "a" + c % 3, c % 7 == 0 ? null : c))
              .toArray(Mutation[]::new));
      assertThat(new Sandbox(store).readAll(table)).hasSize(600);
      write(
          store,
          insert(table, MICROS + 1, "p", 0, "new", -1),
          delete(table, MICROS + 1, "p", between(1, 9)));
    }
  }

  private static void checkSegments(Store store) {
    List<List<Object>> rows = new Sandbox(store).readAll(table(store, "scanned"));

    assertThat(rows.get(0)).isEqualTo(row("p", 0, "new", -1));
    assertThat(rows.subList(1, rows.size()))
        .isEqualTo(
            IntStream.range(10, 600)
                .mapToObj(c -> row("p", c, "a" + c % 3, c % 7 == 0 ? null : c))
                .toList());
  }

  private void checkAlsoSalvaged(String archive, Consumer<Store> check) throws IOException {
    Path data = FolderArchive.unpack(getClass(), archive, folder.resolve("data"));
    Path salvaged = folder.resolve("salvaged");
    Salvage.run(data, salvaged);

    for (Path each : List.of(data, salvaged)) {
      try (Store store = EmbeddedStore.open(each, Clock.systemUTC())) {
        check.accept(store);
      }
    }
  }

  @Test
  void newFolderReadsTheSame() {
    fill(folder);
    try (Store store = open(folder, WRITTEN)) {
      Format2Data.fill(store);
      Format2Data.check(store);
    }

    check();
  }

  /** {@code -DupgradeKills=N} tries that many moments. */
  @Test
  void aKillDuringTheUpgradeLosesNothing() throws IOException, InterruptedException {
    Random random = new Random(1);
    for (int trial = 0; trial < Integer.getInteger("upgradeKills", 2); trial++) {
      Path data =
          FolderArchive.unpack(getClass(), "format-1-killed.zip", folder.resolve("data" + trial));
      TestProcess.killWithin(TestProcess.start(getClass(), data), random);

      try (Store store = EmbeddedStore.open(data, Clock.systemUTC())) {
        KilledFormat1Data.check(store, 2500);
        fillIndexes(store);
        KilledFormat1Data.check(store, 2500);
      }
    }
  }

  /** Upgrades a copy of a folder, prints how long that took, and then upgrades the folder. */
  public static void main(String[] arguments) throws IOException {
    Path data = Path.of(arguments[0]);
    long millis = 0;
    // The first time loads the classes and the native library.
    for (String copy : List.of("-cold", "-warm")) {
      Path trial = FileDamage.copy(data, Path.of(data + copy));
      long start = System.nanoTime();
      upgrade(trial);
      millis = (System.nanoTime() - start) / 1_000_000;
    }
    System.out.println(millis);
    upgrade(data);
    System.in.readAllBytes();
  }

  private static void upgrade(Path data) {
    try (Store store = EmbeddedStore.open(data, Clock.systemUTC())) {
      fillIndexes(store);
    }
  }

  /** Creating an index waits for all of them, even if it exists. */
  private static void fillIndexes(Store store) {
    store.changeSchema(
        new SchemaChange.CreateIndex("public", "by_b", "events", "b", true), Sandbox.TIMEOUT);
  }

  /**
   * Opens the folder twice, which leaves the first writes in table files and the rest in the log.
   */
  static void fill(Path folder) {
    try (Store store = open(folder, WRITTEN)) {
      Table events = eventsTable("events");
      Stream.of(
              new SchemaChange.CreateTable(EveryType.table("public"), false),
              new SchemaChange.CreateTable(events, false),
              new SchemaChange.CreateIndex("public", "by_b", "events", "b", false))
          .forEach(change -> store.changeSchema(change, Sandbox.TIMEOUT));
      write(store, insert(table(store, "every_type"), MICROS, EveryType.row()));
      for (int c = 1; c <= 7; c++) {
        write(store, insert(table(store, "events"), MICROS, "p", c, "first", c % 2));
      }
      write(store, delete(table(store, "events"), MICROS + 1, "gone", Slice.ALL));
    }
    try (Store store = open(folder, WRITTEN)) {
      Table events = table(store, "events");
      write(
          store,
          delete(events, MICROS + 1, "p", between(2, 2)),
          delete(events, MICROS + 1, "p", between(3, 4)),
          put(events, false, MICROS + 2, 0, "p", 5, null),
          put(events, false, MICROS + 3, 100, "p", 6, "brief"),
          put(events, true, MICROS + 4, 10, "p", 8, "expired", 1));
    }
  }

  private void check() {
    try (Store store = open(folder, WRITTEN.plusSeconds(40))) {
      Sandbox box = new Sandbox(store);
      Table events = table(store, "events");
      // Only tombstones that are still there can hide these.
      write(
          store,
          insert(events, MICROS, "gone", 1),
          insert(events, MICROS, "p", 2),
          insert(events, MICROS, "p", 3),
          insert(events, MICROS, "p", 5, "late"));
      TableColumn a = events.column("a");
      List<Selector> selectors =
          List.of(
              Selector.value(events.column("c")),
              Selector.value(a),
              new Selector(a, Selector.Aspect.WRITE_TIME),
              new Selector(a, Selector.Aspect.TTL),
              Selector.value(events.column("b")));
      Index index = store.schema().keyspace("public").indexes().get("by_b");
      Table everyType = table(store, "every_type");
      PartitionKey key = Sandbox.key(everyType, "k", 1);
      Object[] again = EveryType.row();
      again[again.length - 1] = List.of(3f, 4f);

      assertThat(box.read(ReadRequest.of(events, Source.everything()).withSelectors(selectors)))
          .containsExactly(
              row(1, "first", MICROS, null, 1),
              row(5, null, null, null, 1),
              row(6, "brief", MICROS + 3, 60, 0),
              row(7, "first", MICROS, null, 1));
      assertThat(box.read(ReadRequest.of(events, new Source.Indexed(index, List.of(1))), "c"))
          .containsExactly(1, 5, 7);
      assertThat(box.read(ReadRequest.of(everyType, Source.partition(key, Slice.ALL))))
          .containsExactly(row(EveryType.row()));
      // A key that is written differently today would make a second row.
      write(store, insert(everyType, MICROS + 1, again));
      assertThat(box.readAll(everyType)).containsExactly(row(again));
    }
  }

  private static Table table(Store store, String name) {
    return store.schema().table("public", name);
  }

  private static void write(Store store, Mutation... mutations) {
    store.write(List.of(mutations), Sandbox.QUORUM).join();
  }

  private static Store open(Path folder, Instant now) {
    return EmbeddedStore.open(folder, Clock.fixed(now, ZoneOffset.UTC));
  }

  private static Table eventsTable(String name) {
    return Table.builder("public", name)
        .column("k", ScalarType.TEXT)
        .column("c", ScalarType.INT)
        .column("a", ScalarType.TEXT)
        .column("b", ScalarType.INT)
        .partitionKey("k")
        .clustering("c")
        .build();
  }
}
