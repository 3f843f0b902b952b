package io.ringsql.storage.cassandra;

import static io.ringsql.storage.Failures.assertFails;
import static io.ringsql.storage.contract.Sandbox.TIMEOUT;
import static io.ringsql.storage.contract.Sandbox.between;
import static io.ringsql.storage.contract.Sandbox.delete;
import static io.ringsql.storage.contract.Sandbox.insert;
import static io.ringsql.storage.contract.Sandbox.key;
import static io.ringsql.storage.contract.Sandbox.partition;
import static io.ringsql.storage.contract.Sandbox.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.ringsql.storage.Admin;
import io.ringsql.storage.RequestOptions;
import io.ringsql.storage.Store;
import io.ringsql.storage.StoreConsistency;
import io.ringsql.storage.contract.Sandbox;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.key.Bound;
import io.ringsql.storage.key.Slice;
import io.ringsql.storage.key.TokenRange;
import io.ringsql.storage.read.KeyFilter;
import io.ringsql.storage.read.Page;
import io.ringsql.storage.read.Pages;
import io.ringsql.storage.read.ReadRequest;
import io.ringsql.storage.read.Selector;
import io.ringsql.storage.read.Source;
import io.ringsql.storage.schema.Replication;
import io.ringsql.storage.schema.SchemaChange;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableColumn;
import io.ringsql.storage.type.ScalarType;
import io.ringsql.storage.vector.DictionaryVector;
import io.ringsql.storage.vector.LongForm;
import io.ringsql.storage.vector.LongVector;
import io.ringsql.storage.vector.RowBatch;
import io.ringsql.storage.vector.ValueFilter;
import io.ringsql.storage.write.Change;
import io.ringsql.storage.write.Mutation;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.LongFunction;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Where Cassandra differs from the other stores, and the store makes up for it. */
class CassandraStoreTest extends KeyspaceFixture {
  private static ReadRequest scan(Table table, Slice... slices) {
    return ReadRequest.of(table, new Source.TokenRanges(List.of(TokenRange.ALL), List.of(slices)));
  }

  @Test
  void columnsKeepTheOrderInWhichTheyWereDeclared() {
    String odd = "it's, \"odd\"]";
    box.create(
        box.define("declared")
            .column("z", ScalarType.INT)
            .column("k", ScalarType.INT)
            .column(odd, ScalarType.INT)
            .partitionKey("k"));
    cql("ALTER TABLE ks.declared ADD c int");
    box.change(new SchemaChange.DropColumns(box.keyspace(), "declared", List.of("z"), false));
    List<SchemaChange.NewColumn> added =
        Stream.of("z", "a").map(name -> new SchemaChange.NewColumn(name, ScalarType.INT)).toList();
    box.change(new SchemaChange.AddColumns(box.keyspace(), "declared", added, false));
    try (Store other = connect()) {
      assertThat(names(other.schema().table(box.keyspace(), "declared")))
          .containsExactly("k", odd, "c", "z", "a");
    }
  }

  @Test
  void pagesComeAsVectorsThatEqualTheRowsAndHeedKeyFilters() {
    cql(
        "CREATE TABLE ks.packed (k int, c int, price decimal, odd decimal, tag text, note text,"
            + " PRIMARY KEY (k, c))");
    Table table = table("packed");
    List<String> odd = List.of("-1E+3", "0.5", "-92233720368547758.08", "92233720368547758.08");
    List<List<Object>> rows = new ArrayList<>();
    for (int c = 0; c < 900; c++) {
      BigDecimal price = BigDecimal.valueOf(c % 2 == 0 ? 130L * c : Long.MIN_VALUE + c, 2);
      String tag = c % 7 == 0 ? null : "ç".repeat(c % 3);
      rows.add(row(1, c, "n" + c, new BigDecimal(odd.get(c % 4)), price, tag));
    }
    box.write(rows.stream().map(row -> insert(table, 1, row.toArray())).toList());
    cql("UPDATE ks.packed SET price = blobAsDecimal(0x) WHERE k = 1 AND c = 899");
    rows.get(899).set(4, null);
    // The first read learns how many rows fit in a page.
    assertThat(box.read(partition(table, 1))).isEqualTo(rows);
    ReadRequest all = partition(table, 1);
    ValueFilter keys =
        ValueFilter.of(new LongVector(LongForm.INT, LongStream.range(20, 40).toArray(), null));
    ReadRequest some = all.withKeyFilters(List.of(new KeyFilter(table.column("c"), keys)));

    RequestOptions options = new RequestOptions(StoreConsistency.ONE, TIMEOUT);
    try (Pages whole = store.read(all, options);
        Pages filtered = store.read(some, options)) {
      RowBatch batch = whole.next().batch();
      assertThat(batch.rows().stream().map(Arrays::asList)).isEqualTo(rows);
      assertThat(batch.column(4)).isInstanceOf(LongVector.class);
      assertThat(batch.column(5)).isInstanceOf(DictionaryVector.class);
      Page page = filtered.next();
      assertThat(page.rows().stream().map(Arrays::asList)).isEqualTo(rows.subList(20, 40));
      assertThat(page.rowsExamined()).isEqualTo(900);
    }
  }

  @Test
  void versionRisesOnlyWithAChange() {
    long version = store.refreshSchema(TIMEOUT).version();
    assertThat(store.refreshSchema(TIMEOUT).version()).isEqualTo(version);
    cql("CREATE TABLE ks.risen (k int, c int, b int, z int STATIC, a int, PRIMARY KEY (k, c))");
    assertThat(names(table("risen"))).containsExactly("k", "c", "z", "a", "b");
    assertThat(store.schema().version()).isGreaterThan(version);
  }

  @Test
  void tableMadeAgainWithOtherTypesIsAnotherTable() {
    cql("CREATE TABLE ks.remade (k int PRIMARY KEY, v int)");
    Table before = table("remade");
    box.write(insert(before, 1, 1, 7));
    assertThat(box.readAll(before)).containsExactly(row(1, 7));
    cql("DROP TABLE ks.remade", "CREATE TABLE ks.remade (k int PRIMARY KEY, v float)");
    assertFails(SqlState.SCHEMA_CHANGED, () -> box.write(insert(before, 1, 2, 7)));
    Table after = table("remade");
    box.write(insert(after, 1, 1, 0.5f));
    assertThat(box.readAll(after)).containsExactly(row(1, 0.5f));
  }

  @ParameterizedTest
  @ValueSource(strings = {"ASC", "DESC"})
  void numberOfNoBytesIsInNoRange(String direction) {
    String name = "empty_" + direction.length();
    cql(
        "CREATE TABLE ks.%s (k int, c int, PRIMARY KEY (k, c)) WITH CLUSTERING ORDER BY (c %s)"
            .formatted(name, direction),
        "INSERT INTO ks.%s (k, c) VALUES (1, blobAsInt(0x)) USING TIMESTAMP 1".formatted(name));
    Table table = table(name);
    box.write(insert(table, 1, 1, 3));
    Slice upToFive = new Slice(Bound.FIRST, Bound.after(row(5)));
    Slice fromFive = new Slice(Bound.before(row(5)), Bound.LAST);
    Slice low = direction.equals("ASC") ? upToFive : fromFive;
    assertThat(box.read(partition(table, 1, low), "c")).containsExactly(3);
    assertThat(box.read(scan(table, low), "c")).containsExactly(3);
    Slice[] two = Slice.normalize(table, List.of(low, between(9, 9))).toArray(Slice[]::new);
    assertThat(box.read(scan(table, two), "c")).containsExactly(3);
    box.write(delete(table, 2, 1, low));
    assertThat(box.readAll(table)).containsExactly(row(1, null));
  }

  /** A read with a limit takes one page after another, and so shows what splitting must give. */
  @ParameterizedTest
  @CsvSource({"int, ASC", "int, DESC", "bigint, ASC", "bigint, DESC"})
  void longPartitionIsSplitWithoutChangingItsRows(String type, String direction) {
    String name = "split_" + type + direction.length();
    cql(
        "CREATE TABLE ks.%s (k int, c %s, d int, PRIMARY KEY (k, c, d)) WITH CLUSTERING ORDER BY (c %s, d ASC)"
            .formatted(name, type, direction),
        "INSERT INTO ks.%s (k, c, d) VALUES (1, blobas%s(0x), 0)".formatted(name, type));
    Table table = table(name);
    boolean narrow = type.equals("int");
    LongFunction<Object> value = number -> narrow ? (Object) (int) number : (Object) number;
    long highest = narrow ? Integer.MAX_VALUE : Long.MAX_VALUE;
    Random random = new Random(1);
    List<Mutation> rows = new ArrayList<>();
    for (int d = 1; d < 120; d++) {
      long[] choices = {-highest - 1, -random.nextInt(30), 7, d, random.nextInt(), highest};
      rows.add(insert(table, 1, 1, value.apply(choices[random.nextInt(choices.length)]), d));
    }
    box.write(rows);
    long low = direction.equals("ASC") ? -20 : 90;
    Slice middle = between(value.apply(low), value.apply(70 - low));
    assertThat(box.read(partition(table, 1))).hasSize(120);
    for (Slice slice : List.of(Slice.ALL, middle)) {
      for (boolean reversed : List.of(false, true)) {
        ReadRequest request = partition(table, 1, slice).withReversed(reversed);
        List<Object> expected = box.read(request.withLimits(1000, 1000), "d");
        assertThat(box.read(request.withPageRows(9), "d"))
            .hasSizeGreaterThan(18)
            .isEqualTo(expected);
      }
    }
  }

  @Test
  void asciiKeysCompareWithAnyText() {
    cql("CREATE TABLE ks.plain (k ascii, c ascii, PRIMARY KEY (k, c))");
    Table table = table("plain");
    box.write(Stream.of("a", "az", "b").map(c -> insert(table, 1, "k", c)).toList());
    assertThat(box.read(partition(table, "é"))).isEmpty();
    assertThat(box.read(partition(table, "k", between("aé", "aé")))).isEmpty();
    assertThat(box.read(partition(table, "k", between("", "aé")), "c")).containsExactly("a", "az");
    assertThat(box.read(partition(table, "k", between("aé", "é")), "c")).containsExactly("b");
    assertThat(box.read(partition(table, "k", between("é", "ü")))).isEmpty();
  }

  @Test
  void partitionOfOnlyStaticCellsIsARowInNoSlice() {
    cql("CREATE TABLE ks.shared (k int, c int, s int STATIC, PRIMARY KEY (k, c))");
    Table table = table("shared");
    List<TableColumn> shared = List.of(table.column("s"));
    box.write(
        new Mutation(
            table, key(table, 1), List.of(new Change.Put(row(), shared, row(7), true, 1, 0))),
        insert(table, 1, 2, 1, 8),
        Sandbox.put(table, false, 2, 0, 2, 1, 9));
    assertThat(box.readAll(table)).containsExactlyInAnyOrder(row(1, null, 7), row(2, 1, 9));
    assertThat(box.read(scan(table, Slice.ALL).withSelectors(List.of()))).hasSize(2);
    assertThat(box.read(partition(table, 1, between(0, 5)), "s")).isEmpty();
    assertThat(box.read(partition(table, 2, between(0, 5)), "s")).containsExactly(9);
    assertThat(box.read(scan(table, between(0, 2), between(4, 5)), "s")).containsExactly(9);
  }

  @Test
  void countersAddUpAndHaveNoWriteTime() {
    cql("CREATE TABLE ks.counted (k int, c int, n counter, PRIMARY KEY (k, c))");
    Table table = table("counted");
    Change add = Sandbox.put(table, false, 0, 0, 1, 1, 5L).changes().get(0);
    box.write(new Mutation(table, key(table, 1), List.of(add, add)));
    Selector time = new Selector(table.column("n"), Selector.Aspect.WRITE_TIME);
    assertThat(
            box.read(
                partition(table, 1).withSelectors(List.of(Selector.value(time.column()), time))))
        .containsExactly(row(10L, null));
    box.write(delete(table, 1, 1, between(1, 1)));
    assertThat(box.readAll(table)).isEmpty();
  }

  @Test
  void valueInSeveralCellsHasTheGreatestWriteTimeAndTtl() {
    TestCassandra.assumeVersion5();
    cql(
        "CREATE TABLE ks.cells (k int PRIMARY KEY, v set<int>) WITH default_time_to_live = 100",
        "UPDATE ks.cells USING TIMESTAMP 9 AND TTL 5000 SET v = v + {1} WHERE k IN (1, 2)",
        "UPDATE ks.cells USING TIMESTAMP 5 AND TTL 1000 SET v = v + {2} WHERE k = 1",
        "UPDATE ks.cells USING TIMESTAMP 5 AND TTL 0 SET v = v + {2} WHERE k = 2");
    Table table = table("cells");
    box.write(insert(table, 3, 3, List.of(1)), insert(table, 3, 4, List.of()));
    List<Selector> aspects =
        Stream.of(Selector.Aspect.WRITE_TIME, Selector.Aspect.TTL)
            .map(aspect -> new Selector(table.column("v"), aspect))
            .toList();
    IntFunction<List<Object>> of = k -> box.read(partition(table, k).withSelectors(aspects)).get(0);
    assertThat((Integer) of.apply(1).get(1)).isBetween(4000, 5000);
    assertThat(of.apply(2)).isEqualTo(row(9L, null));
    assertThat(of.apply(3)).isEqualTo(row(3L, null));
    assertThat(of.apply(4)).isEqualTo(row(null, null));
  }

  @Test
  void splitScanGivesEachRowOnceEvenWithOneHugePartition() {
    Table table =
        box.create(
            box.define("wide")
                .column("k", ScalarType.INT)
                .column("c", ScalarType.INT)
                .partitionKey("k")
                .clustering("c"));
    List<List<Object>> rows = new ArrayList<>();
    List<Mutation> partitions = new ArrayList<>();
    for (int k = 0; k < 300; k++) {
      List<Change> changes = new ArrayList<>();
      for (int c = 0; c < (k == 7 ? 12_000 : 40); c++) {
        changes.addAll(insert(table, 1, k, c).changes());
        rows.add(row(k, c));
      }
      partitions.add(new Mutation(table, key(table, k), changes));
    }
    box.write(partitions);
    assertThat(box.readAll(table))
        .hasSameSizeAs(rows)
        .satisfies(read -> assertThat(Set.copyOf(read).equals(Set.copyOf(rows))).isTrue());
    assertThat(
            box.pages(scan(table, Slice.ALL).withPageRows(4000)).stream()
                .mapToLong(Page::rowsExamined)
                .sum())
        .isEqualTo(rows.size());
    ReadRequest last =
        scan(table, Slice.ALL).withReversed(true).withLimits(1, ReadRequest.UNLIMITED);
    assertThat(box.read(last, "c")).hasSize(300).containsOnly(39, 11_999);
  }

  @Test
  void everySystemTableCanBeReadButNotWritten() {
    List<Table> system =
        store.schema().tables().filter(t -> t.kind() == Table.Kind.SYSTEM).toList();
    assertThat(system)
        .extracting(Table::qualifiedName)
        .contains("system.local", "system_views.settings");
    for (Table table : system) {
      ReadRequest some = scan(table, Slice.ALL).withLimits(ReadRequest.UNLIMITED, 100);
      assertThat(box.read(some)).as(table.qualifiedName()).hasSizeLessThanOrEqualTo(100);
    }
    Table settings = store.schema().table("system_views", "settings");
    assertThat(box.read(scan(settings, Slice.ALL).withPageRows(50), "name"))
        .contains("cluster_name")
        .doesNotHaveDuplicates();
    assertFails(SqlState.INVALID_STATEMENT, () -> box.write(insert(settings, 1, "a", "b")))
        .hasMessageContaining("read-only");
  }

  @Test
  void factorAboveTheNodesIsWarnedOfAndHasNoQuorum() {
    String name = box.keyspace() + "_3";
    Replication three = new Replication.PerDatacenter(Map.of("replication_factor", 3));
    assertThat(store.changeSchema(new SchemaChange.CreateKeyspace(name, three, false), TIMEOUT))
        .anyMatch(warning -> warning.contains("replication factor"));
    box.change(
        new SchemaChange.CreateTable(
            Table.builder(name, "t").column("k", ScalarType.INT).partitionKey("k").build(), false));
    Table table = store.schema().table(name, "t");
    assertFails(SqlState.UNAVAILABLE, () -> box.write(insert(table, 1, 1)))
        .hasMessageContainingAll("needs 2 replicas", "replication factor");
    assertFails(SqlState.UNAVAILABLE, () -> box.readAll(table));
    box.change(new SchemaChange.DropKeyspace(name, false));
  }

  @Test
  void replicationThatFitsTheClusterHasAQuorum() {
    assertThat(store.replicationFor(3))
        .isEqualTo(new Replication.PerDatacenter(Map.of(TestCassandra.DATACENTER, 1)));
  }

  @Test
  void adminShowsTheNodeThatOwnsEverything() {
    Admin admin = store.admin().orElseThrow();
    Admin.NodeStatus node = admin.nodes(TIMEOUT).get(0);
    assertThat(node.address()).isEqualTo(TestCassandra.shared().location());
    assertThat(node.up()).isTrue();
    assertThat(node.tokenShare()).isCloseTo(1, within(1e-9));
    assertThat(admin.replicas(box.keyspace(), 42)).containsExactly(node.address());
  }

  @Test
  void closedStoreRefusesWork() {
    Store closed = connect();
    closed.close();
    closed.close();
    assertFails(SqlState.CONNECTION_CLOSED, () -> closed.refreshSchema(TIMEOUT));
  }
}
