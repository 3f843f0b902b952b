package io.ringsql.storage.node;

import static io.ringsql.storage.Failures.assertFails;
import static io.ringsql.storage.contract.Sandbox.QUORUM;
import static io.ringsql.storage.contract.Sandbox.TIMEOUT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ringsql.storage.Admin;
import io.ringsql.storage.Store;
import io.ringsql.storage.StoreConsistency;
import io.ringsql.storage.StoreTarget;
import io.ringsql.storage.contract.Sandbox;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.read.Page;
import io.ringsql.storage.read.Pages;
import io.ringsql.storage.read.ReadRequest;
import io.ringsql.storage.read.Source;
import io.ringsql.storage.ring.placement.Address;
import io.ringsql.storage.ring.protocol.Request;
import io.ringsql.storage.ring.protocol.Response;
import io.ringsql.storage.schema.Replication;
import io.ringsql.storage.schema.SchemaChange;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.type.ScalarType;
import io.ringsql.storage.write.Mutation;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A ring of three nodes, of which some go away. Each test leaves them all up again. */
class FailoverTest {
  private static TestRing ring;

  private final Store store = ring.connect();
  private final Sandbox box = new Sandbox(store);
  private final Table table = box.createEvents();

  @BeforeAll
  static void start(@TempDir Path folder) {
    ring = TestRing.start(folder, 3);
  }

  @AfterAll
  static void stop() {
    ring.close();
  }

  @AfterEach
  void recover() {
    store.close();
    ring.restartStopped();
  }

  @Test
  void scanAndWritesOutliveANode() {
    box.write(Events.inserts(table, 0, 600));
    List<Object> seen = new ArrayList<>();
    try (Pages scan =
        store.read(ReadRequest.of(table, Source.everything()).withPageRows(7), QUORUM)) {
      scan.next().rows().forEach(row -> seen.add(row[1]));
      List<CompletableFuture<Void>> writes =
          Events.inserts(table, 0, 600).stream()
              .map(each -> store.write(List.of(each), QUORUM))
              .toList();
      ring.stop(1);
      for (Page page = scan.next(); page != null; page = scan.next()) {
        page.rows().forEach(row -> seen.add(row[1]));
      }
      writes.forEach(CompletableFuture::join);
    }

    Events.assertCountsUpTo(seen, 600);
    assertThat(store.admin().orElseThrow().nodes(TIMEOUT))
        .extracting(Admin.NodeStatus::up)
        .containsExactly(true, false, true);
  }

  @Test
  void truncateIsNotConfirmedWhileAQuorumCouldStillTakeWritesForTheOldRows() {
    Table soleCopy =
        Table.builder("single", "t").column("k", ScalarType.INT).partitionKey("k").build();
    store.changeSchema(
        new SchemaChange.CreateKeyspace("single", new Replication.Simple(1), false), TIMEOUT);
    store.changeSchema(new SchemaChange.CreateTable(soleCopy, false), TIMEOUT);
    ring.stop(2);

    store.changeSchema(new SchemaChange.Truncate(table.keyspace(), table.name()), TIMEOUT);
    assertThatThrownBy(() -> store.changeSchema(new SchemaChange.Truncate("single", "t"), TIMEOUT))
        .hasMessageContaining("was committed")
        .hasMessageContaining(ring.address(2));
  }

  @Test
  void nodeThatTakesConnectionsButNeverAnswersIsPassedOver() throws IOException {
    ring.stop(2);
    int port = Address.parse(ring.address(2)).port();
    try (ServerSocket hung = new ServerSocket(port, 50, InetAddress.getLoopbackAddress());
        Store fresh = ring.connect()) {
      for (Mutation mutation : Events.inserts(table, 0, 30)) {
        Events.write(fresh, StoreConsistency.QUORUM, List.of(mutation));
      }

      Events.assertHolds(box, table, 30);
    }
  }

  @Test
  void returningNodeLearnsWhatItMissed() {
    ring.stop(0);
    box.change(new SchemaChange.Truncate(box.keyspace(), "events"));
    Table truncated = box.table("events");
    box.write(Events.inserts(truncated, 0, 50));

    ring.restart(0);
    ring.stop(1);

    Events.assertHolds(box, truncated, 50);
    try (Store viaReturned = new StoreTarget("ring", ring.address(0)).open(TIMEOUT)) {
      assertThat(viaReturned.schema()).isEqualTo(store.schema());
    }
  }

  @Test
  void tooFewReplicasRefuseAndChangeNothing() {
    Events.write(store, StoreConsistency.ALL, Events.inserts(table, 0, 1));
    ReadRequest all = ReadRequest.of(table, Source.everything());
    ring.stop(1);
    ring.stop(2);

    assertFails(SqlState.UNAVAILABLE, () -> box.read(all)).hasMessageContaining("needs 2 of 3");
    assertFails(SqlState.UNAVAILABLE, () -> box.write(Events.inserts(table, 5, 9)));
    assertFails(
        SqlState.UNAVAILABLE,
        () -> box.change(new SchemaChange.Truncate(box.keyspace(), "events")));
    Events.write(store, StoreConsistency.ONE, Events.inserts(table, 1, 2));

    ring.restartStopped();
    Events.write(store, StoreConsistency.ALL, Events.inserts(table, 2, 3));
    try (Backdoor backdoor = new Backdoor(ring)) {
      assertThat(backdoor.readAt(0, StoreConsistency.ALL, all))
          .extracting(row -> row.get(1))
          .containsExactlyInAnyOrder(0, 1, 2);
    }
  }

  @Test
  void plainReadsAndWritesGoOnWithoutALeader() {
    Sandbox single = new Sandbox(store, 1);
    Table soleCopies = single.createEvents();
    try (Backdoor backdoor = new Backdoor(ring)) {
      Request question = new Request.FindLeader();
      int follower = backdoor.ask(0, question) instanceof Response.NotLeader ? 0 : 1;
      ring.stop((follower + 1) % 3);
      ring.stop((follower + 2) % 3);
      Admin admin = store.admin().orElseThrow();
      String key =
          IntStream.range(0, 1000)
              .mapToObj(i -> "k" + i)
              .filter(
                  k ->
                      admin
                          .replicas(single.keyspace(), Sandbox.key(soleCopies, k).token())
                          .contains(ring.address(follower)))
              .findFirst()
              .orElseThrow();

      single.write(Sandbox.insert(soleCopies, 1, key, 7));

      assertThat(single.read(Sandbox.partition(soleCopies, key), "c")).containsExactly(7);
      assertThat(backdoor.ask(follower, question)).isInstanceOf(Response.NotLeader.class);
    }
  }

  @Test
  void wholeRingRestartsInAnyOrderAndItsClientReconnects() {
    box.write(Events.inserts(table, 0, 50));
    ring.close();

    assertFails(SqlState.CONNECTION_LOST, () -> box.readAll(table));
    assertFails(SqlState.CONNECTION_LOST, () -> box.write(Events.inserts(table, 50, 60)));
    assertFails(SqlState.CONNECTION_LOST, () -> store.refreshSchema(TIMEOUT));

    ring.restart(2);
    NodeConfig second = ring.config(1);
    try (Node withoutJoin = Node.start(new NodeConfig(second.data(), second.listen(), null, 256))) {
      assertThat(withoutJoin.address()).isEqualTo(second.listen());
      Events.assertHolds(box, table, 50);
      assertFails(SqlState.DUPLICATE_TABLE, box::createEvents);
      box.change(new SchemaChange.Truncate(box.keyspace(), "events"));
      Events.assertHolds(box, box.table("events"), 0);
    }
  }
}
