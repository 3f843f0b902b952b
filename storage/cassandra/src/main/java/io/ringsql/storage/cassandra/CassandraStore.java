package io.ringsql.storage.cassandra;

import com.datastax.oss.driver.api.core.CqlSession;
import io.ringsql.storage.Admin;
import io.ringsql.storage.RequestOptions;
import io.ringsql.storage.SequenceStore;
import io.ringsql.storage.Store;
import io.ringsql.storage.cassandra.catalog.CassandraCatalog;
import io.ringsql.storage.cassandra.catalog.CatalogWatch;
import io.ringsql.storage.cassandra.catalog.Masks;
import io.ringsql.storage.cassandra.commit.TransactionCommit;
import io.ringsql.storage.cassandra.ddl.SchemaChanger;
import io.ringsql.storage.cassandra.read.CassandraReader;
import io.ringsql.storage.cassandra.read.CassandraSizes;
import io.ringsql.storage.cassandra.read.IndexLookup;
import io.ringsql.storage.cassandra.read.RowEnds;
import io.ringsql.storage.cassandra.request.BlockingWaits;
import io.ringsql.storage.cassandra.request.Requests;
import io.ringsql.storage.cassandra.session.Feature;
import io.ringsql.storage.cassandra.session.Sessions;
import io.ringsql.storage.cassandra.session.Topology;
import io.ringsql.storage.cassandra.write.BatchWrite;
import io.ringsql.storage.cassandra.write.CatalogSequences;
import io.ringsql.storage.cassandra.write.LightweightTransaction;
import io.ringsql.storage.cassandra.write.MutationRun;
import io.ringsql.storage.cassandra.write.NodeClock;
import io.ringsql.storage.cassandra.write.StaticCounters;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.read.Filter;
import io.ringsql.storage.read.Pages;
import io.ringsql.storage.read.ReadPrices;
import io.ringsql.storage.read.ReadRequest;
import io.ringsql.storage.read.RowProbe;
import io.ringsql.storage.read.Source;
import io.ringsql.storage.read.TableSize;
import io.ringsql.storage.schema.Index;
import io.ringsql.storage.schema.Keyspace;
import io.ringsql.storage.schema.Replication;
import io.ringsql.storage.schema.Schema;
import io.ringsql.storage.schema.SchemaChange;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableColumn;
import io.ringsql.storage.write.Commit;
import io.ringsql.storage.write.Mutation;
import io.ringsql.storage.write.WriteClock;
import io.ringsql.storage.write.WriteRounds;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** A store on one session of the Java driver, which it owns. */
final class CassandraStore implements Store {
  private final CqlSession session;
  private final WriteClock clock;
  private final CassandraCatalog catalog;
  private final Topology topology;
  private final Masks masks;
  private final Requests requests;
  private final CassandraReader reader;
  private final SchemaChanger schemaChanger;
  private final CatalogWatch watch;

  CassandraStore(CqlSession session, String role, Duration timeout) {
    this.session = session;
    this.catalog = new CassandraCatalog(session);
    // A keyspace that does not answer must not keep a client from the others.
    BlockingWaits.await(catalog.complete(), timeout);
    this.topology = new Topology(session);
    this.masks = new Masks(session, role);
    this.requests = new Requests(session, catalog);
    this.clock = NodeClock.follow(requests, timeout);
    this.reader = new CassandraReader(requests, catalog, masks, topology, clock);
    this.schemaChanger = new SchemaChanger(session, catalog, topology, reader);
    this.watch = new CatalogWatch(catalog);
  }

  @Override
  public Schema schema() {
    return catalog.schema();
  }

  @Override
  public Schema refreshSchema(Duration timeout) {
    requests.checkOpen();
    return BlockingWaits.result(catalog.refresh(), timeout);
  }

  @Override
  public Schema schemaWithTruncations(Duration timeout) {
    requests.checkOpen();
    return BlockingWaits.result(catalog.withTruncations(timeout), timeout);
  }

  @Override
  public List<String> changeSchema(SchemaChange change, Duration timeout) {
    requests.checkOpen();
    return schemaChanger.apply(change, timeout);
  }

  /**
   * Takes no filter. Cassandra would not say how many rows it examined, could time out before it
   * had filled a page, and would answer from any index, whose idea of equality may not be ours.
   */
  @Override
  public boolean evaluates(Table table, Source source, Filter filter) {
    return filter.equals(Filter.ALL);
  }

  @Override
  public boolean servesRanges(Table table, Index index) {
    return IndexLookup.servesRanges(table, index);
  }

  @Override
  public boolean keepsViewRows(Table view) {
    return true;
  }

  @Override
  public boolean showsMarkers() {
    return false;
  }

  @Override
  public List<Long> rowEnds(Table table, List<RowProbe> rows, RequestOptions options) {
    requests.checkOpen();
    return new RowEnds(reader, table, options).find(rows);
  }

  @Override
  public boolean showsCollectionTimes() {
    return requests.has(Feature.COLLECTION_TIMES);
  }

  @Override
  public boolean canIndex(Table table, TableColumn column) {
    return schemaChanger.canIndex(table, column);
  }

  @Override
  public List<String> unsupportedIn(Keyspace keyspace) {
    return schemaChanger.unsupportedIn(keyspace);
  }

  @Override
  public List<TableColumn> maskedColumns(Table table, Duration timeout) {
    requests.checkOpen();
    return masks.of(table, timeout);
  }

  /**
   * Cassandra counts a quorum by the factor, so each data centre gets no more than it has nodes.
   */
  @Override
  public Replication replicationFor(int factor) {
    Map<String, Integer> factors = new HashMap<>();
    topology.datacenters().forEach((name, nodes) -> factors.put(name, Math.min(factor, nodes)));
    return new Replication.PerDatacenter(factors);
  }

  /** CQL's SUM wraps, and its GROUP BY takes only a prefix of the primary key. */
  @Override
  public boolean aggregates() {
    return false;
  }

  @Override
  public WriteClock clock() {
    return clock;
  }

  @Override
  public ReadPrices readPrices() {
    return new ReadPrices(1_000, 50, 40_000, 1_000);
  }

  @Override
  public TableSize estimateSize(Table table, Duration timeout) {
    requests.checkOpen();
    return new CassandraSizes(session, reader).estimate(table, timeout);
  }

  @Override
  public Pages read(ReadRequest request, RequestOptions options) {
    requests.checkOpen();
    return reader.read(request, options);
  }

  @Override
  public CompletableFuture<Void> write(List<Mutation> mutations, RequestOptions options) {
    try {
      requests.checkOpen();
      checkRulesAreKnown(mutations, options);
      Instant now = clock.now();
      return StaticCounters.inTurn(
          mutations,
          () ->
              WriteRounds.write(
                  mutations,
                  schema(),
                  now,
                  round -> MutationRun.start(requests, schema(), round, options, now)));
    } catch (RingSqlException refused) {
      return CompletableFuture.failedFuture(refused);
    }
  }

  @Override
  public boolean commit(Commit commit, RequestOptions options) {
    requests.checkOpen();
    checkRulesAreKnown(commit.mutations(), options);
    if (commit.ofTransaction()) {
      return new TransactionCommit(requests, masks, clock, schema(), options).run(commit);
    } else if (!commit.expectations().isEmpty()) {
      return LightweightTransaction.run(requests, masks, clock, commit, options);
    }
    BatchWrite.run(requests, schema(), commit.mutations(), options, clock);
    return true;
  }

  private void checkRulesAreKnown(List<Mutation> mutations, RequestOptions options) {
    mutations.forEach(
        each -> BlockingWaits.result(catalog.checkRulesAreKnown(each.table()), options.timeout()));
  }

  @Override
  public boolean commitsAcrossPartitions() {
    return false;
  }

  @Override
  public SequenceStore sequences() {
    return new CatalogSequences(session, requests, catalog);
  }

  @Override
  public Optional<Admin> admin() {
    return Optional.of(topology);
  }

  @Override
  public void close() {
    requests.refuseMore();
    watch.close();
    Sessions.close(session);
  }
}
