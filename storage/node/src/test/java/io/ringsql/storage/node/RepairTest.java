package io.ringsql.storage.node;

import static io.ringsql.storage.Eventually.await;
import static io.ringsql.storage.contract.Sandbox.TIMEOUT;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.storage.RingAdmin;
import io.ringsql.storage.Store;
import io.ringsql.storage.StoreConsistency;
import io.ringsql.storage.contract.DeadRowsContract;
import io.ringsql.storage.contract.Sandbox;
import io.ringsql.storage.key.Slice;
import io.ringsql.storage.key.TokenRange;
import io.ringsql.storage.read.KeyFilter;
import io.ringsql.storage.read.ReadRequest;
import io.ringsql.storage.read.Selector;
import io.ringsql.storage.read.Source;
import io.ringsql.storage.ring.metadata.Metadata;
import io.ringsql.storage.ring.protocol.Request;
import io.ringsql.storage.ring.protocol.Response;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableChange;
import io.ringsql.storage.vector.LongForm;
import io.ringsql.storage.vector.LongVector;
import io.ringsql.storage.vector.ValueFilter;
import io.ringsql.storage.write.WriteClock;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RepairTest {
  private static TestRing ring;
  private static Store store;
  private static RingAdmin admin;
  private static Backdoor backdoor;
  private Sandbox box;
  private Table table;

  @BeforeAll
  static void start(@TempDir Path folder) {
    ring = TestRing.start(folder, 3);
    store = ring.connect();
    admin = (RingAdmin) store.admin().orElseThrow();
    backdoor = new Backdoor(ring);
  }

  @AfterAll
  static void stop() {
    backdoor.close();
    store.close();
    ring.close();
  }

  @BeforeEach
  void createTable() {
    box = new Sandbox(store, 3);
    table = box.createEvents();
  }

  @Test
  void deadRowsArePassedOverOnlyWhereTheReplicasHoldTheSame() {
    ReadRequest head =
        DeadRowsContract.head(table).withSelectors(List.of(Selector.value(table.column("c"))));
    for (int node = 0; node < 3; node++) {
      backdoor.writeTo(
          node, DeadRowsContract.kill(table, DeadRowsContract.Death.ROW_DELETE, 2, 10_000));
      backdoor.writeTo(node, List.of(Sandbox.insert(table, 1, "q", 20_000)));
    }
    // Only one replica has this tombstone, and only another has this row.
    backdoor.writeTo(0, List.of(Sandbox.delete(table, 2, "q", Slice.of(List.of(3001)))));
    backdoor.writeTo(1, List.of(Sandbox.insert(table, 1, "q", 7001)));
    assertThat(backdoor.readAt(0, StoreConsistency.ONE, head)).containsExactly(List.of(20_000));

    assertThat(backdoor.readAt(0, StoreConsistency.ALL, head)).containsExactly(List.of(7001));

    for (int node = 0; node < 3; node++) {
      assertThat(backdoor.stored(node, table).rows()).hasSize(5003);
    }
    // Now the rows are equal, but one is dead only here.
    backdoor.writeTo(0, List.of(Sandbox.delete(table, 2, "q", Sandbox.between(7000, 7002))));
    assertThat(backdoor.readAt(0, StoreConsistency.ALL, head)).containsExactly(List.of(20_000));
    assertThat(backdoor.readAt(2, StoreConsistency.ONE, head)).containsExactly(List.of(20_000));

    backdoor.readAt(0, StoreConsistency.ALL, head);
    long before = ring.node(0).requestCounts().readsServed();
    assertThat(backdoor.readAt(0, StoreConsistency.ALL, head)).containsExactly(List.of(20_000));
    assertThat(ring.node(0).requestCounts().readsServed() - before).isLessThan(4);
  }

  @Test
  void scanGetsPastDeadRowsThatDifferWhereItRepairsNothing() {
    for (int node = 0; node < 3; node++) {
      backdoor.writeTo(
          node, DeadRowsContract.kill(table, DeadRowsContract.Death.ROW_DELETE, 2, 6000));
      backdoor.writeTo(node, List.of(Sandbox.insert(table, 1, "q", 20_000)));
    }
    // This row lies in the dead run, but outside the scan's slice.
    backdoor.writeTo(1, List.of(Sandbox.insert(table, 1, "q", 3)));
    Source sliced =
        new Source.TokenRanges(List.of(TokenRange.ALL), List.of(Sandbox.between(100, 20_000)));
    ReadRequest scan =
        ReadRequest.of(table, sliced)
            .withSelectors(List.of(Selector.value(table.column("c"))))
            .withPage(1000, ReadRequest.DEFAULT_PAGE_WORK);

    assertThat(backdoor.readAt(0, StoreConsistency.ALL, scan)).containsExactly(List.of(20_000));
  }

  @Test
  void eachReplicaGetsWhatOnlyAnotherHad() {
    backdoor.writeTo(0, Events.inserts(table, 0, 20_000));
    backdoor.writeTo(1, Events.inserts(table, 20_000, 20_010));

    assertThat(repair()).isEqualTo(2 * 20_010);

    for (int node = 0; node < 3; node++) {
      assertThat(backdoor.stored(node, table).rows()).hasSize(20_010);
    }
    assertThat(repair()).isZero();
    assertThat(admin.nodes(TIMEOUT))
        .allMatch(node -> node.health().lastRepair() != null && node.health().dataBytes() > 0);
  }

  @Test
  void rowsFromBeforeARenameAreRepairedIntoTheRenamedTable() {
    backdoor.writeTo(0, List.of(Sandbox.insert(table, 1, "k", 1, "before")));
    box.change(new TableChange.RenameColumn(box.keyspace(), "events", "a", "label"));
    box.change(new TableChange.Rename(box.keyspace(), "events", "renamed"));
    Table namesake = box.createEvents();

    repair();

    ReadRequest all = ReadRequest.of(box.table("renamed"), Source.everything());
    for (int node = 0; node < 3; node++) {
      assertThat(backdoor.readAt(node, StoreConsistency.ONE, all))
          .containsExactly(Sandbox.row("k", 1, "before", null));
      assertThat(backdoor.stored(node, namesake).rows()).isEmpty();
    }
  }

  @Test
  void onlyTheSpansThatDifferAreRead() {
    Events.write(store, StoreConsistency.ALL, Events.inserts(table, 0, 20_000));
    Events.write(
        store,
        StoreConsistency.ALL,
        List.of(Sandbox.delete(table, store.clock().next(), "k1", Slice.ALL)));
    // The spans of a ring that has only just formed may still be being hashed.
    await(() -> readsServedDuring(RepairTest::repair) == 0);

    backdoor.writeTo(1, Events.inserts(table, 20_000, 20_001));
    // Each replica reads one batch, and those that differ from the coordinator read it again.
    assertThat(readsServedDuring(() -> assertThat(repair()).isEqualTo(2))).isBetween(4L, 5L);
  }

  @Test
  void aScanIsAnsweredByOneReplicaWhereTheHashesAgree() {
    Events.write(store, StoreConsistency.ALL, Events.inserts(table, 0, 20_000));
    await(() -> readsServedDuring(RepairTest::repair) == 0);
    ReadRequest all = ReadRequest.of(table, Source.everything());

    List<RequestCounts> others = ring.requestCounts().subList(1, 3);
    assertThat(backdoor.readAt(0, StoreConsistency.ALL, all)).hasSize(20_000);
    assertThat(ring.requestCounts().subList(1, 3)).isEqualTo(others);

    ValueFilter keys = ValueFilter.of(new LongVector(LongForm.INT, new long[] {7, 8}, null));
    assertThat(box.read(all.withKeyFilters(List.of(new KeyFilter(table.column("c"), keys))), "c"))
        .contains(7, 8)
        .hasSizeLessThan(10_000);

    // The coordinator's segments lack a row, and have one that is deleted.
    for (int node : List.of(1, 2)) {
      backdoor.writeTo(node, Events.inserts(table, 20_000, 20_001));
      backdoor.writeTo(node, List.of(Sandbox.delete(table, 2, "k0", Slice.ALL)));
    }
    assertThat(backdoor.readAt(0, StoreConsistency.QUORUM, all).stream().map(row -> row.get(1)))
        .hasSize(20_000)
        .contains(20_000)
        .doesNotContain(0);
    assertThat(backdoor.stored(0, table)).isEqualTo(backdoor.stored(1, table));
  }

  @Test
  void aPurgeThatReachedOneReplicaIsMadeUpForByTheNextRepair() {
    long old = WriteClock.micros(Instant.now().minus(Duration.ofDays(3)));
    Events.write(store, StoreConsistency.ALL, List.of(Sandbox.delete(table, old, "k", Slice.ALL)));
    Metadata metadata = backdoor.metadata(0);
    byte[] garbage = backdoor.stored(0, table).encode();
    backdoor
        .ask(0, new Request.Purge(0, metadata.membership().since(), Instant.now(), garbage))
        .as(Response.Done.class);
    assertThat(backdoor.stored(0, table).deletions()).isEmpty();

    repair();

    for (int node = 0; node < 3; node++) {
      assertThat(backdoor.stored(node, table).deletions()).isEmpty();
    }
    await(() -> readsServedDuring(RepairTest::repair) == 0);
  }

  private static long readsServedDuring(Runnable work) {
    long before = ring.requestCounts().stream().mapToLong(RequestCounts::readsServed).sum();
    work.run();
    return ring.requestCounts().stream().mapToLong(RequestCounts::readsServed).sum() - before;
  }

  @Test
  void recentTombstoneStays() {
    Events.write(
        store,
        StoreConsistency.ALL,
        List.of(Sandbox.delete(table, store.clock().next(), "k", Slice.ALL)));

    repair();

    assertThat(backdoor.stored(0, table).deletions()).hasSize(1);
  }

  @Test
  void repairRunsUnasked(@TempDir Path folder) throws InterruptedException {
    RepairConfig often =
        new RepairConfig(Duration.ofMillis(200), RepairConfig.DEFAULT.purgeAfter(), 0);
    try (TestRing pair = TestRing.start(folder, 2, often);
        Store client = pair.connect();
        Backdoor direct = new Backdoor(pair)) {
      Table events = new Sandbox(client, 2).createEvents();
      direct.writeTo(0, Events.inserts(events, 0, 100));

      for (int tries = 0; tries < 500 && direct.stored(1, events).rows().size() < 100; tries++) {
        Thread.sleep(20);
      }

      assertThat(direct.stored(1, events).rows()).hasSize(100);
    }
  }

  private static long repair() {
    return admin.repair(TIMEOUT, line -> {});
  }
}
