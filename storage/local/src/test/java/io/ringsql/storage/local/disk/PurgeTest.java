package io.ringsql.storage.local.disk;

import static io.ringsql.storage.contract.Sandbox.between;
import static io.ringsql.storage.contract.Sandbox.delete;
import static io.ringsql.storage.contract.Sandbox.insert;
import static io.ringsql.storage.contract.Sandbox.put;
import static io.ringsql.storage.local.disk.TestTables.EVERYTHING;
import static io.ringsql.storage.local.disk.TestTables.START;
import static io.ringsql.storage.local.disk.TestTables.START_MICROS;
import static io.ringsql.storage.local.disk.TestTables.TABLE;
import static io.ringsql.storage.local.disk.TestTables.await;
import static io.ringsql.storage.local.disk.TestTables.read;
import static io.ringsql.storage.local.disk.TestTables.stored;
import static io.ringsql.storage.local.disk.TestTables.update;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.storage.key.Slice;
import io.ringsql.storage.local.replica.ReplicaBatch;
import io.ringsql.storage.local.replica.Update;
import io.ringsql.storage.read.Source;
import io.ringsql.storage.type.Bytes;
import io.ringsql.storage.write.Mutation;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class PurgeTest {
  private static final Instant LATER = START.plusSeconds(3600);

  @TempDir Path folder;

  @ParameterizedTest(name = "seed {0}")
  @ValueSource(ints = {1, 2, 3})
  void noReadChangesAndNothingDeadIsLeft(int seed) {
    Random random = new Random(seed);
    int listed;
    try (LocalData purged = TestTables.open(folder.resolve("purged"));
        LocalData kept = TestTables.open(folder.resolve("kept"))) {
      for (int second = 0; second < 40; second++) {
        Instant now = START.plusSeconds(second);
        Instant before = now.minusSeconds(2);
        Bytes position = purged.read(EVERYTHING, null, 1 + random.nextInt(20)).end();
        Update garbage = purged.read(EVERYTHING, position, 1 + random.nextInt(20)).garbage(before);
        // These land between finding the garbage and purging it.
        Update writes =
            Update.of(Stream.generate(() -> mutation(random, now)).limit(8).toList(), now);
        await(kept.apply(writes));
        await(purged.apply(writes));
        await(purged.purge(Update.decode(garbage.encode()), before));

        for (Source source : List.of(Source.everything(), TestTables.withValues(0, 1))) {
          assertThat(read(purged, source, now)).isEqualTo(read(kept, source, now));
        }
      }
      purgeAll(purged);

      List<List<Object>> live = read(kept, Source.everything(), LATER);
      assertThat(read(purged, Source.everything(), LATER)).isEqualTo(live).isNotEmpty();
      assertThat(stored(purged).rows()).hasSameSizeAs(live);
      assertThat(stored(purged).deletions()).isEmpty();
      listed = (int) live.stream().filter(row -> row.get(2) != null).count();
    }
    assertThat(TestTables.indexEntries(folder.resolve("purged"))).isEqualTo(listed);
  }

  @Test
  void youngTombstonesAndThoseOfUnknownAgeStay() {
    long young = LATER.toEpochMilli() * 1000;
    List<Mutation> mutations = new ArrayList<>();
    for (long timestamp : new long[] {-1, 7, START.toEpochMilli(), young}) {
      int k = mutations.size();
      mutations.add(delete(TABLE, timestamp, k, Slice.ALL));
      mutations.add(delete(TABLE, timestamp, k + 1, between(1.0, 1.0)));
      mutations.add(put(TABLE, false, timestamp, 0, k + 2, 1.0, null));
      mutations.add(put(TABLE, true, timestamp, 1, k + 3, 1.0, 5));
    }
    mutations.add(put(TABLE, true, START_MICROS, 3601, -1, 1.0, 5));
    Update all = Update.of(mutations, LATER.minusSeconds(500));
    try (LocalData data = TestTables.open(folder)) {
      await(data.apply(all));
      Update before = stored(data);

      assertThat(data.read(EVERYTHING, null, 100).garbage(LATER).isEmpty()).isTrue();
      await(data.purge(all, LATER));
      assertThat(stored(data)).isEqualTo(before);
    }
  }

  @Test
  void rowThatChangedSinceIsLeftAlone() {
    try (LocalData data = TestTables.open(folder)) {
      await(data.apply(update(delete(TABLE, START_MICROS, 1, between(1.0, 1.0)))));
      Update garbage = data.read(EVERYTHING, null, 10).garbage(LATER);
      await(data.apply(update(insert(TABLE, START_MICROS + 1, 1, 1.0, 5))));
      Update changed = stored(data);

      await(data.purge(garbage, LATER));

      assertThat(stored(data)).isEqualTo(changed);
    }
  }

  @Test
  void deletionGoesWithALateRowThatItHidesButNotWhereANewerOneReplacedIt() {
    try (LocalData data = TestTables.open(folder)) {
      await(data.apply(update(delete(TABLE, START_MICROS + 1, 1, Slice.ALL))));
      Update garbage = data.read(EVERYTHING, null, 10).garbage(LATER);
      Update newer = update(delete(TABLE, START_MICROS + 2, 1, between(2.0, 3.0)));
      await(data.apply(newer));
      await(data.apply(update(insert(TABLE, START_MICROS + 1, 1, 1.0, 5))));

      await(data.purge(garbage, LATER));

      assertThat(stored(data)).isEqualTo(newer);
    }
  }

  @Test
  void repairCannotBringBackARowWhoseDeletionWasPurgedMeanwhile() {
    Update deletion = update(delete(TABLE, START_MICROS + 1, 1, Slice.ALL));
    try (LocalData source = TestTables.open(folder.resolve("source"));
        LocalData target = TestTables.open(folder.resolve("target"))) {
      await(source.apply(update(insert(TABLE, START_MICROS, 1, 1.0, 5))));
      await(target.apply(deletion));
      ReplicaBatch held = target.read(EVERYTHING, null, 10);
      ReplicaBatch merged =
          ReplicaBatch.merge(EVERYTHING, List.of(held, source.read(EVERYTHING, null, 10)));

      purgeAll(target);
      await(target.apply(merged.missingFrom(held)));

      assertThat(read(target, Source.everything(), LATER)).isEmpty();
    }
  }

  private static void purgeAll(LocalData data) {
    await(data.purge(data.read(EVERYTHING, null, Integer.MAX_VALUE).garbage(LATER), LATER));
  }

  private static Mutation mutation(Random random, Instant now) {
    int k = random.nextInt(4);
    double c = random.nextInt(8);
    long timestamp = (now.getEpochSecond() - random.nextInt(3)) * 1_000_000;
    int ttl = random.nextBoolean() ? 0 : 1 + random.nextInt(3);
    Integer v = random.nextInt(4) == 0 ? null : random.nextInt(3);
    return switch (random.nextInt(6)) {
      case 0 -> delete(TABLE, timestamp, k, between(c, c));
      case 1 -> delete(TABLE, timestamp, k, between(c, c + random.nextInt(4)));
      case 2 -> put(TABLE, true, timestamp, ttl, k, c, v, Bytes.copyOf(new byte[] {1}));
      default -> put(TABLE, random.nextBoolean(), timestamp, ttl, k, c, v);
    };
  }
}
