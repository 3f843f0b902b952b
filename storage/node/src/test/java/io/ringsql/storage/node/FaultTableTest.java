package io.ringsql.storage.node;

import static io.ringsql.storage.Eventually.await;
import static io.ringsql.storage.Failures.assertFails;
import static io.ringsql.storage.contract.Sandbox.TIMEOUT;
import static io.ringsql.storage.contract.Sandbox.between;
import static io.ringsql.storage.contract.Sandbox.delete;
import static io.ringsql.storage.contract.Sandbox.insert;
import static io.ringsql.storage.contract.Sandbox.partition;
import static io.ringsql.storage.contract.Sandbox.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.storage.RingAdmin;
import io.ringsql.storage.Store;
import io.ringsql.storage.StoreConsistency;
import io.ringsql.storage.codec.Encoder;
import io.ringsql.storage.contract.Sandbox;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.key.Slice;
import io.ringsql.storage.local.disk.FolderKind;
import io.ringsql.storage.local.disk.LocalData;
import io.ringsql.storage.node.consensus.MetadataCommand;
import io.ringsql.storage.node.membership.Identity;
import io.ringsql.storage.read.Filter;
import io.ringsql.storage.read.ReadRequest;
import io.ringsql.storage.ring.metadata.Metadata;
import io.ringsql.storage.ring.placement.Address;
import io.ringsql.storage.ring.placement.Member;
import io.ringsql.storage.ring.placement.TokenAllocator;
import io.ringsql.storage.ring.protocol.MutationCodec;
import io.ringsql.storage.ring.protocol.Request;
import io.ringsql.storage.ring.protocol.Response;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.write.Mutation;
import io.ringsql.storage.write.WriteClock;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The faults that replicated stores have had, each on replicas that are made to diverge. */
class FaultTableTest {
  /** Enough that no outcome hangs on one hash, or on which node is a key's first replica. */
  private static final int ROWS = 40;

  private static TestRing ring;
  private static Store store;
  private static RingAdmin admin;
  private static Backdoor backdoor;

  private final Sandbox box = new Sandbox(store, 3);
  private final Table table = box.createEvents();
  private final ReadRequest all = partition(table, "k");

  @BeforeAll
  static void start(@TempDir Path folder) {
    ring = TestRing.start(folder, 3);
    store = ring.connect();
    admin = (RingAdmin) store.admin().orElseThrow();
    backdoor = new Backdoor(ring);
  }

  @AfterEach
  void recover() {
    ring.restartStopped();
  }

  @AfterAll
  static void stop() {
    backdoor.close();
    store.close();
    ring.close();
  }

  @Test
  void ofTwoWritesWithOneTimestampTheSameWinsInEveryCell() {
    backdoor.writeTo(0, each(c -> insert(table, 5, "k", c, "a", 2)));
    backdoor.writeTo(1, each(c -> insert(table, 5, "k", c, "z", 1)));

    assertThat(backdoor.readAt(2, StoreConsistency.ALL, all))
        .hasSize(ROWS)
        .extracting(row -> row.subList(2, 4))
        .isSubsetOf(List.of(row("a", 2), row("z", 1)));
  }

  @Test
  void deleteWinsOverAWriteWithItsTimestamp() {
    backdoor.writeTo(0, each(c -> insert(table, 5, "k", c, "value")));
    backdoor.writeTo(1, each(c -> insert(table, 5, "k", c, null)));
    backdoor.writeTo(
        2, List.of(delete(table, 5, "k", between(0, 0)), delete(table, 5, "k", between(1, 9))));

    assertThat(backdoor.readAt(0, StoreConsistency.ALL, all))
        .hasSize(ROWS - 10)
        .extracting(row -> row.get(2))
        .containsOnlyNulls();
  }

  @Test
  void staleReplicaDoesNotMatchAFilter() {
    Events.write(store, StoreConsistency.ALL, List.of(insert(table, 1, "k", 1, "old")));
    backdoor.writeTo(1, List.of(insert(table, 2, "k", 1, "new")));
    backdoor.writeTo(2, List.of(insert(table, 2, "k", 1, "new")));
    ReadRequest old =
        all.withFilter(new Filter.Comparison(table.column("a"), Filter.Relation.EQUAL, "old"));

    assertThat(backdoor.readAt(0, StoreConsistency.ONE, old)).hasSize(1);
    assertThat(backdoor.readAt(0, StoreConsistency.QUORUM, old)).isEmpty();
  }

  @Test
  void filterSeesCellsFromDifferentReplicas() {
    backdoor.writeTo(0, List.of(insert(table, 1, "k", 1, "old", 7)));
    backdoor.writeTo(1, List.of(insert(table, 2, "k", 1, "new")));
    Filter both =
        new Filter.And(
            List.of(
                new Filter.Comparison(table.column("a"), Filter.Relation.EQUAL, "new"),
                new Filter.Comparison(table.column("b"), Filter.Relation.EQUAL, 7)));

    assertThat(backdoor.readAt(2, StoreConsistency.ALL, all.withFilter(both)))
        .containsExactly(row("k", 1, "new", 7));
  }

  @Test
  void limitIsFilledAfterRowsThatOthersDeleted() {
    Events.write(
        store,
        StoreConsistency.ALL,
        IntStream.range(0, 50).mapToObj(i -> insert(table, 1, "k", i)).toList());
    for (int node : List.of(1, 2)) {
      backdoor.writeTo(
          node,
          List.of(delete(table, 2, "k", between(0, 29)), delete(table, 2, "k", between(31, 31))));
    }

    assertThat(
            backdoor.readAt(0, StoreConsistency.QUORUM, all.withLimits(ReadRequest.UNLIMITED, 3)))
        .extracting(row -> row.get(1))
        .containsExactly(30, 32, 33);
  }

  @Test
  void quorumReadLeavesWhatItReturnedOnAQuorum() {
    backdoor.writeTo(0, List.of(insert(table, 1, "k", 1, "only here")));

    List<List<Object>> returned = backdoor.readAt(0, StoreConsistency.QUORUM, all);

    assertThat(returned).hasSize(1);
    assertThat(Stream.of(1, 2).map(node -> backdoor.readAt(node, StoreConsistency.ONE, all)))
        .contains(returned);
  }

  @Test
  void tombstoneIsPurgedOnlyOnceEveryReplicaHasItAndWhatItHidCannotArriveLater()
      throws InterruptedException {
    long lastWeek = store.clock().next() - TimeUnit.DAYS.toMicros(7);
    List<Mutation> inserts = each(i -> insert(table, lastWeek, "k" + i, 1));
    Request.ReplicaWrite delayed =
        (Request.ReplicaWrite) Backdoor.replicaWrite(backdoor.metadata(0).epoch(), inserts);
    Request hint = new Request.Hint(delayed.epoch(), delayed.tables(), delayed.entries());
    Events.write(store, StoreConsistency.ALL, inserts);
    ring.stop(2);
    for (int node = 0; node < 2; node++) {
      backdoor.writeTo(node, each(i -> delete(table, lastWeek + 1, "k" + i, Slice.ALL)));
    }

    assertFails(SqlState.UNAVAILABLE, () -> admin.repair(TIMEOUT, line -> {}))
        .hasMessageContaining(ring.address(2));
    repairAt(0);
    repairAt(1);
    assertThat(backdoor.stored(0, table).deletions()).hasSize(ROWS);
    ring.restart(2);
    admin.repair(TIMEOUT, line -> {});

    for (int node = 0; node < 3; node++) {
      assertThat(backdoor.ask(node, delayed)).isInstanceOf(Response.Stale.class);
      assertThat(backdoor.ask(node, hint)).isInstanceOf(Response.Stale.class);
      assertThat(backdoor.stored(node, table).isEmpty()).isTrue();
    }
    box.write(Events.inserts(table, 0, 1));
    Events.assertHolds(box, table, 1);
  }

  /** A member is down at first, which holds the move open. */
  @Test
  void writesOutliveAJoinWhoseNodeRestartsAndThenItsLeaving(@TempDir Path folder) {
    List<Mutation> before = Events.inserts(table, 0, ROWS);
    List<Mutation> during = Events.inserts(table, ROWS, 2 * ROWS);
    backdoor.writeTo(0, before);
    backdoor.writeTo(2, before);
    Request delayed = Backdoor.replicaWrite(backdoor.metadata(0).epoch(), during);
    ring.stop(2);
    NodeConfig joiner = new NodeConfig(folder, TestRing.freeAddress(), ring.address(0), 256);
    Metadata moving = beginJoin(joiner);
    List<Address> absent = List.of(Address.parse(ring.address(2)), Address.parse(joiner.listen()));

    try (Node joining = Node.launch(joiner, line -> {})) {
      box.write(during);
      assertThat(joining.requestCounts().writesServed()).isPositive();
    }
    assertThat(backdoor.ask(0, delayed)).isInstanceOf(Response.Stale.class);
    Mutation withoutNewQuorum =
        during.stream()
            .filter(
                write ->
                    moving.replicas(box.keyspace(), write.key().token()).next().containsAll(absent))
            .findFirst()
            .orElseThrow();
    assertFails(SqlState.UNAVAILABLE, () -> box.write(withoutNewQuorum))
        .hasMessageContaining("2 of 3 new");
    ring.restart(2);

    try (Node joined = Node.start(joiner)) {
      Address address = Address.parse(joined.address());
      long share =
          Stream.concat(before.stream(), during.stream())
              .map(write -> moving.replicas(box.keyspace(), write.key().token()))
              .filter(replicas -> replicas.next().contains(address))
              .count();
      assertThat(backdoor.stored(address, table).rows()).hasSize((int) share);
      admin.decommission(joined.address(), TIMEOUT, line -> {});
    }
    Events.assertHolds(box, table, 2 * ROWS);
  }

  @Test
  void timestampFarAheadIsRefusedByTheCoordinator() {
    long ahead = store.clock().next() + TimeUnit.MINUTES.toMicros(15);
    Encoder mutation = new Encoder();
    MutationCodec.write(mutation, insert(table, ahead, "k", 1, "ahead"));
    Request write =
        new Request.Write(backdoor.metadata(0).epoch(), StoreConsistency.ALL, mutation.toArray());

    Response answer = backdoor.ask(0, write);
    box.write(insert(table, store.clock().next(), "k", 1, "now"));

    assertThat(box.read(all, "a")).containsExactly("now");
    assertFails(SqlState.INVALID_ARGUMENT, () -> answer.as(Response.Done.class));
  }

  @Test
  void laterWriteWinsThoughTheClockStandsStill() {
    WriteClock stopped = new WriteClock(Clock.fixed(Instant.EPOCH, ZoneOffset.UTC));
    backdoor.writeTo(0, each(c -> insert(table, stopped.next(), "k", c, "earlier", c)));
    backdoor.writeTo(1, each(c -> insert(table, stopped.next(), "k", c, "later", c)));

    assertThat(backdoor.readAt(2, StoreConsistency.ALL, all))
        .extracting(row -> row.get(2))
        .containsOnly("later");
  }

  private static List<Mutation> each(IntFunction<Mutation> mutation) {
    return IntStream.range(0, ROWS).mapToObj(mutation).toList();
  }

  /** Has one node try to repair its share, and waits until that has ended or failed. */
  private static void repairAt(int node) {
    Request repair = new Request.Repair(UUID.randomUUID(), List.of());
    await(() -> !(backdoor.ask(node, repair) instanceof Response.Repairing run) || run.finished());
  }

  /** Does what a node does as it first starts, but without its check that all members are up. */
  private static Metadata beginJoin(NodeConfig config) {
    Metadata known = backdoor.metadata(0);
    List<Long> tokens = TokenAllocator.allocate(known.membership().members(), config.capacity());
    Member member = new Member(UUID.randomUUID(), Address.parse(config.listen()), tokens);
    Metadata moving = backdoor.commit(new MetadataCommand.Join(known.membership().since(), member));
    try (LocalData data = LocalData.open(config.data(), FolderKind.NODE)) {
      new Identity(member.id(), member.address(), moving).save(data);
    }
    backdoor.ask(0, new Request.Announce(moving));
    return moving;
  }
}
