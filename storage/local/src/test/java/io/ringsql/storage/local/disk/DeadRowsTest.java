package io.ringsql.storage.local.disk;

import static io.ringsql.storage.contract.Sandbox.between;
import static io.ringsql.storage.contract.Sandbox.delete;
import static io.ringsql.storage.contract.Sandbox.insert;
import static io.ringsql.storage.local.disk.TestTables.START;
import static io.ringsql.storage.local.disk.TestTables.START_MICROS;
import static io.ringsql.storage.local.disk.TestTables.TABLE;
import static io.ringsql.storage.local.disk.TestTables.await;
import static io.ringsql.storage.local.disk.TestTables.update;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.storage.FileDamage;
import io.ringsql.storage.contract.Sandbox;
import io.ringsql.storage.key.Slice;
import io.ringsql.storage.local.dead.DeadRows;
import io.ringsql.storage.local.dead.DeadRuns;
import io.ringsql.storage.local.replica.ReplicaBatch;
import io.ringsql.storage.local.replica.RowCollector;
import io.ringsql.storage.local.replica.Scan;
import io.ringsql.storage.local.replica.Update;
import io.ringsql.storage.read.ReadRequest;
import io.ringsql.storage.schema.Schema;
import io.ringsql.storage.schema.SchemaChange;
import io.ringsql.storage.schema.SchemaChange.NewColumn;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TypeChange;
import io.ringsql.storage.type.ScalarType;
import io.ringsql.storage.type.StructType;
import io.ringsql.storage.write.Change;
import io.ringsql.storage.write.ElementEdit;
import io.ringsql.storage.write.Mutation;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a store remembers of dead rows stays true, and lasts. */
final class DeadRowsTest {
  @TempDir Path folder;

  @Test
  void runsOutlastACloseAndAKillAndStillYieldToAWrite(@TempDir Path killed) throws IOException {
    try (LocalData data = TestTables.open(folder)) {
      await(data.apply(deleted(0, 20_000)));
      assertThat(search(data, TABLE, false, START).work()).isEqualTo(20_000);
    }
    try (LocalData data = TestTables.open(folder)) {
      assertThat(search(data, TABLE, false, START).work()).isLessThan(200);
      await(data.apply(update(insert(TABLE, 1, 1, 15_000.5))));
      FileDamage.copy(folder, killed);
    }
    try (LocalData data = TestTables.open(killed)) {
      DeadRows.Found found = search(data, TABLE, false, START);
      assertThat(found.run().entries()).isEqualTo(15_001);
      assertThat(found.work()).isLessThan(1100);
    }
  }

  @Test
  void queueAndStackCostTheSameHoweverLongTheyRun() {
    try (LocalData data = TestTables.conformed(LocalData.inMemory())) {
      for (int c = 0; c < 4000; c += 5) {
        await(data.apply(deleted(c, c + 5)));
        assertThat(search(data, TABLE, false, START).work()).isLessThan(c < 1000 ? 1100 : 600);
      }
      for (int c = 4000; c < 6000; c += 5) {
        await(data.apply(deleted(c, c + 5)));
        assertThat(search(data, TABLE, true, START).work()).isLessThan(1100);
      }
    }
  }

  @Test
  void rowsAreNotDeadForAnEarlierTimeOrALaterColumn() {
    NewColumn added = new NewColumn("w", ScalarType.INT);
    Table wider =
        new SchemaChange.AddColumns("public", "t", List.of(added), false)
            .applyTo(TestTables.SCHEMA)
            .table("public", "t");
    Change cell =
        new Change.Put(List.of(300.5), List.of(wider.column("w")), List.of(1), false, 1, 0);
    try (LocalData data = TestTables.conformed(LocalData.inMemory())) {
      await(data.apply(deleted(0, 1000)));
      await(
          data.apply(
              update(
                  Sandbox.put(TABLE, true, 1, 10, 1, 600.5),
                  new Mutation(wider, Sandbox.key(wider, 1), List.of(cell)))));
      Instant later = START.plusSeconds(10);

      assertThat(search(data, TABLE, false, later).run().entries()).isEqualTo(1002);
      assertThat(search(data, TABLE, false, START).run().entries()).isEqualTo(602);
      assertThat(search(data, wider, false, later).run().entries()).isEqualTo(301);
    }
  }

  @Test
  void rowsAreNotDeadForALaterFieldOfAUserType() {
    NewColumn column = new NewColumn("u", new StructType("pair", List.of(), List.of(), false));
    Schema typed =
        new TypeChange.Create("public", "pair", List.of(new NewColumn("a", ScalarType.INT)), false)
            .applyTo(TestTables.SCHEMA);
    Schema before =
        new SchemaChange.AddColumns("public", "t", List.of(column), false).applyTo(typed);
    Table narrow = before.table("public", "t");
    Table wide =
        new TypeChange.AddField("public", "pair", new NewColumn("b", ScalarType.INT), false)
            .applyTo(before)
            .table("public", "t");
    Change field =
        new Change.Elements(List.of(300.5), wide.column("u"), ElementEdit.set(1, 7), 1, 0, 0);
    try (LocalData data = LocalData.inMemory()) {
      await(data.apply(deleted(0, 1000)));
      await(data.apply(update(new Mutation(wide, Sandbox.key(wide, 1), List.of(field)))));

      assertThat(read(data, Sandbox.partition(narrow, 1).withPage(1, 5000), START, true)).isEmpty();
      assertThat(read(data, Sandbox.partition(wide, 1).withPage(1, 5000), START, true)).hasSize(1);
    }
  }

  @Test
  void writeDuringASearchIsNotMissed() {
    try (LocalData data = TestTables.conformed(LocalData.inMemory())) {
      await(data.apply(deleted(0, 1000)));
      DeadRuns runs = new DeadRuns(List.of());
      Update late = update(insert(TABLE, 1, 1, 500.5));
      DeadRows racing =
          new DeadRows(
              runs,
              (scan, maxRows) -> {
                ReplicaBatch batch = data.read(scan, null, maxRows);
                if (maxRows > 500 && !isStored(data, late)) {
                  runs.changing(List.of(late.rows().get(0).key()), List.of());
                  await(data.apply(late));
                  runs.written();
                }
                return batch;
              });

      assertThat(search(racing, TABLE, false, START).run().entries()).isEqualTo(1000);
      assertThat(search(racing, TABLE, false, START).run().entries()).isEqualTo(501);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void skippingChangesNoAnswerAndHashesDoNotDependOnWhatIsKnown(int seed) {
    Random random = new Random(seed);
    try (LocalData data = TestTables.conformed(LocalData.inMemory())) {
      await(data.apply(deleted(0, 2000)));
      for (int step = 0; step < 80; step++) {
        Instant now = START.plusSeconds(random.nextInt(4));
        double c = random.nextInt(4000) / 2.0;
        long time = START_MICROS - 3 + random.nextInt(6);
        switch (random.nextInt(12)) {
          case 0 -> await(data.apply(update(insert(TABLE, time, 1, c))));
          case 1, 2 -> await(data.apply(update(Sandbox.put(TABLE, true, time, 2, 1, c))));
          case 3, 4, 5 ->
              await(data.apply(update(delete(TABLE, time, 1, between(c - 300, c + 300)))));
          case 6 -> {
            ReplicaBatch some = data.read(TestTables.EVERYTHING, null, 100);
            await(data.purge(some.garbage(now), now));
          }
          default -> await(data.apply(deleted((int) c, (int) c + 40)));
        }
        boolean reversed = random.nextBoolean();
        Slice slice = random.nextBoolean() ? Slice.ALL : between(c - 900, c + 900);
        ReadRequest request =
            Sandbox.partition(TABLE, 1, slice)
                .withReversed(reversed)
                .withPage(1 + random.nextInt(3), 5000);
        assertThat(read(data, request, now, true)).isEqualTo(read(data, request, now, false));
        DeadRows fresh =
            new DeadRows(
                new DeadRuns(List.of()), (scan, maxRows) -> data.read(scan, null, maxRows));
        assertThat(search(data, TABLE, reversed, now).run().hash())
            .isEqualTo(search(fresh, TABLE, reversed, now).run().hash());
      }
    }
  }

  private static boolean isStored(LocalData data, Update update) {
    return TestTables.stored(data).rows().containsAll(update.rows());
  }

  private static Update deleted(int from, int to) {
    return Update.of(
        IntStream.range(from, to)
            .mapToObj(c -> delete(TABLE, START_MICROS - 1, 1, Slice.of(List.of((double) c))))
            .toList(),
        START);
  }

  private static DeadRows.Found search(LocalData data, Table table, boolean reversed, Instant now) {
    return search(data.deadRows(), table, reversed, now);
  }

  private static DeadRows.Found search(DeadRows rows, Table table, boolean reversed, Instant now) {
    Scan scan = Scan.of(Sandbox.partition(table, 1).withReversed(reversed));
    return rows.search(scan, scan.entry(scan.stretchAt(null)), null, now, Integer.MAX_VALUE);
  }

  private static List<List<Object>> read(
      LocalData data, ReadRequest request, Instant now, boolean skips) {
    Scan scan = Scan.of(request);
    RowCollector collector = new RowCollector(request, scan, now, null);
    List<List<Object>> rows = new ArrayList<>();
    while (!collector.isDone()) {
      while (collector.wantsBatch()) {
        if (!skips || !data.deadRows().skip(collector)) {
          collector.add(data.read(scan, collector.position(), collector.batchRows()));
        }
      }
      collector.takePage().rows().forEach(row -> rows.add(Arrays.asList(row)));
    }
    return rows;
  }
}
