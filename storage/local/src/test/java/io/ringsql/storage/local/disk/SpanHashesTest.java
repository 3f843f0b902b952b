package io.ringsql.storage.local.disk;

import static io.ringsql.storage.contract.Sandbox.between;
import static io.ringsql.storage.contract.Sandbox.delete;
import static io.ringsql.storage.contract.Sandbox.insert;
import static io.ringsql.storage.contract.Sandbox.put;
import static io.ringsql.storage.local.disk.TestTables.EVERYTHING;
import static io.ringsql.storage.local.disk.TestTables.SCHEMA;
import static io.ringsql.storage.local.disk.TestTables.START;
import static io.ringsql.storage.local.disk.TestTables.START_MICROS;
import static io.ringsql.storage.local.disk.TestTables.TABLE;
import static io.ringsql.storage.local.disk.TestTables.await;
import static io.ringsql.storage.local.disk.TestTables.update;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.storage.contract.Sandbox;
import io.ringsql.storage.key.Slice;
import io.ringsql.storage.key.TokenRange;
import io.ringsql.storage.local.format.Keys;
import io.ringsql.storage.local.format.PurgeCutoff;
import io.ringsql.storage.local.hash.EntryHasher;
import io.ringsql.storage.local.hash.SpanMap;
import io.ringsql.storage.local.hash.SpanSummary;
import io.ringsql.storage.local.replica.Update;
import io.ringsql.storage.read.TableSize;
import io.ringsql.storage.schema.SchemaChange;
import io.ringsql.storage.write.Mutation;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class SpanHashesTest {
  @TempDir Path folder;

  @Test
  void theHashesFollowWritesPurgesEvictionsNewCutsAndRestarts() {
    Random random = new Random(1);
    for (int run = 0; run < 3; run++) {
      try (LocalData data = TestTables.open(folder)) {
        for (int round = 0; round < 12; round++) {
          Instant now = START.plusSeconds(12L * run + round);
          List<Long> tokens =
              IntStream.range(0, 3).mapToObj(i -> token(random.nextInt(8)) - i).toList();
          if (round % 4 == 1) {
            data.hashes().cutAt(tokens);
          }
          await(data.apply(randomUpdate(random, now)));
          Instant before = now.minusSeconds(3);
          await(
              data.purge(
                  data.read(EVERYTHING, null, 1 + random.nextInt(40)).garbage(before), before));
          if (round == 6) {
            data.retain(TABLE.id(), List.of(new TokenRange(tokens.get(0), Long.MAX_VALUE)));
          }
          if (round % 2 == 1) {
            fill(data);
            assertMatchesRows(data, now);
          }
        }
      }
    }
  }

  @Test
  void theSameWritesInAnyOrderGiveOneHashAndAnyOneLessAnother() {
    Random random = new Random(2);
    List<Update> updates =
        new ArrayList<>(Stream.generate(() -> randomUpdate(random, START)).limit(20).toList());
    try (LocalData one = hashed("one");
        LocalData other = hashed("other")) {
      updates.stream().map(one::apply).toList().forEach(TestTables::await);
      Collections.shuffle(updates, random);
      for (Update update : updates) {
        boolean sameRows = TestTables.stored(one).equals(TestTables.stored(other));
        assertThat(summary(one).matches(summary(other))).isEqualTo(sameRows);
        await(other.apply(update));
      }
      assertThat(summary(other).matches(summary(one))).isTrue();
    }
  }

  @Test
  void valuesThatChangePlacesChangeTheHash() {
    try (LocalData one = hashed("one");
        LocalData other = hashed("other")) {
      await(one.apply(update(insert(TABLE, 1, 0, 1.0, 5), insert(TABLE, 1, 0, 2.0, 6))));
      await(other.apply(update(insert(TABLE, 1, 0, 1.0, 6), insert(TABLE, 1, 0, 2.0, 5))));
      assertThat(summary(one).hash()).isNotEqualTo(summary(other).hash());
    }
  }

  @Test
  void rowsFromBeforeTheHashesAreFilledInWhileWritesGoOn() {
    Random random = new Random(3);
    try (LocalData data = TestTables.open(folder)) {
      await(data.apply(TestTables.rows(3000, 4000)));
      assertThat(summary(data).complete()).isFalse();
      data.hashes().cutAt(List.of());
      assertThat(data.hashes().fillSome()).isTrue();
      assertThat(summary(data).complete()).isFalse();
    }
    try (LocalData data = TestTables.open(folder)) {
      assertThat(summary(data).complete()).isFalse();
      CompletableFuture<Void> filled = CompletableFuture.runAsync(() -> fill(data));
      do {
        await(
            data.apply(
                update(
                    insert(
                        TABLE, START_MICROS + 1, random.nextInt(3000), random.nextDouble(), 1))));
      } while (!filled.isDone());
      await(filled);
      assertMatchesRows(data, START);
    }
  }

  @Test
  void aScrubFindsARowThatIsLostBehindItsHash() {
    try (LocalData data = hashed("data")) {
      await(data.apply(TestTables.rows(10, 1)));
      scrub(data);
      assertThat(data.hashes().mismatches()).isZero();
    }
    byte[] key = TestTables.rows(1, 1).rows().get(0).key();
    try (FolderDatabase database =
        new FolderDatabase(DataFolder.claim(folder.resolve("data"), FolderKind.NODE))) {
      database.write(db -> db.rocks().delete(db.rows(), db.synced(), key));
    }
    try (LocalData data = hashed("data")) {
      assertThat(summary(data).rows()).isEqualTo(10);
      scrub(data);
      assertThat(data.hashes().mismatches()).isOne();
      assertMatchesRows(data, START);
    }
  }

  @Test
  void aSpanIsPurgeableOnlyOnceItsOldestGarbageIs() {
    try (LocalData data = hashed("data")) {
      await(
          data.apply(
              update(insert(TABLE, START_MICROS, 1, 1.0, 5), delete(TABLE, 7, 1, Slice.ALL))));
      assertThat(isPurgeableAt(data, 1000)).isFalse();
      await(data.apply(update(put(TABLE, true, START_MICROS, 60, 1, 2.0, 5))));
      assertThat(isPurgeableAt(data, 60)).isFalse();
      assertThat(isPurgeableAt(data, 61)).isTrue();

      await(data.apply(update(put(TABLE, true, START_MICROS, 100, 1, 3.0, 5))));
      purge(data, 61);
      scrub(data);
      assertThat(isPurgeableAt(data, 100)).isFalse();
      purge(data, 101);
      assertThat(isPurgeableAt(data, 1000)).isFalse();
    }
  }

  @Test
  void aDroppedTableLosesItsHashes() {
    try (LocalData data = hashed("data")) {
      await(data.apply(TestTables.rows(10, 1)));
      data.conformTo(new SchemaChange.DropTable("public", "t", false).applyTo(SCHEMA));
      assertThat(summary(data)).isEqualTo(SpanSummary.EMPTY);
    }
  }

  @Test
  void theSizeOfScatteredRangesIsTakenFromTheirCounts() {
    List<TokenRange> pieces = TokenRange.ALL.split(600);
    List<TokenRange> owned = IntStream.range(0, 300).mapToObj(i -> pieces.get(2 * i)).toList();
    List<Mutation> rows =
        IntStream.range(0, 50_000).mapToObj(i -> insert(TABLE, 1, i % 500, (double) i, 1)).toList();
    long held =
        rows.stream()
            .filter(row -> owned.stream().anyMatch(range -> range.contains(row.key().token())))
            .count();
    try (LocalData data = LocalData.open(folder, FolderKind.NODE)) {
      data.hashes().cutAt(pieces.stream().map(TokenRange::last).toList());
      await(data.apply(Update.of(rows, START)));
      TableSize size = data.estimateSize(TABLE, owned, START);
      assertThat(size.rows()).isEqualTo(held);
      assertThat(size.partitions()).isEqualTo(held / 100);
      assertThat(size.rowsSeen()).isLessThan(held / 5);
    }
  }

  private LocalData hashed(String name) {
    LocalData data = TestTables.open(folder.resolve(name));
    data.hashes().cutAt(List.of());
    return data;
  }

  private static void assertMatchesRows(LocalData data, Instant now) {
    Update stored = TestTables.stored(data);
    EntryHasher hasher = new EntryHasher();
    SpanMap spans = data.hashes().of(TABLE.id());
    for (TokenRange span :
        spans.covering(List.of(TokenRange.ALL), Long.MIN_VALUE, Integer.MAX_VALUE)) {
      Update own = stored.filter(key -> span.contains(Keys.tokenOf(key)));
      SpanSummary sum =
          Stream.concat(
                  own.rows().stream().map(hasher::of), own.deletions().stream().map(hasher::of))
              .reduce(SpanSummary.EMPTY, SpanSummary::plus);
      assertThat(spans.summary(span))
          .usingRecursiveComparison()
          .ignoringFields("purgeableAfter")
          .isEqualTo(sum);
      PurgeCutoff cutoff = new PurgeCutoff(now);
      if (own.rows().stream().anyMatch(cutoff::findsGarbageIn)) {
        assertThat(spans.summary(span).mayHaveGarbage(cutoff)).isTrue();
      }
    }
  }

  private static SpanSummary summary(LocalData data) {
    return data.hashes().of(TABLE.id()).summary(TokenRange.ALL);
  }

  private static boolean isPurgeableAt(LocalData data, int seconds) {
    return summary(data).mayHaveGarbage(new PurgeCutoff(START.plusSeconds(seconds)));
  }

  private static void purge(LocalData data, int seconds) {
    Instant before = START.plusSeconds(seconds);
    await(data.purge(data.read(EVERYTHING, null, 100).garbage(before), before));
  }

  private static void fill(LocalData data) {
    runSteps(data.hashes()::fillSome);
  }

  private static void scrub(LocalData data) {
    runSteps(data.hashes()::scrubSome);
  }

  private static void runSteps(BooleanSupplier step) {
    for (int steps = 0; step.getAsBoolean(); steps++) {
      assertThat(steps).isLessThan(100);
    }
  }

  private static long token(int k) {
    return Sandbox.key(TABLE, k).token();
  }

  private static Update randomUpdate(Random random, Instant now) {
    return Update.of(Stream.generate(() -> mutation(random, now)).limit(8).toList(), now);
  }

  private static Mutation mutation(Random random, Instant now) {
    int k = random.nextInt(8);
    double c = random.nextInt(8);
    long timestamp = (now.getEpochSecond() - random.nextInt(3)) * 1_000_000;
    Integer v = random.nextInt(4) == 0 ? null : random.nextInt(3);
    return random.nextInt(3) == 0
        ? delete(TABLE, timestamp, k, between(c, c + random.nextInt(4)))
        : put(TABLE, random.nextBoolean(), timestamp, random.nextInt(3), k, c, v);
  }
}
