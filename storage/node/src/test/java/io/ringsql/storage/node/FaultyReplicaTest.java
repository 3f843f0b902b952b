package io.ringsql.storage.node;

import static io.ringsql.storage.Eventually.await;
import static io.ringsql.storage.Failures.assertFails;
import static io.ringsql.storage.contract.Sandbox.TIMEOUT;
import static io.ringsql.storage.contract.Sandbox.insert;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.storage.Admin;
import io.ringsql.storage.FileDamage;
import io.ringsql.storage.RingAdmin;
import io.ringsql.storage.Store;
import io.ringsql.storage.StoreConsistency;
import io.ringsql.storage.contract.Sandbox;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.ring.protocol.Request;
import io.ringsql.storage.ring.protocol.Response;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.type.Bytes;
import io.ringsql.storage.type.ScalarType;
import io.ringsql.storage.write.Change;
import io.ringsql.storage.write.Commit;
import io.ringsql.storage.write.Mutation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One node of three has a fault, which clients at QUORUM must not notice. */
final class FaultyReplicaTest {
  private static final int ROWS = 60;

  @TempDir Path folder;
  private TestRing ring;
  private Store store;
  private RingAdmin admin;
  private Sandbox box;
  private Table table;
  private int rows;

  @BeforeEach
  void start() {
    ring = TestRing.start(folder, 3);
    store = ring.connect();
    admin = (RingAdmin) store.admin().orElseThrow();
    box = new Sandbox(store);
    table = box.createEvents();
  }

  @AfterEach
  void stop() {
    store.close();
    ring.close();
  }

  @Test
  void aFullDiskCostsNothingAndRecoversByItself() {
    int leader = leader();
    ring.machine(leader).setFull(true);
    await(() -> faultOf(leader) == SqlState.DISK_FULL && leader() != leader);
    assertThat(ring.node(leader).isServing()).isFalse();

    exercise();
    admin.repair(TIMEOUT, line -> {});
    assertThat(admin.nodes(TIMEOUT)).allMatch(node -> node.health().lastRepair() == null);
    assertFails(
        SqlState.UNAVAILABLE, () -> admin.decommission(ring.address(leader), TIMEOUT, line -> {}));

    ring.machine(leader).setFull(false);
    await(() -> faultOf(leader) == null && ring.node(leader).isServing());
    admin.repair(TIMEOUT, line -> {});
    assertAllHold();
  }

  @Test
  void aScrubFindsABadBlockWhichCostsNothingAndARebuildRepairs() throws IOException {
    // Hints, or a clean-up left from the joins, would put the block in the cache before its damage.
    rows = 6000;
    Events.write(store, StoreConsistency.ALL, Events.inserts(table, 0, rows));
    try (Backdoor backdoor = new Backdoor(ring)) {
      Request cleaned = new Request.PrepareMove(backdoor.metadata(0).membership().since());
      await(() -> backdoor.ask(0, cleaned) instanceof Response.Done);
    }
    ring.stop(0);
    RepairConfig usual = RepairConfig.DEFAULT;
    ring.restart(
        0, new RepairConfig(Duration.ofMillis(200), usual.purgeAfter(), usual.hintBytes()));
    Path data = ring.config(0).data();
    Path largest =
        FileDamage.files(data).stream()
            .filter(file -> file.toString().endsWith(".sst"))
            .max(Comparator.comparingLong(file -> data.resolve(file).toFile().length()))
            .orElseThrow();
    new FileDamage(
            largest, FileDamage.Harm.CHANGED_BYTE, Files.size(data.resolve(largest)) / 2, 0xff)
        .applyTo(data);

    await(() -> faultOf(0) == SqlState.CORRUPT_DATA);
    assertThat(ring.node(0).isServing()).isFalse();
    exercise();

    ring.stop(0);
    assertFails(SqlState.CORRUPT_DATA, () -> ring.restart(0)).hasMessageContaining("--rebuild");
    ring.rebuild(0);
    assertThat(faultOf(0)).isNull();
    assertAllHold();
    exercise();
  }

  @Test
  void aRowCannotGrowPastWhatTheRingCanMove() {
    Table fat =
        box.create(
            box.define("fat")
                .column("k", ScalarType.INT)
                .column("a", ScalarType.BLOB)
                .column("b", ScalarType.BLOB)
                .column("c", ScalarType.BLOB)
                .partitionKey("k"));
    Events.write(store, StoreConsistency.ALL, List.of(large(fat, "a")));
    Events.write(store, StoreConsistency.ALL, List.of(large(fat, "b")));

    assertFails(SqlState.LIMIT_EXCEEDED, () -> box.write(large(fat, "c")));
    assertFails(
        SqlState.LIMIT_EXCEEDED,
        () ->
            store.commit(
                Sandbox.conditional(large(fat, "c"), List.of(), Map.of()), Sandbox.QUORUM));
    assertFails(
        SqlState.LIMIT_EXCEEDED,
        () -> store.commit(Commit.of(List.of(large(fat, "c").withTimestamp(2))), Sandbox.QUORUM));
    ring.add(NodeConfig.DEFAULT_CAPACITY);
    assertThat(box.read(Sandbox.partition(fat, 1), "c")).containsOnlyNulls().hasSize(1);
  }

  private Mutation large(Table fat, String column) {
    Change put =
        new Change.Put(
            List.of(),
            List.of(fat.column(column)),
            List.of(Bytes.copyOf(new byte[8_000_000])),
            true,
            store.clock().next(),
            0);
    return new Mutation(fat, Sandbox.key(fat, 1), List.of(put));
  }

  /** Every node comes first for some of these keys. */
  private void exercise() {
    for (int i = 0; i < ROWS; i++) {
      String key = "k" + rows;
      write(1);
      assertThat(box.read(Sandbox.partition(table, key), "c")).containsExactly(rows - 1);
      assertThat(
              store.commit(
                  Sandbox.conditional(
                      insert(table, 0, key, rows - 1, "set"), List.of(rows - 1), Map.of()),
                  Sandbox.QUORUM))
          .isTrue();
    }
    Events.assertHolds(box, table, rows);
    new Sandbox(store).createEvents();
    Events.assertHolds(box, table, rows);
  }

  private void write(int count) {
    box.write(Events.inserts(table, rows, rows + count));
    rows += count;
  }

  private void assertAllHold() {
    try (Backdoor backdoor = new Backdoor(ring)) {
      for (int node = 0; node < 3; node++) {
        assertThat(backdoor.stored(node, table).rows()).hasSize(rows);
      }
    }
  }

  private SqlState faultOf(int index) {
    Admin.Fault fault =
        admin.nodes(TIMEOUT).stream()
            .filter(node -> node.address().equals(ring.address(index)))
            .findAny()
            .orElseThrow()
            .health()
            .fault();
    return fault == null ? null : fault.state();
  }

  private int leader() {
    await(() -> IntStream.range(0, 3).anyMatch(node -> ring.node(node).stats().leads()));
    return IntStream.range(0, 3)
        .filter(node -> ring.node(node).stats().leads())
        .findAny()
        .orElseGet(this::leader);
  }
}
