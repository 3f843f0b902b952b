package io.ringsql.benchmarks.client;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.config.DriverConfigLoader;
import com.datastax.oss.driver.api.core.config.OptionsMap;
import com.datastax.oss.driver.api.core.config.TypedDriverOption;
import com.datastax.oss.driver.api.core.cql.AsyncResultSet;
import com.datastax.oss.driver.api.core.cql.BatchableStatement;
import com.datastax.oss.driver.api.core.cql.BoundStatement;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import com.datastax.oss.driver.api.core.cql.ResultSet;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.metadata.token.TokenRange;
import com.google.common.collect.Iterators;
import io.ringsql.benchmarks.data.Airport;
import io.ringsql.benchmarks.data.Flights;
import io.ringsql.benchmarks.data.KeySpace;
import io.ringsql.benchmarks.data.Question;
import io.ringsql.benchmarks.data.Tables;
import io.ringsql.benchmarks.data.Totals;
import io.ringsql.benchmarks.measure.Candidate;
import io.ringsql.benchmarks.measure.SystemUnderTest;
import io.ringsql.benchmarks.measure.Worker;
import io.ringsql.benchmarks.process.Cassandra;
import io.ringsql.benchmarks.process.Servers;
import io.ringsql.storage.cassandra.session.DriverSettings;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Hand-written code on the Cassandra Java driver. All threads share one token-aware session. */
public final class DriverClient implements AutoCloseable {
  public static final String NAME = "Cassandra driver";

  private static final int PAGE_ROWS = 10_000;

  /** Each page of a range costs Cassandra a search. RingSQL asks for as many. */
  private static final int SCAN_PAGE_ROWS = 20_000;

  private static final Duration TIMEOUT = Duration.ofMinutes(1);
  private static final int RANGES_AT_ONCE = 8;
  private static final int SETUP_BATCH_ROWS = 40;
  private static final int SETUP_BATCHES_IN_FLIGHT = 4;

  /** Without compression, a read of data that Cassandra has flushed need not decompress it. */
  private static final String TABLE_OPTIONS =
      " WITH compression = {'enabled': false} AND speculative_retry = 'NONE'";

  private final CqlSession session;
  private final SystemUnderTest system;
  private final int nodes;
  private final ExecutorService scanners = Executors.newFixedThreadPool(RANGES_AT_ONCE);

  public DriverClient(Servers cluster) {
    session = connect(cluster.url());
    system = SystemUnderTest.watched(NAME, cluster.handles());
    nodes = cluster.processes().size();
  }

  /** The URL is the one at which RingSQL would reach the cluster. */
  static CqlSession connect(String url) {
    URI node = URI.create(url.substring(url.indexOf("//")));
    OptionsMap options = DriverSettings.forTimeout(TIMEOUT);
    // RingSQL states these with each request.
    options.put(TypedDriverOption.REQUEST_CONSISTENCY, "LOCAL_QUORUM");
    options.put(TypedDriverOption.REQUEST_PAGE_SIZE, PAGE_ROWS);
    options.put(TypedDriverOption.REQUEST_TIMEOUT, TIMEOUT);
    // A cluster that has just started on few cores can be slow to answer.
    options.put(TypedDriverOption.CONNECTION_INIT_QUERY_TIMEOUT, TIMEOUT);
    options.put(TypedDriverOption.CONTROL_CONNECTION_TIMEOUT, TIMEOUT);
    return CqlSession.builder()
        .addContactPoint(new InetSocketAddress(node.getHost(), node.getPort()))
        .withLocalDatacenter(Cassandra.DATACENTER)
        .withConfigLoader(DriverConfigLoader.fromMap(options))
        .build();
  }

  public void createTable(String definition) throws InterruptedException {
    define(definition + TABLE_OPTIONS);
  }

  /** Creates the tables, and fills all but the flights. */
  public void setUp(int copies, KeySpace keys) throws IOException, InterruptedException {
    define(Tables.createKeyspace(copies));
    for (String table : Tables.createAll()) {
      createTable(table);
    }
    PreparedStatement airport = session.prepare(Tables.INSERT_AIRPORT);
    insert(Airport.all().stream().map(row -> airport.bind(row.values().toArray())));
    PreparedStatement value = session.prepare(Tables.insertValue(Tables.READS));
    insert(IntStream.range(0, keys.count()).mapToObj(key -> value.bind(key, KeySpace.value(key))));
  }

  public Candidate reads(KeySpace keys) {
    PreparedStatement select = session.prepare(Tables.selectValue(Tables.READS) + "?");
    return candidate(
        "reads",
        () -> {
          int key = keys.any();
          KeySpace.check(key, valueOf(session.execute(select.bind(key))));
        });
  }

  public Candidate literalReads(KeySpace keys) {
    String select = Tables.selectValue(Tables.READS);
    return candidate(
        "literal reads",
        () -> {
          int key = keys.any();
          KeySpace.check(key, valueOf(session.execute(select + key)));
        });
  }

  public Candidate writes(KeySpace keys) {
    PreparedStatement insert = session.prepare(Tables.insertValue(Tables.WRITES));
    PreparedStatement select = session.prepare(Tables.selectValue(Tables.WRITES) + "?");
    return system.candidate(
        "writes",
        (thread, threads) ->
            new PointWriter(keys, thread, threads) {
              @Override
              void write(int key, String value) {
                session.execute(insert.bind(key, value));
              }

              @Override
              @Nullable String read(int key) {
                return valueOf(session.execute(select.bind(key)));
              }
            });
  }

  public Candidate groupsHub(Flights flights) {
    BoundStatement select = prepareTotals(Tables.FLIGHTS, "origin = ?").bind(flights.hub());
    Question question = flights.groupHub();
    return candidate("queries", () -> question.check(total(select).asAnswer()));
  }

  public Candidate groupsAll(Flights flights) {
    List<BoundStatement> ranges = tokenRanges(Tables.FLIGHTS);
    Question question = flights.groupAll(Tables.FLIGHTS);
    return candidate("queries", () -> question.check(totalAll(ranges).asAnswer()));
  }

  /** Checks that a table holds these flights. */
  public void check(Flights flights, String table) {
    flights.groupAll(table).check(totalAll(tokenRanges(table)).asAnswer());
  }

  private void define(String definition) throws InterruptedException {
    session.execute(definition);
    Instant deadline = Instant.now().plus(TIMEOUT);
    while (!allNodesAgree()) {
      if (Instant.now().isAfter(deadline)) {
        throw new IllegalStateException("Cassandra's nodes did not agree on: " + definition);
      }
      Thread.sleep(100);
    }
  }

  /** The driver's own check asks one node, which may not have heard of the change yet. */
  private boolean allNodesAgree() {
    SimpleStatement select = SimpleStatement.newInstance("SELECT schema_version FROM system.local");
    List<UUID> versions =
        session.getMetadata().getNodes().values().stream()
            .filter(node -> node.getOpenConnections() > 0)
            .flatMap(node -> session.execute(select.setNode(node)).all().stream())
            .map(row -> Objects.requireNonNull(row.getUuid(0)))
            .toList();
    return versions.size() == nodes && Set.copyOf(versions).size() == 1;
  }

  private void insert(Stream<BatchableStatement<?>> rows) {
    Pipeline batches = new Pipeline(session, SETUP_BATCHES_IN_FLIGHT);
    Iterators.partition(rows.iterator(), SETUP_BATCH_ROWS).forEachRemaining(batches::send);
    batches.drain();
  }

  private Candidate candidate(String work, Worker shared) {
    return system.candidate(work, (thread, threads) -> shared);
  }

  private PreparedStatement prepareTotals(String table, String condition) {
    return session.prepare("SELECT destination, delay FROM " + table + " WHERE " + condition);
  }

  /** A read for each of the ring's ranges, routed to one of its replicas. */
  private List<BoundStatement> tokenRanges(String table) {
    PreparedStatement between = prepareTotals(table, "token(origin) > ? AND token(origin) <= ?");
    PreparedStatement after = prepareTotals(table, "token(origin) > ?");
    List<BoundStatement> reads = new ArrayList<>();
    for (TokenRange owned : session.getMetadata().getTokenMap().orElseThrow().getTokenRanges()) {
      for (TokenRange range : owned.unwrap()) {
        boolean last = range.getEnd().compareTo(range.getStart()) <= 0;
        BoundStatement read = last ? after.bind() : between.bind().setToken(1, range.getEnd());
        reads.add(
            read.setToken(0, range.getStart())
                .setRoutingToken(range.getEnd())
                .setPageSize(SCAN_PAGE_ROWS));
      }
    }
    return reads;
  }

  private Totals totalAll(List<BoundStatement> ranges) {
    List<CompletableFuture<Totals>> parts =
        ranges.stream()
            .map(range -> CompletableFuture.supplyAsync(() -> total(range), scanners))
            .toList();
    Totals all = new Totals();
    parts.forEach(part -> all.addAll(part.join()));
    return all;
  }

  /** Adds up each page while the next is on its way. */
  private Totals total(BoundStatement select) {
    Totals totals = new Totals();
    CompletionStage<AsyncResultSet> next = session.executeAsync(select);
    while (next != null) {
      AsyncResultSet page = next.toCompletableFuture().join();
      next = page.hasMorePages() ? page.fetchNextPage() : null;
      for (Row row : page.currentPage()) {
        totals.add(Objects.requireNonNull(row.getString(0)), 1, row.getInt(1));
      }
    }
    return totals;
  }

  private static @Nullable String valueOf(ResultSet rows) {
    Row row = rows.one();
    return row == null ? null : row.getString(0);
  }

  @Override
  public void close() {
    scanners.shutdownNow();
    session.close();
  }
}
