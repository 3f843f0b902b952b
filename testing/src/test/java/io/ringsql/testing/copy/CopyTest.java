package io.ringsql.testing.copy;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Named.named;
import static org.mockito.AdditionalAnswers.delegatesTo;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.Mockito.doAnswer;
import static org.mockito.Mockito.mock;

import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import io.ringsql.server.command.Main;
import io.ringsql.storage.Store;
import io.ringsql.storage.StoreTarget;
import io.ringsql.storage.cassandra.TestCassandra;
import io.ringsql.storage.contract.Sandbox;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.node.TestRing;
import io.ringsql.storage.read.ReadRequest;
import io.ringsql.storage.read.Selector;
import io.ringsql.storage.read.Source;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.write.Change;
import io.ringsql.storage.write.ElementEdit;
import io.ringsql.storage.write.Mutation;
import io.ringsql.testing.backup.Cells;
import io.ringsql.tools.cells.RowChanges;
import io.ringsql.tools.copy.Copy;
import io.ringsql.tools.copy.Endpoint;
import io.ringsql.tools.output.Console;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Copies between real stores. Most tests start from a table in an embedded one. */
final class CopyTest {
  private static final AtomicInteger KEYSPACES = new AtomicInteger();
  private static final StoreTarget CASSANDRA =
      new StoreTarget("cassandra", TestCassandra.shared().location());
  private static Store cassandra;

  @TempDir Path folder;
  private final String keyspace = "copy_" + KEYSPACES.incrementAndGet();

  private record Outcome(int status, String out, String err) {}

  @BeforeAll
  static void connect() {
    cassandra = CASSANDRA.open(Sandbox.TIMEOUT);
  }

  @AfterAll
  static void disconnect() {
    cassandra.close();
  }

  @Test
  void cellsKeepTheirTimestampsAndExpiriesThroughEveryKindOfStore() {
    createKeyspace(embedded("first"));
    sql(
        embedded("first"),
        """
        CREATE TABLE KS.t (z text, k text, c decimal, l list<int>, m map<text, frozen<set<int>>>, a int,
          PRIMARY KEY (k, c)) WITH CLUSTERING ORDER BY (c DESC) AND default_time_to_live = 5000;
        CREATE INDEX by_a ON KS.t (a);
        INSERT INTO KS.t (k, c) VALUES ('only a key', 1) USING TIMESTAMP 1;
        INSERT INTO KS.t (k, c, z, a) VALUES ('mixed', 1.50, '', 7) USING TIMESTAMP 2 AND TTL 0;
        UPDATE KS.t USING TIMESTAMP 3 AND TTL 3000 SET l = ARRAY[2, 1, 2] WHERE k = 'mixed' AND c = 1.50;
        UPDATE KS.t USING TIMESTAMP 4 SET m = MAP['x', ARRAY[1, 2]] WHERE k = 'mixed' AND c = 1.50;
        INSERT INTO KS.t (k, c, a) VALUES ('mixed', 2, 8) USING TIMESTAMP 5 AND TTL 4000;
        """);
    Set<List<Object>> original = cells(embedded("first"));
    try (TestRing ring = TestRing.start(folder.resolve("ring"), 1)) {
      StoreTarget middle = new StoreTarget("ring", ring.location());
      assertThat(copy(embedded("first"), middle).out())
          .contains("Copied 3 rows in 1 table, with 1 index");
      assertThat(cells(middle)).isEqualTo(original);
      assertThat(copy(middle, CASSANDRA).err()).contains("replication factor 1, not 3");
      // A second run must not double the list.
      copy(middle, CASSANDRA);
      assertThat(refusal(middle, middle)).contains("same store");
    }
    assertThat(copy(CASSANDRA, embedded("last")).out()).contains("Copied 3 rows");

    String query =
        """
        SELECT *, WRITETIME(z) AS wz, WRITETIME(l) AS wl, WRITETIME(m) AS wm, WRITETIME(a) AS wa,
          (TTL(z) + 500) / 1000 AS tz, (TTL(l) + 500) / 1000 AS tl, (TTL(m) + 500) / 1000 AS tm, (TTL(a) + 500) / 1000 AS ta
          FROM KS.t WHERE k = 'mixed';
        SELECT * FROM KS.t WHERE k = 'only a key';
        SELECT c FROM KS.t WHERE a = 7
        """;
    String expected = sql(embedded("first"), query);
    assertThat(expected).contains("z,k,c,l,m,a", ",2,3,4,2,,3,5,", "only a key");
    assertThat(sql(CASSANDRA, query)).isEqualTo(expected);
    assertThat(sql(embedded("last"), query)).isEqualTo(expected);
    // Each marker's timestamp, and its life in thousands of seconds.
    assertThat(
            cells(embedded("last")).stream()
                .map(row -> Sandbox.row(row.get(4), thousandsLeft(row.get(5)))))
        .containsExactlyInAnyOrder(Sandbox.row(0L, 5L), Sandbox.row(2L, null), Sandbox.row(5L, 4L));
  }

  @Test
  void everyFeatureGoesFromCassandraToARingAndBackUnchanged() {
    TestCassandra.assumeVersion5();
    createKeyspace(CASSANDRA, 1);
    cql(
        "CREATE TYPE KS.zone (x int, since date)",
        "CREATE TYPE KS.spot (town text, \"Area\" frozen<zone>, tags frozen<set<text>>, stay duration)",
        """
        CREATE TABLE KS.kit (k text, c int, at frozen<zone>, s text STATIC, sl list<int> STATIC,
          tags set<text>, l list<frozen<spot>>, m map<timeuuid, blob>, u spot, f frozen<map<int, text>>,
          t tuple<varint, inet, time>, d duration, v vector<float, 2>, PRIMARY KEY (k, c, at))
          WITH CLUSTERING ORDER BY (c DESC, at ASC) AND comment = 'It''s all here'
          AND gc_grace_seconds = 3600 AND default_time_to_live = 70000
          AND compaction = {'class': 'TimeWindowCompactionStrategy', 'compaction_window_size': '2'}
        """,
        "CREATE TABLE KS.hits (k int, c text, total counter STATIC, up counter, down counter, PRIMARY KEY (k, c))",
        "CREATE TABLE KS.prices (k decimal, f double, n int, note text, PRIMARY KEY ((k, f)))",
        "CREATE INDEX by_tag ON KS.kit (tags)",
        "CREATE INDEX by_key ON KS.kit (KEYS(m)) USING 'sai'",
        "CREATE INDEX by_s ON KS.kit (s) USING 'sai' WITH OPTIONS = {'case_sensitive': 'false'}",
        "CREATE INDEX by_v ON KS.kit (v) USING 'sai'",
        """
        CREATE MATERIALIZED VIEW KS.by_n AS SELECT * FROM KS.prices
          WHERE n IS NOT NULL AND k IS NOT NULL AND f IS NOT NULL PRIMARY KEY (n, k, f)
        """);
    CassandraKeyspace plain = new CassandraKeyspace(TestCassandra.shared().session(), keyspace);
    plain.fill(12);
    List<String> original = plain.contents();

    try (TestRing ring = TestRing.start(folder.resolve("ring"), 1)) {
      StoreTarget middle = new StoreTarget("ring", ring.location());
      assertThat(copy(CASSANDRA, middle).out())
          .contains("in 3 tables, with 4 indexes, 1 view, 2 types");
      cql("DROP KEYSPACE KS");
      copy(middle, CASSANDRA);
      // A second run must add nothing to lists and counters.
      copy(middle, CASSANDRA);
    }

    assertThat(plain.contents()).hasSizeGreaterThan(100).containsExactlyElementsOf(original);
  }

  @Test
  void aSummaryGoesToCassandraAndBackWithItsOwnRows() {
    createKeyspace(embedded("first"));
    sql(
        embedded("first"),
        """
        CREATE TABLE KS.t (k int PRIMARY KEY, v decimal) WITH scannable = true;
        INSERT INTO KS.t VALUES (1, 1.50), (2, NULL);
        CREATE MATERIALIZED VIEW KS.s AS SELECT v FROM KS.t;
        DELETE FROM KS.t WHERE k = 1
        """);
    copy(embedded("first"), CASSANDRA);
    copy(CASSANDRA, embedded("last"));
    String query =
        "SELECT v FROM KS.s ORDER BY v; SELECT COUNT(*) FROM KS.t; SHOW CREATE MATERIALIZED VIEW KS.s";
    assertThat(sql(embedded("last"), query))
        .contains("1.50")
        .isEqualTo(sql(embedded("first"), query));
  }

  @Test
  void aWidePartitionAndALongListReachCassandra() {
    TestCassandra.assumeVersion5();
    createKeyspace(embedded("source"));
    sql(embedded("source"), "CREATE TABLE KS.t (k int, c int, l list<int>, PRIMARY KEY (k, c))");
    try (Store store = embedded("source").open(Sandbox.TIMEOUT)) {
      Table table = store.schema().table(keyspace, "t");
      List<Mutation> writes = new ArrayList<>();
      for (int c = 0; c < 5000; c++) {
        writes.add(Sandbox.insert(table, 1, 0, c, List.of(c)));
      }
      for (int i = 0; i < 1200; i++) {
        ElementEdit append = ElementEdit.append(List.of(i), store.clock().next());
        Change change = new Change.Elements(List.of(0), table.column("l"), append, 5000 - i, 0, 0);
        writes.add(new Mutation(table, Sandbox.key(table, 1), List.of(change)));
      }
      store.write(writes, Sandbox.QUORUM).join();
    }

    assertThat(copy(embedded("source"), CASSANDRA).out()).contains("Copied 5,001 rows");

    String query = "SELECT l FROM KS.t WHERE k = 1; SELECT COUNT(l) FROM KS.t WHERE k = 0";
    assertThat(sql(CASSANDRA, query)).isEqualTo(sql(embedded("source"), query));
  }

  @Test
  void aCounterWriteOfUnknownOutcomeEndsACopyToCassandraWhichCanBeRunAgain() {
    createKeyspace(embedded("source"));
    sql(
        embedded("source"),
        """
        CREATE TABLE KS.t (k int PRIMARY KEY, n counter);
        CREATE TABLE KS.other (k int PRIMARY KEY);
        UPDATE KS.t SET n = n + 5 WHERE k = 1
        """);
    AtomicInteger writes = new AtomicInteger();

    assertThatThrownBy(
            () ->
                copyThrough(
                    CASSANDRA,
                    (store, batch) ->
                        store
                            .write(batch, Sandbox.QUORUM)
                            .thenRun(
                                () -> {
                                  writes.incrementAndGet();
                                  throw SqlState.OUTCOME_UNKNOWN.error("No answer");
                                })))
        .hasMessageContainingAll("can be run again", "may still apply a write to the counters");

    assertThat(writes).hasValue(1);
    assertThat(
            succeed("copy", url(embedded("source")), url(CASSANDRA), keyspace, "--tables", "T")
                .out())
        .contains("Copied 1 row in 1 table");
    assertThat(sql(CASSANDRA, "SELECT n FROM KS.t WHERE k = 1").lines()).containsExactly("n", "5");
  }

  @Test
  void listsAllThatOnlyCassandraHoldsAndMakesNoFolder() {
    createKeyspace(CASSANDRA, 1);
    cql(
        "CREATE TABLE KS.odd (k int PRIMARY KEY, c 'org.apache.cassandra.db.marshal.LexicalUUIDType')",
        "CREATE TABLE KS.gaps (k int PRIMARY KEY, l list<int>)",
        "INSERT INTO KS.gaps (k, l) VALUES (1, [blobAsInt(0x)])",
        "CREATE TABLE KS.empty (k int, c int, PRIMARY KEY (k, c))",
        "INSERT INTO KS.empty (k, c) VALUES (1, blobAsInt(0x))",
        "CREATE TABLE KS.shared (k int, d int, s int STATIC, PRIMARY KEY (k, d))",
        "INSERT INTO KS.shared (k, d, s) VALUES (1, blobAsInt(0x), 2)",
        "CREATE TABLE KS.blank (k int PRIMARY KEY, n int)",
        "INSERT INTO KS.blank (k, n) VALUES (1, blobAsInt(0x))",
        "CREATE TABLE KS.zeros (k int, c double, PRIMARY KEY (k, c))",
        "INSERT INTO KS.zeros (k, c) VALUES (1, 0.0)",
        "INSERT INTO KS.zeros (k, c) VALUES (1, -0.0)");

    assertThat(refusal(CASSANDRA, embedded("target")))
        .contains(
            "Nothing was copied",
            "'c' has the type",
            "Column 'l' has a value of no bytes",
            "Column 'n' has a value of no bytes",
            "the sign of a zero",
            "Column 'd' of",
            "Key column 'c' has a value of no bytes");
    assertThat(folder.resolve("target")).doesNotExist();
    assertThat(refusal(CASSANDRA, CASSANDRA)).contains("same store");
  }

  @Test
  void listsAllThatCassandraCannotHoldAndCreatesNothing() {
    createKeyspace(embedded("source"));
    sql(
        embedded("source"),
        """
        CREATE TABLE KS."two words" (k int PRIMARY KEY);
        CREATE TABLE KS.t (k int PRIMARY KEY, a text, b blob);
        CREATE INDEX by_a ON KS.t (a);
        CREATE INDEX by_b ON KS.t (b);
        INSERT INTO KS.t (k, a) VALUES (1, REPEAT('x', 8193));
        INSERT INTO KS.t (k, a) VALUES (2, 'x') USING TTL 630720000;
        """);
    createKeyspace(CASSANDRA);

    assertThat(refusal(embedded("source"), CASSANDRA))
        .contains(
            "Table two words",
            "Index by_b",
            "index by_a, as in row (1)",
            "2038",
            "as in row (2)",
            "ALTER KEYSPACE");
    assertThat(cassandra.refreshSchema(Sandbox.TIMEOUT).keyspace(keyspace).tables()).isEmpty();
  }

  @Test
  void leavesATargetsOwnDataAlone() {
    fill(embedded("source"), 3);
    sql(
        embedded("source"),
        "CREATE TABLE KS.u (k int PRIMARY KEY, a int); CREATE TABLE KS.v (k int PRIMARY KEY)");
    createKeyspace(embedded("target"));
    sql(
        embedded("target"),
        """
        CREATE TABLE KS.t (k int PRIMARY KEY, l list<int>);
        INSERT INTO KS.t VALUES (1, ARRAY[9]) USING TIMESTAMP 1;
        CREATE TABLE KS.u (k int PRIMARY KEY, a text);
        CREATE TABLE KS.v (k int PRIMARY KEY);
        INSERT INTO KS.v VALUES (5)
        """);
    Set<List<Object>> before = cells(embedded("target"));

    assertThat(refusal(embedded("source"), embedded("target")))
        .contains(
            "Table t: The target has data",
            "row (1)",
            "a text where the source has a int",
            "Table v: The target has data");
    assertThat(cells(embedded("target"))).isEqualTo(before);
  }

  @Test
  void refusesAMissingSourceAReadOnlyTargetAndItself() {
    assertThat(refusal(embedded("missing"), embedded("target"))).contains("does not exist");
    fill(embedded("source"), 1);
    assertThat(refusal(embedded("source"), embedded("source/../source"))).contains("same store");
    assertThat(refusal(embedded("source"), embedded("target?readOnly=true"))).contains("readOnly");
    assertThat(folder.resolve("missing")).doesNotExist();
    assertThat(folder.resolve("target")).doesNotExist();
  }

  @Test
  void outlastsATimeoutAndGoesOnAfterAFailureWithoutDoublingLists() throws Exception {
    fill(embedded("source"), 40);
    AtomicInteger writes = new AtomicInteger();

    assertThatThrownBy(
            () ->
                copyThrough(
                    CASSANDRA,
                    (store, batch) ->
                        store
                            .write(batch, Sandbox.QUORUM)
                            .thenRun(
                                () -> {
                                  if (writes.incrementAndGet() > 2) {
                                    throw SqlState.DISK_FULL.error("No room");
                                  }
                                })))
        .hasMessageContainingAll("can be run again", "No room");
    writes.set(0);
    Copy.Outcome outcome =
        copyThrough(
            CASSANDRA,
            (store, batch) ->
                store
                    .write(batch, Sandbox.QUORUM)
                    .thenRun(
                        () -> {
                          if (writes.incrementAndGet() <= 4) {
                            throw SqlState.OUTCOME_UNKNOWN.error("No answer");
                          }
                        }));

    assertThat(outcome.rows()).isEqualTo(40);
    String query = "SELECT /*+ FULL_SCAN */ k, l, WRITETIME(l) AS written FROM KS.t ORDER BY k";
    assertThat(sql(CASSANDRA, query)).isEqualTo(sql(embedded("source"), query));
  }

  @Test
  void aRowFromCassandraEndsWhenItDoesThere() {
    createKeyspace(CASSANDRA, 1);
    cql(
        "CREATE TABLE KS.t (k int, c int, v int, s set<int>, PRIMARY KEY (k, c)) WITH default_time_to_live = 7000");
    int now = (int) Instant.now().getEpochSecond();
    for (String write :
        List.of(
            "INSERT INTO KS.t (k, c) VALUES (0, 0) USING TTL 0",
            "INSERT INTO KS.t (k, c) VALUES (0, 1) USING TTL 1234",
            "INSERT INTO KS.t (k, c) VALUES (0, 2)",
            "INSERT INTO KS.t (k, c, v, s) VALUES (0, 3, 1, {1, 2}) USING TTL 2000",
            "INSERT INTO KS.t (k, c) VALUES (0, 4) USING TTL 0",
            "UPDATE KS.t USING TTL 2000 SET v = 1 WHERE k = 0 AND c = 4",
            "INSERT INTO KS.t (k, c) VALUES (0, 5) USING TTL 90001",
            "UPDATE KS.t USING TTL 2000 SET v = 1 WHERE k = 0 AND c = 5",
            "INSERT INTO KS.t (k, c, s) VALUES (0, 6, {1}) USING TTL 0",
            "UPDATE KS.t USING TTL 0 SET s = s + {2} WHERE k = 0 AND c = 6")) {
      TestCassandra.shared()
          .session()
          .execute(SimpleStatement.newInstance(write.replace("KS", keyspace)).setNowInSeconds(now));
    }

    copy(CASSANDRA, embedded("target"));
    // A second run finds nothing in the target that the source has not.
    copy(CASSANDRA, embedded("target"));

    Map<Object, Long> markerTtls = new TreeMap<>();
    for (List<Object> row : cells(embedded("target"))) {
      markerTtls.put(row.get(3), row.get(2) == null ? 0 : (Long) row.get(2) / 1000 - now);
    }
    assertThat(markerTtls.values()).containsExactly(0L, 1234L, 7000L, 2000L, 0L, 90001L, 0L);
    assertThat(sql(CASSANDRA, "SELECT COUNT(v) FROM KS.t WHERE k = 0")).contains("3");
  }

  @Test
  void nothingLivesLongerOnCassandra() {
    fill(embedded("source"), 0);
    sql(
        embedded("source"),
        "INSERT INTO KS.t VALUES (1, ARRAY[1]) USING TTL 3000; INSERT INTO KS.t VALUES (2, NULL) USING TTL 4000");

    copy(embedded("source"), CASSANDRA);
    copy(CASSANDRA, embedded("back"));

    assertThat(cells(embedded("back")).stream().map(row -> row.get(2)))
        .containsExactlyInAnyOrderElementsOf(
            cells(embedded("source")).stream()
                .<Object>map(row -> (Long) row.get(2) / 1000 * 1000)
                .toList());
  }

  /**
   * Each spoils the one put of a row in a way that leaves the number of rows alone, or drops it.
   */
  static Stream<Named<UnaryOperator<Change.Put>>> damages() {
    return Stream.of(
        named("value", put -> RowChanges.withCells(put, put.columns(), List.of(List.of(9)))),
        named("cell", put -> RowChanges.withCells(put, List.of(), List.of())),
        named("timestamp", put -> restamped(put, true, 1, put.expiresAt())),
        named("expiry", put -> restamped(put, true, put.timestamp(), 0)),
        named("marker", put -> restamped(put, false, put.timestamp(), put.expiresAt())),
        named("row", put -> restamped(put, true, put.timestamp(), 1)));
  }

  private static Change.Put restamped(Change.Put put, boolean marks, long timestamp, long expiry) {
    return new Change.Put(
        put.clustering(), put.columns(), put.values(), marks, timestamp, 0, expiry);
  }

  @ParameterizedTest
  @MethodSource("damages")
  void aTargetThatDiffersFailsTheCopyAndStaysMarked(UnaryOperator<Change.Put> damage) {
    fill(embedded("source"), 0);
    sql(embedded("source"), "INSERT INTO KS.t VALUES (1, ARRAY[1]) USING TTL 300");

    assertThatThrownBy(
            () ->
                copyThrough(
                    embedded("target"),
                    (store, batch) -> {
                      Mutation row = batch.get(0);
                      List<Change> damaged =
                          List.of(damage.apply((Change.Put) row.changes().get(0)));
                      return store.write(
                          List.of(new Mutation(row.table(), row.key(), damaged)), Sandbox.QUORUM);
                    }))
        .hasMessageContaining("differs between the source and the target, as in row (1)");

    String mark = "DROP KEYSPACE unfinished_copy_" + keyspace;
    assertThat(refusal(embedded("target"), embedded("next"))).contains(mark);
    assertThat(run("backup", url(embedded("target")), folder + "/backup").err()).contains(mark);
    sql(embedded("target"), "TRUNCATE KS.t");
    copy(embedded("source"), embedded("target"));
    assertThat(sql(embedded("target"), "SHOW KEYSPACES")).doesNotContain("unfinished");
  }

  @Test
  void failsIfTheTargetGainsRowsMeanwhile() {
    fill(embedded("source"), 1);

    assertThatThrownBy(
            () ->
                copyThrough(
                    embedded("target"),
                    (store, batch) ->
                        store.write(
                            List.of(batch.get(0), Sandbox.insert(batch.get(0).table(), 1, 99)),
                            Sandbox.QUORUM)))
        .hasMessageContaining("differs between the source and the target");
  }

  @Test
  void cassandraTakesAndShowsAMomentOfExpiry() {
    Sandbox sandbox = new Sandbox(cassandra, 1);
    Table events = sandbox.createEvents();
    long soon = Instant.now().plusSeconds(1000).toEpochMilli();
    sandbox.write(Sandbox.insert(events, 1, "k", 1, "older", 1));
    sandbox.write(
        new Mutation(
            events,
            Sandbox.key(events, "k"),
            List.of(
                new Change.Put(
                    List.of(1), List.of(events.column("a")), List.of("expired"), true, 2, 0, 1),
                new Change.Put(
                    List.of(1), List.of(events.column("b")), List.of(2), false, 2, 0, soon))));

    List<Object> row =
        sandbox
            .read(
                ReadRequest.of(events, Source.everything())
                    .withSelectors(
                        List.of(
                            Selector.value(events.column("a")),
                            new Selector(events.column("b"), Selector.Aspect.EXPIRY))))
            .get(0);

    assertThat(row.get(0)).isNull();
    assertThat((Long) row.get(1)).isBetween(soon, soon + Sandbox.TIMEOUT.toMillis());
  }

  private Copy.Outcome copyThrough(
      StoreTarget target, BiFunction<Store, List<Mutation>, CompletableFuture<Void>> writes)
      throws Exception {
    Store real = target.open(Sandbox.TIMEOUT);
    Store faulty = mock(Store.class, delegatesTo(real));
    doAnswer(call -> writes.apply(real, call.getArgument(0))).when(faulty).write(any(), any());
    try (Endpoint from = new Endpoint(embedded("source"), Sandbox.QUORUM);
        Endpoint to = new Endpoint(target, Sandbox.QUORUM, () -> faulty)) {
      return new Copy(from, to, line -> {}).run(keyspace, Set.of());
    }
  }

  private void fill(StoreTarget store, int rows) {
    createKeyspace(store);
    sql(
        store,
        "CREATE TABLE KS.t (k int PRIMARY KEY, l list<int>);"
            + IntStream.range(0, rows)
                .mapToObj(k -> "INSERT INTO KS.t VALUES (" + k + ", ARRAY[1, 2]);")
                .collect(joining()));
  }

  private void createKeyspace(StoreTarget store) {
    createKeyspace(store, 3);
  }

  private void createKeyspace(StoreTarget store, int factor) {
    sql(
        store,
        "CREATE KEYSPACE KS WITH replication = {'class': 'SimpleStrategy', 'replication_factor': "
            + factor
            + "}");
  }

  private Set<List<Object>> cells(StoreTarget target) {
    try (Store store = target.open(Sandbox.TIMEOUT)) {
      return Cells.of(store, keyspace, "t");
    }
  }

  private static Long thousandsLeft(Object expiry) {
    return expiry == null ? null : Math.round(((Long) expiry - Instant.now().toEpochMilli()) / 1e6);
  }

  private void cql(String... statements) {
    for (String statement : statements) {
      TestCassandra.shared().session().execute(statement.replace("KS", keyspace));
    }
  }

  private String sql(StoreTarget store, String script) {
    return succeed(
            "sql", url(store), "--format", "csv", "-e", script.replaceAll("\\bKS\\b", keyspace))
        .out();
  }

  private Outcome copy(StoreTarget from, StoreTarget to) {
    return succeed("copy", url(from), url(to), keyspace);
  }

  private String refusal(StoreTarget from, StoreTarget to) {
    Outcome outcome = run("copy", url(from), url(to), keyspace);
    assertThat(outcome.status()).as(outcome.toString()).isNotZero();
    return outcome.err();
  }

  private StoreTarget embedded(String name) {
    return new StoreTarget("embedded", folder + "/" + name);
  }

  private static String url(StoreTarget store) {
    return "jdbc:ringsql:"
        + store.scheme()
        + (store.scheme().equals("embedded") ? ":" : "://")
        + store.location();
  }

  private static Outcome succeed(String... args) {
    Outcome outcome = run(args);
    assertThat(outcome.status()).as(outcome.toString()).isZero();
    return outcome;
  }

  private static Outcome run(String... args) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    int status = Main.run(new Console(new PrintWriter(out), new PrintWriter(err)), args);
    return new Outcome(status, out.toString(), err.toString());
  }
}
