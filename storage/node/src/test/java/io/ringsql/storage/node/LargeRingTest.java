package io.ringsql.storage.node;

import static io.ringsql.storage.Failures.assertFails;
import static io.ringsql.storage.contract.Sandbox.QUORUM;
import static io.ringsql.storage.contract.Sandbox.TIMEOUT;
import static io.ringsql.storage.contract.Sandbox.insert;
import static io.ringsql.storage.contract.Sandbox.key;
import static io.ringsql.storage.contract.Sandbox.partition;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.ringsql.storage.Admin;
import io.ringsql.storage.Store;
import io.ringsql.storage.contract.ReadContract;
import io.ringsql.storage.contract.Sandbox;
import io.ringsql.storage.error.Limit;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.read.Pages;
import io.ringsql.storage.ring.protocol.Request;
import io.ringsql.storage.ring.protocol.Response;
import io.ringsql.storage.schema.Replication;
import io.ringsql.storage.schema.SchemaChange;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.write.Mutation;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Seven nodes: more than hold any row, and more than vote. */
class LargeRingTest implements ReadContract {
  private static TestRing ring;
  private static Store store;

  private final Sandbox box = new Sandbox(store);

  @BeforeAll
  static void start(@TempDir Path folder) {
    ring = TestRing.start(folder, 6);
    ring.add(64);
    store = ring.connect();
  }

  @AfterAll
  static void stop() {
    store.close();
    ring.close();
  }

  @AfterEach
  void recover() {
    ring.restartStopped();
  }

  @Override
  public Sandbox sandbox() {
    return box;
  }

  @Test
  void statusShowsEachNodesShare() {
    assertThat(store.admin().orElseThrow().nodes(TIMEOUT))
        .hasSize(7)
        .allMatch(Admin.NodeStatus::up)
        .allSatisfy(
            node ->
                assertThat(node.tokenShare())
                    .isCloseTo(node.capacity() / 1600.0, withinPercentage(3)));
  }

  @Test
  void keyLookupAsksOnlyItsReplicas() {
    Table table = box.createEvents();
    List<String> replicas =
        store.admin().orElseThrow().replicas(box.keyspace(), key(table, "k0").token());
    List<RequestCounts> before = ring.requestCounts();

    Set<String> asked;
    try (Pages pages = store.read(partition(table, "k0"), QUORUM)) {
      pages.next();
      asked = pages.nodesAsked();
    }

    assertThat(asked).isSubsetOf(replicas).hasSizeGreaterThanOrEqualTo(2);
    for (int node = 0; node < ring.size(); node++) {
      long served = ring.node(node).requestCounts().readsServed() - before.get(node).readsServed();
      if (asked.contains(ring.address(node))) {
        assertThat(served).isPositive();
      } else if (!replicas.contains(ring.address(node))) {
        assertThat(served).isZero();
      }
    }
  }

  @Test
  void scanTakesOneRequestForEachGroupOfReplicas() {
    Table table = box.createEvents();
    box.write(Events.inserts(table, 0, 1000));
    long before = readsCoordinated();

    Events.assertHolds(box, table, 1000);

    // There are 1,600 virtual nodes, but only 35 ways to choose 3 nodes of 7.
    assertThat(readsCoordinated() - before).isBetween(1L, 2 * 35L);
  }

  @Test
  void badMutationKeepsAllBatchesFromBeingSent() {
    Table table = box.createEvents();
    for (Mutation bad :
        List.of(
            insert(table, Long.MAX_VALUE, "k", 1),
            insert(table, 1, "", 1),
            insert(table, 1, "k", 1, "x".repeat(Limit.VALUE_BYTES.maximum() + 1)))) {
      List<Mutation> mixed = new ArrayList<>(Events.inserts(table, 0, 100));
      mixed.add(bad);
      RingSqlException alone = catchThrowableOfType(RingSqlException.class, () -> box.write(bad));

      assertFails(alone.state(), () -> box.write(mixed))
          .hasMessageStartingWith(alone.getMessage().substring(0, 30));
    }
    Events.assertHolds(box, table, 0);
  }

  @Test
  void nodeWithoutAVoteChangesAndFollowsTheSchema() {
    Table table = box.createEvents();
    try (Backdoor backdoor = new Backdoor(ring)) {
      SchemaChange drop = new SchemaChange.DropTable(box.keyspace(), "events", false);

      backdoor
          .ask(6, new Request.ChangeSchema(UUID.randomUUID(), drop))
          .as(Response.Described.class);

      for (int node = 0; node < ring.size(); node++) {
        assertThat(backdoor.metadata(node).hasTable(table.id())).isFalse();
      }
    }
  }

  @Test
  void keysWithoutALiveReplicaAreUnavailableAndNoOtherIsWritten() {
    box.change(new SchemaChange.CreateKeyspace("single", new Replication.Simple(1), false));
    Table table = Events.create(store, "single");
    ring.stop(6);
    store.admin().orElseThrow().nodes(TIMEOUT);

    assertFails(SqlState.UNAVAILABLE, () -> box.write(Events.inserts(table, 0, 500)));
    assertFails(SqlState.UNAVAILABLE, () -> box.readAll(table));

    ring.restart(6);
    Events.assertHolds(box, table, 0);
  }

  private static long readsCoordinated() {
    return ring.requestCounts().stream().mapToLong(RequestCounts::readsCoordinated).sum();
  }
}
