package io.ringsql.storage.node;

import static io.ringsql.storage.Failures.assertFails;
import static io.ringsql.storage.contract.Sandbox.QUORUM;
import static io.ringsql.storage.contract.Sandbox.TIMEOUT;
import static io.ringsql.storage.contract.Sandbox.between;
import static io.ringsql.storage.contract.Sandbox.delete;
import static io.ringsql.storage.contract.Sandbox.insert;
import static io.ringsql.storage.contract.Sandbox.partition;
import static io.ringsql.storage.contract.Sandbox.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.storage.Store;
import io.ringsql.storage.StoreConsistency;
import io.ringsql.storage.contract.CommitContract;
import io.ringsql.storage.contract.ConditionalContract;
import io.ringsql.storage.contract.DeadRowsContract;
import io.ringsql.storage.contract.ElementContract;
import io.ringsql.storage.contract.IndexContract;
import io.ringsql.storage.contract.IndexSearchContract;
import io.ringsql.storage.contract.Sandbox;
import io.ringsql.storage.contract.StaticContract;
import io.ringsql.storage.contract.StoreContract;
import io.ringsql.storage.contract.TransactionCommitContract;
import io.ringsql.storage.error.Limit;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.key.Slice;
import io.ringsql.storage.read.Page;
import io.ringsql.storage.read.Pages;
import io.ringsql.storage.read.ReadRequest;
import io.ringsql.storage.read.Source;
import io.ringsql.storage.ring.protocol.Request;
import io.ringsql.storage.ring.protocol.Response;
import io.ringsql.storage.schema.Replication;
import io.ringsql.storage.schema.SchemaChange;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.type.ForeignType;
import io.ringsql.storage.type.ScalarType;
import io.ringsql.storage.write.Change;
import io.ringsql.storage.write.Commit;
import io.ringsql.storage.write.Mutation;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A ring of three nodes that all stay up. */
class RingContractTest extends StoreContract
    implements ConditionalContract,
        DeadRowsContract,
        IndexContract,
        IndexSearchContract,
        ElementContract,
        StaticContract,
        CommitContract,
        TransactionCommitContract {
  private static TestRing ring;
  private static Store store;
  private static Backdoor backdoor;

  @BeforeAll
  static void start(@TempDir Path folder) {
    ring = TestRing.start(folder, 3);
    store = ring.connect();
    backdoor = new Backdoor(ring);
  }

  @AfterAll
  static void stop() {
    backdoor.close();
    store.close();
    ring.close();
  }

  @Override
  protected Store store() {
    return store;
  }

  @Test
  void writeLargerThanAMessageIsSplit() {
    Table table = sandbox().createEvents();
    String value = "x".repeat(1 << 20);

    sandbox()
        .write(IntStream.range(0, 66).mapToObj(i -> insert(table, 1, "k" + i, i, value)).toList());

    Events.assertHolds(sandbox(), table, 66);
  }

  @Test
  void schemaChangeSentTwiceIsAppliedOnce() {
    Request truncate =
        new Request.ChangeSchema(
            UUID.randomUUID(),
            new SchemaChange.Truncate(sandbox().keyspace(), sandbox().createEvents().name()));
    backdoor.ask(0, truncate).as(Response.Described.class);
    store.refreshSchema(TIMEOUT);
    Table table = sandbox().table("events");
    sandbox().write(Events.inserts(table, 0, 5));

    backdoor.ask(1, truncate).as(Response.Described.class);

    Events.assertHolds(sandbox(), table, 5);
  }

  @Test
  void staleClientGoesOnUnlessItsTableChanged() {
    Sandbox box = sandbox();
    Table table = box.createEvents();
    box.write(Events.inserts(table, 0, 100));
    try (Store other = ring.connect();
        Pages scan =
            store.read(ReadRequest.of(table, Source.everything()).withPageRows(2), QUORUM)) {
      List<Object> seen = new ArrayList<>();
      scan.next().rows().forEach(row -> seen.add(row[1]));
      Table more = box.define("more").column("k", ScalarType.INT).partitionKey("k").build();
      other.changeSchema(new SchemaChange.CreateTable(more, false), TIMEOUT);
      for (Page page = scan.next(); page != null; page = scan.next()) {
        page.rows().forEach(row -> seen.add(row[1]));
      }
      Events.assertCountsUpTo(seen, 100);

      other.changeSchema(new SchemaChange.Truncate(box.keyspace(), "events"), TIMEOUT);
      assertFails(SqlState.SCHEMA_CHANGED, () -> box.write(Events.inserts(table, 0, 1)));
      assertThat(box.table("events").id()).isNotEqualTo(table.id());
    }
  }

  @Test
  void replicaTurnsBackAWriteToATruncatedTable() {
    Table table = sandbox().createEvents();
    long epoch = backdoor.metadata(0).epoch();
    sandbox().change(new SchemaChange.Truncate(sandbox().keyspace(), "events"));

    assertThat(backdoor.ask(0, Backdoor.replicaWrite(epoch, Events.inserts(table, 0, 1))))
        .isInstanceOf(Response.Stale.class);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 100})
  void indexCandidatesAreCheckedAgainstEveryReplicaAndRepaired(int pageRows) {
    Table table = sandbox().createEvents();
    createIndex(table, "a");
    for (int node = 0; node < 3; node++) {
      backdoor.writeTo(
          node,
          IntStream.range(0, 6)
              .mapToObj(c -> insert(table, 1, "k", c, c == 5 ? "y" : "x"))
              .toList());
    }
    backdoor.writeTo(
        1,
        List.of(
            insert(table, 2, "k", 0, "y"),
            Sandbox.delete(table, 2, "k", Sandbox.between(1, 1)),
            insert(table, 2, "k", 5, "x")));
    backdoor.writeTo(
        2,
        List.of(
            Sandbox.delete(table, 2, "k", Sandbox.between(2, 3)), insert(table, 2, "k", 6, "x")));
    ReadRequest request = indexed(table, "a", "x").withPageRows(pageRows);
    assertThat(backdoor.readAt(0, StoreConsistency.ONE, request))
        .extracting(row -> row.get(1))
        .containsExactly(0, 1, 2, 3, 4);

    assertThat(backdoor.readAt(0, StoreConsistency.ALL, request))
        .extracting(row -> row.get(1))
        .containsExactly(4, 5, 6);

    for (int node = 0; node < 3; node++) {
      assertThat(backdoor.readAt(node, StoreConsistency.ONE, request))
          .extracting(row -> row.get(1))
          .containsExactly(4, 5, 6);
    }
  }

  @Test
  void staticCellsThatOneReplicaListsAreFoundAndRepaired() {
    Sandbox box = sandbox();
    Table table =
        box.create(
            box.define("owned")
                .column("k", ScalarType.INT)
                .column("c", ScalarType.INT)
                .column("owner", ScalarType.TEXT)
                .makeStatic("owner")
                .partitionKey("k")
                .clustering("c"));
    createIndex(table, "owner");
    Change owner =
        new Change.Put(List.of(), List.of(table.column("owner")), List.of("x"), false, 1, 0);
    backdoor.writeTo(
        1,
        List.of(
            new Mutation(table, Sandbox.key(table, 1), List.of(owner)),
            new Mutation(table, Sandbox.key(table, 2), List.of(owner))));
    backdoor.writeTo(2, List.of(insert(table, 1, 2, 7)));
    ReadRequest request = indexed(table, "owner", "x");

    for (StoreConsistency level : List.of(StoreConsistency.ALL, StoreConsistency.ONE)) {
      assertThat(backdoor.readAt(0, level, request))
          .containsExactlyInAnyOrder(Sandbox.row(1, null, "x"), Sandbox.row(2, 7, "x"));
    }
  }

  @Test
  void commitIsTakenUpToItsLimitAndRefusedWholeBeyond() {
    Table table = sandbox().createEvents();
    int half = Limit.COMMIT_BYTES.maximum() / 2;
    IntFunction<Commit> ofTwo =
        bytes ->
            Commit.of(
                Stream.of("a", "b")
                    .map(key -> insert(table, 1, key, 1, "x".repeat(bytes)))
                    .toList());

    // The client refuses the first. The second is too large only in its stored form.
    for (int bytes : List.of(half, half - 10)) {
      assertFails(SqlState.LIMIT_EXCEEDED, () -> store.commit(ofTwo.apply(bytes), QUORUM))
          .hasMessageContaining("one commit");
    }
    assertThat(sandbox().readAll(table)).isEmpty();
    assertThat(store.commit(ofTwo.apply(half - 100), QUORUM)).isTrue();
    assertThat(sandbox().read(ReadRequest.of(table, Source.everything()), "k")).hasSize(2);
  }

  @Test
  void writeThatReadsFirstKeepsItsOrderAndSaysWhetherAnyOfItWasApplied() {
    Sandbox box = sandbox();
    Table events = box.createEvents();
    Table hits =
        box.create(
            box.define("hits")
                .column("k", ScalarType.INT)
                .column("n", ForeignType.COUNTER)
                .partitionKey("k"));
    BiFunction<Integer, Long, Mutation> add =
        (key, amount) -> Sandbox.put(hits, false, 0, 0, key, amount);

    box.write(add.apply(1, 5L), delete(hits, 0, 1, Slice.ALL), add.apply(1, 2L), add.apply(1, 1L));
    assertFails(
        SqlState.NUMBER_OUT_OF_RANGE,
        () -> box.write(insert(events, 1, "k", 1), add.apply(2, 1L), add.apply(1, Long.MAX_VALUE)));
    assertThat(box.readAll(events)).isEmpty();
    assertThat(box.readAll(hits)).containsExactly(Sandbox.row(1, 3L));

    assertFails(
        SqlState.OUTCOME_UNKNOWN,
        () ->
            box.write(
                add.apply(2, 1L), delete(hits, 0, 2, Slice.ALL), add.apply(1, Long.MAX_VALUE)));
  }

  @Test
  void networkTopologyStrategyTakesOneDataCentre() {
    Function<Map<String, Integer>, SchemaChange> create =
        factors ->
            new SchemaChange.CreateKeyspace(
                "spread", new Replication.PerDatacenter(factors), false);

    assertFails(SqlState.UNSUPPORTED, () -> sandbox().change(create.apply(Map.of("a", 1, "b", 1))));
    sandbox().change(create.apply(Map.of("a", 2)));
    assertThat(store.admin().orElseThrow().replicas("spread", 0)).hasSize(2);
  }

  @Nested
  class DivergedReplicas {
    private final Table table = sandbox().createEvents();
    private final ReadRequest all = partition(table, "k");

    @Test
    void replicasThatAgreeSendOnlyADigest() {
      Events.write(store, StoreConsistency.ALL, List.of(insert(table, 1, "k", 1)));
      List<RequestCounts> before = ring.requestCounts();

      backdoor.readAt(0, StoreConsistency.ALL, all);

      for (int node = 0; node < 3; node++) {
        RequestCounts after = ring.node(node).requestCounts();
        assertThat(after.readsServed()).isEqualTo(before.get(node).readsServed() + 1);
        assertThat(after.writesServed()).isEqualTo(before.get(node).writesServed());
      }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4})
    void anyQuorumSeesWritesThatEachMissedOneReplica(int seed) {
      Random random = new Random(seed);
      SortedMap<Integer, String> model = new TreeMap<>();
      List<List<Mutation>> held = List.of(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
      for (int time = 1; time <= 200; time++) {
        int first = random.nextInt(80);
        int last = first + random.nextInt(4);
        Mutation mutation;
        if (random.nextInt(4) == 0) {
          model.subMap(first, last + 1).clear();
          mutation = delete(table, time, "k", between(first, last));
        } else {
          model.put(first, "v" + time);
          mutation = insert(table, time, "k", first, "v" + time);
        }
        int missed = random.nextInt(3);
        held.get((missed + 1) % 3).add(mutation);
        held.get((missed + 2) % 3).add(mutation);
      }
      IntStream.range(0, 3).forEach(node -> backdoor.writeTo(node, held.get(node)));
      List<Object> expected = new ArrayList<>(model.values());
      boolean reversed = seed % 2 == 0;
      if (reversed) {
        Collections.reverse(expected);
      }

      assertThat(sandbox().read(all.withReversed(reversed).withPageRows(seed), "a"))
          .isEqualTo(expected);
    }
  }
}
