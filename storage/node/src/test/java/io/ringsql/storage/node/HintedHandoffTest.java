package io.ringsql.storage.node;

import static io.ringsql.storage.Eventually.await;
import static io.ringsql.storage.contract.Sandbox.delete;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.storage.RingAdmin;
import io.ringsql.storage.Store;
import io.ringsql.storage.StoreConsistency;
import io.ringsql.storage.contract.Sandbox;
import io.ringsql.storage.key.Slice;
import io.ringsql.storage.node.handoff.HintCounts;
import io.ringsql.storage.read.ReadRequest;
import io.ringsql.storage.read.Selector;
import io.ringsql.storage.read.Source;
import io.ringsql.storage.ring.protocol.Request;
import io.ringsql.storage.ring.protocol.Response;
import io.ringsql.storage.schema.SchemaChange;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.type.ScalarType;
import io.ringsql.storage.write.Mutation;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Reads here are at ONE, which asks no other replica and so repairs nothing. */
class HintedHandoffTest {
  private static final int HINT_BYTES = Integer.getInteger("hintMebibytes", 2) << 20;
  private static final int ABSENT = 2;

  private static TestRing ring;
  private static Store store;
  private static Backdoor backdoor;
  private static Sandbox box;

  @BeforeAll
  static void start(@TempDir Path folder) {
    RepairConfig usual = RepairConfig.DEFAULT;
    ring =
        TestRing.start(
            folder, 3, new RepairConfig(usual.repairEvery(), usual.purgeAfter(), HINT_BYTES));
    store = ring.connect();
    backdoor = new Backdoor(ring);
    box = new Sandbox(store);
  }

  @AfterAll
  static void stop() {
    backdoor.close();
    store.close();
    ring.close();
  }

  @Test
  void aReturningNodeGetsWritesAndDeletesFromAHolderThatWasRestarted() {
    int rows = Integer.getInteger("missedRows", 1000);
    int deleted = rows / 5;
    Table table = Events.create(store, box.keyspace());
    Table dropped = box.create(box.define("dropped").column("k", ScalarType.INT).partitionKey("k"));
    Events.write(store, StoreConsistency.ALL, Events.inserts(table, rows, rows + deleted));
    ring.stop(ABSENT);

    List<Mutation> missed = new ArrayList<>(Events.inserts(table, 0, rows));
    IntStream.range(rows, rows + deleted)
        .forEach(i -> missed.add(delete(table, 2, "k" + i, Slice.ALL)));
    missed.add(rows / 2, Sandbox.insert(dropped, 1, 1));
    for (int from = 0; from < missed.size(); from += 200) {
      writeEachAlone(missed.subList(from, Math.min(from + 200, missed.size())));
    }
    await(() -> pending() >= missed.size());
    box.change(new SchemaChange.DropTable(box.keyspace(), "dropped", false));

    int holder = hints(0).pending() > 0 ? 0 : 1;
    HintCounts held = hints(holder);
    assertThat(
            backdoor
                .ask(holder, new Request.Status())
                .as(Response.Status.class)
                .health()
                .pendingHints())
        .isEqualTo(held.pending());
    ring.stop(holder);
    ring.restart(holder);
    assertThat(hints(holder)).isEqualTo(new HintCounts(held.pending(), held.bytes(), 0));

    ring.restart(ABSENT);
    await(() -> pending() == 0);
    Events.assertCountsUpTo(heldByAbsent(table, "c"), rows);
  }

  @Test
  void pastTheBoundWritesGoOnAndRepairMakesUpForTheHints() {
    Table table =
        box.create(
            box.define("large")
                .column("k", ScalarType.INT)
                .column("v", ScalarType.TEXT)
                .partitionKey("k"));
    int rows = 2 * (HINT_BYTES >> 20) + 2;
    ring.stop(ABSENT);
    for (int i = 0; i < rows; i++) {
      box.write(Sandbox.insert(table, 1, i, "x".repeat(1 << 20)));
    }
    await(() -> pending() + hints(0).dropped() + hints(1).dropped() >= rows);
    for (int holder = 0; holder < ABSENT; holder++) {
      File[] files = ring.config(holder).data().resolve("hints").toFile().listFiles();
      assertThat(Stream.of(files).mapToLong(File::length).sum()).isLessThanOrEqualTo(HINT_BYTES);
    }

    ring.restart(ABSENT);
    await(() -> pending() == 0);
    assertThat(heldByAbsent(table, "k")).hasSizeBetween(1, rows - 1);
    ((RingAdmin) store.admin().orElseThrow()).repair(Sandbox.TIMEOUT, line -> {});
    Events.assertCountsUpTo(heldByAbsent(table, "k"), rows);
  }

  private void writeEachAlone(List<Mutation> mutations) {
    mutations.stream()
        .map(one -> store.write(List.of(one), Sandbox.QUORUM))
        .toList()
        .forEach(CompletableFuture::join);
  }

  private static List<Object> heldByAbsent(Table table, String column) {
    ReadRequest all =
        ReadRequest.of(table, Source.everything())
            .withSelectors(List.of(Selector.value(table.column(column))));
    try (Backdoor fresh = new Backdoor(ring)) {
      return fresh.readAt(ABSENT, StoreConsistency.ONE, all).stream()
          .map(row -> row.get(0))
          .toList();
    }
  }

  private static long pending() {
    return hints(0).pending() + hints(1).pending();
  }

  private static HintCounts hints(int node) {
    return ring.node(node).stats().hints();
  }
}
