package io.ringsql.storage.local.disk;

import static io.ringsql.storage.contract.Sandbox.between;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.storage.contract.Sandbox;
import io.ringsql.storage.key.Slice;
import io.ringsql.storage.local.replica.ReplicaBatch;
import io.ringsql.storage.local.replica.RowCollector;
import io.ringsql.storage.local.replica.Scan;
import io.ringsql.storage.local.replica.Update;
import io.ringsql.storage.read.ReadRequest;
import io.ringsql.storage.read.Source;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.type.Bytes;
import io.ringsql.storage.type.ScalarType;
import io.ringsql.storage.write.Mutation;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a coordinator relies on: replicas converge, and merged batches give the right rows. */
final class ReplicationTest {
  private static final Table TABLE =
      Table.builder("ks", "t")
          .column("k", ScalarType.INT)
          .column("c", ScalarType.INT)
          .column("v", ScalarType.INT)
          .partitionKey("k")
          .clustering("c")
          .build();
  private static final Scan EVERYTHING = Scan.of(TABLE, Source.everything(), false);

  private LocalData complete;
  private List<LocalData> replicas;

  @BeforeEach
  void open(@TempDir Path folder) {
    complete = LocalData.open(folder.resolve("complete"), FolderKind.NODE);
    replicas =
        Stream.of("a", "b").map(n -> LocalData.open(folder.resolve(n), FolderKind.NODE)).toList();
  }

  @AfterEach
  void close() {
    complete.close();
    replicas.forEach(LocalData::close);
  }

  @Test
  void sameWritesInAnyOrderLeaveTheSameBytes() {
    Random random = new Random(1);
    List<Update> updates = new ArrayList<>();
    for (int i = 0; i < 200; i++) {
      updates.add(randomUpdate(random, i / 40));
    }
    updates.forEach(update -> complete.apply(update).join());
    for (LocalData replica : replicas) {
      Collections.shuffle(updates, random);
      updates.stream().map(replica::apply).toList().forEach(CompletableFuture::join);

      assertThat(contents(replica)).isEqualTo(contents(complete));
    }
  }

  @ParameterizedTest(name = "seed {0}")
  @ValueSource(ints = {1, 2, 3})
  void mergedReadSeesEveryWriteAndRepairsTheReplicas(int seed) {
    Random random = new Random(seed);
    for (int round = 0; round < 15; round++) {
      for (int i = 0; i < 10; i++) {
        Update update = randomUpdate(random, round);
        complete.apply(update).join();
        replicas.get(random.nextInt(2)).apply(Update.decode(update.encode())).join();
      }
      ReadRequest request =
          ReadRequest.of(TABLE, Source.everything())
              .withReversed(random.nextBoolean())
              .withPageRows(1 + random.nextInt(5));

      assertThat(coordinate(request, replicas)).isEqualTo(coordinate(request, List.of(complete)));
      replicas.forEach(replica -> assertThat(contents(replica)).isEqualTo(contents(complete)));
    }
  }

  @Test
  void batchOfNothingButTombstonesIsBoundedToo() {
    apply(
        IntStream.range(0, 100)
            .mapToObj(i -> Sandbox.delete(TABLE, 1, 0, between(i * 3, i * 3 + 1))));

    assertThat(complete.read(EVERYTHING, null, 10).end()).isNotNull();
    assertThat(complete.read(EVERYTHING, null, 100).end()).isNull();
  }

  @Test
  void partitionDeleteReplacesTheOlderTombstonesInIt() {
    apply(IntStream.range(0, 3000).mapToObj(i -> Sandbox.delete(TABLE, i, 0, between(i, i + 1))));
    Update whole = Update.of(List.of(Sandbox.delete(TABLE, 3000, 0, Slice.ALL)), Instant.EPOCH);

    complete.apply(whole).join();
    replicas.get(0).apply(whole).join();

    assertThat(contents(complete)).isEqualTo(contents(replicas.get(0)));
  }

  private void apply(Stream<Mutation> mutations) {
    complete.apply(Update.of(mutations.toList(), Instant.EPOCH)).join();
  }

  /** Reads as a node does, with a new collector for each page. */
  private static List<List<Object>> coordinate(ReadRequest request, List<LocalData> asked) {
    Scan scan = Scan.of(request);
    List<List<Object>> rows = new ArrayList<>();
    Bytes progress = null;
    do {
      RowCollector collector = new RowCollector(request, scan, Instant.EPOCH, progress);
      while (collector.wantsBatch()) {
        List<ReplicaBatch> batches =
            asked.stream()
                .map(replica -> replica.read(scan, collector.position(), collector.batchRows()))
                .map(batch -> ReplicaBatch.decode(batch.encode()))
                .toList();
        ReplicaBatch merged = ReplicaBatch.merge(scan, batches);
        for (int i = 0; i < asked.size(); i++) {
          asked.get(i).apply(Update.decode(merged.missingFrom(batches.get(i)).encode())).join();
        }
        collector.add(merged);
      }
      collector.takePage().rows().forEach(row -> rows.add(Arrays.asList(row)));
      progress = collector.progress();
    } while (progress != null);
    return rows;
  }

  private static Bytes contents(LocalData data) {
    ReplicaBatch all = data.read(EVERYTHING, null, Integer.MAX_VALUE);
    assertThat(all.end()).isNull();
    return all.digest();
  }

  private static Update randomUpdate(Random random, int era) {
    int k = random.nextInt(3);
    int c = random.nextInt(12);
    long timestamp = era + (long) random.nextInt(4);
    Mutation mutation =
        random.nextInt(3) == 0
            ? Sandbox.delete(TABLE, timestamp - 1, k, between(c, c + random.nextInt(5)))
            : Sandbox.insert(TABLE, timestamp, k, c, random.nextInt(3));
    return Update.of(List.of(mutation), Instant.EPOCH);
  }
}
