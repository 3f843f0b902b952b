package io.ringsql.storage.node;

import static io.ringsql.storage.Failures.assertFails;
import static io.ringsql.storage.contract.Sandbox.TIMEOUT;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.storage.Admin;
import io.ringsql.storage.RingAdmin;
import io.ringsql.storage.Store;
import io.ringsql.storage.StoreConsistency;
import io.ringsql.storage.contract.Sandbox;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.local.replica.Update;
import io.ringsql.storage.node.consensus.MetadataCommand;
import io.ringsql.storage.ring.placement.Address;
import io.ringsql.storage.ring.placement.Member;
import io.ringsql.storage.ring.protocol.Request;
import io.ringsql.storage.ring.protocol.Response;
import io.ringsql.storage.schema.Replication;
import io.ringsql.storage.schema.SchemaChange;
import io.ringsql.storage.schema.Table;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Nodes that join and leave a ring that holds rows. */
class MoveTest {
  private static final int ROWS = 600;

  @TempDir Path folder;
  private TestRing ring;
  private Store store;
  private RingAdmin admin;
  private Backdoor backdoor;

  private void start(int size) {
    ring = TestRing.start(folder, size);
    store = ring.connect();
    admin = (RingAdmin) store.admin().orElseThrow();
    backdoor = new Backdoor(ring);
  }

  @AfterEach
  void stop() {
    backdoor.close();
    store.close();
    ring.close();
  }

  @Test
  void ringGrowsAndShrinksUnderWritesAndEachNodeKeepsJustItsShare() throws Exception {
    start(1);
    Sandbox box = new Sandbox(store, 2);
    Table table = box.createEvents();
    box.write(Events.inserts(table, 0, ROWS));
    Store idle = ring.connect();
    AtomicInteger written = new AtomicInteger(ROWS);
    AtomicBoolean stop = new AtomicBoolean();
    CompletableFuture<Void> writer =
        CompletableFuture.runAsync(
            () -> {
              while (!stop.get()) {
                box.write(Events.inserts(table, written.get(), written.get() + 1));
                Events.assertHolds(box, table, written.incrementAndGet());
              }
            });

    ring.add(256);
    ring.add(256);
    ring.add(64);
    // The founder leads, so it must hand that over too.
    admin.decommission(ring.address(0), TIMEOUT, line -> {});
    stop.set(true);
    writer.get();

    ring.node(0).retired().get();
    assertThat(IntStream.of(1, 2, 3).mapToObj(backdoor::metadata))
        .allMatch(known -> known.membership().move() == null);
    awaitCopies(table, 2 * written.get(), 1, 2, 3);
    Events.write(idle, StoreConsistency.ALL, Events.inserts(table, 0, 50));
    idle.close();
    ring.stop(0);
    assertFails(SqlState.WRONG_STATE, () -> ring.restart(0)).hasMessageContaining("decommissioned");
    ring.stop(3);
    box.change(new SchemaChange.DropTable(box.keyspace(), "events", false));
  }

  @Test
  void raisingTheFactorCopiesRowsAndLoweringItKeepsTheNewest() throws Exception {
    start(3);
    Sandbox box = new Sandbox(store, 1);
    Table table = box.createEvents();
    box.write(Events.inserts(table, 0, ROWS));

    box.change(new SchemaChange.AlterKeyspace(box.keyspace(), new Replication.Simple(3), false));
    awaitCopies(table, 3 * ROWS, 0, 1, 2);
    // A quorum of three, which for some of these rows lacks the one replica that stays.
    backdoor.writeTo(0, Events.inserts(table, ROWS, ROWS + 50));
    backdoor.writeTo(1, Events.inserts(table, ROWS, ROWS + 50));
    box.change(new SchemaChange.AlterKeyspace(box.keyspace(), new Replication.Simple(1), false));

    awaitCopies(table, ROWS + 50, 0, 1, 2);
    Events.assertHolds(box, table, ROWS + 50);
  }

  @Test
  void deadNodeIsRemovedOnlyIfNothingIsLostOrThatIsAccepted() throws Exception {
    start(3);
    Sandbox box = new Sandbox(store, 2);
    Table table = box.createEvents();
    box.write(Events.inserts(table, 0, ROWS));
    Sandbox single = new Sandbox(store, 1);
    single.createEvents();
    String dead = ring.address(2);

    assertFails(SqlState.WRONG_STATE, () -> admin.remove(dead, false, TIMEOUT, line -> {}))
        .hasMessageContaining("is up");
    ring.stop(2);
    assertFails(
            SqlState.UNAVAILABLE, () -> admin.decommission(ring.address(1), TIMEOUT, line -> {}))
        .hasMessageContaining(dead);
    assertFails(SqlState.WRONG_STATE, () -> admin.remove(dead, false, TIMEOUT, line -> {}))
        .hasMessageContaining(single.keyspace());
    admin.remove(dead, true, TIMEOUT, line -> {});

    awaitCopies(table, 2 * ROWS, 0, 1);
    assertFails(SqlState.WRONG_STATE, () -> ring.restart(2)).hasMessageContaining("removed");
    try (Node replacement =
        Node.start(new NodeConfig(folder.resolve("empty"), dead, ring.address(0), 256))) {
      assertThat(admin.nodes(TIMEOUT))
          .extracting(Admin.NodeStatus::address)
          .contains(replacement.address());
      Events.assertHolds(box, table, ROWS);
    }
  }

  @Test
  void moveWaitsForANodeThatIsDownOutlivesTheLeaderAndEndsWhenThatNodeIsRemoved() throws Exception {
    start(3);
    Sandbox box = new Sandbox(store, 3);
    Table table = box.createEvents();
    box.write(Events.inserts(table, 0, ROWS));
    Member absent =
        new Member(UUID.randomUUID(), Address.parse(TestRing.freeAddress()), List.of(0L, 1L << 62));
    long before = backdoor.metadata(0).epoch();
    backdoor.commit(new MetadataCommand.Join(backdoor.metadata(0).membership().since(), absent));

    box.write(Events.inserts(table, ROWS, ROWS + 50));
    assertThat(backdoor.ask(0, Backdoor.replicaWrite(before, Events.inserts(table, -1, 0))))
        .isInstanceOf(Response.Stale.class);
    assertThat(admin.nodes(TIMEOUT).get(3).state()).isEqualTo(Admin.State.JOINING);
    assertFails(
        SqlState.WRONG_STATE,
        () ->
            box.change(
                new SchemaChange.AlterKeyspace(box.keyspace(), new Replication.Simple(2), false)));
    assertFails(
        SqlState.WRONG_STATE,
        () ->
            backdoor
                .ask(0, new Request.Repair(UUID.randomUUID(), List.of()))
                .as(Response.Repairing.class));
    ring.stop(0);
    ring.restart(0);
    admin.remove(absent.address().toString(), false, TIMEOUT, line -> {});

    assertThat(admin.nodes(TIMEOUT))
        .hasSize(3)
        .allMatch(node -> node.state() == Admin.State.NORMAL);
    Events.assertHolds(box, table, ROWS + 50);
  }

  @Test
  void lateHintLeavesOnlyTheRowsThatItsNodeStillHolds() throws Exception {
    start(2);
    Sandbox box = new Sandbox(store, 2);
    Table table = box.createEvents();
    box.write(Events.inserts(table, 0, ROWS));
    byte[] missed = Update.of(Events.inserts(table, ROWS, ROWS + 50), Instant.now()).encode();
    long before = backdoor.metadata(0).epoch();
    box.change(new SchemaChange.AlterKeyspace(box.keyspace(), new Replication.Simple(1), false));
    awaitCopies(table, ROWS, 0, 1);

    for (int node = 0; node < 2; node++) {
      backdoor
          .ask(node, new Request.Hint(before, List.of(table.id()), missed))
          .as(Response.Done.class);
    }

    awaitCopies(table, ROWS + 50, 0, 1);
    Events.assertHolds(box, table, ROWS + 50);
  }

  @Test
  void lastNodeStays() {
    start(1);

    assertFails(
            SqlState.WRONG_STATE, () -> admin.decommission(ring.address(0), TIMEOUT, line -> {}))
        .hasMessageContaining("last node");
    assertFails(
            SqlState.INVALID_ARGUMENT, () -> admin.decommission("127.0.0.1:1", TIMEOUT, line -> {}))
        .hasMessageContaining(ring.address(0));
  }

  /** Old owners drop their rows a moment after the move ends. */
  private void awaitCopies(Table table, int expected, int... nodes) throws InterruptedException {
    IntSupplier copies =
        () -> IntStream.of(nodes).map(node -> backdoor.stored(node, table).rows().size()).sum();
    for (int tries = 0; tries < 500 && copies.getAsInt() != expected; tries++) {
      Thread.sleep(20);
    }
    assertThat(copies.getAsInt()).isEqualTo(expected);
  }
}
