package io.ringsql.storage.cassandra.read;

import com.datastax.oss.driver.api.core.cql.AsyncResultSet;
import com.datastax.oss.driver.api.core.cql.BoundStatement;
import com.datastax.oss.driver.api.core.cql.Statement;
import com.datastax.oss.driver.api.core.metadata.Node;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.ringsql.storage.RequestOptions;
import io.ringsql.storage.cassandra.catalog.CassandraCatalog;
import io.ringsql.storage.cassandra.catalog.Masks;
import io.ringsql.storage.cassandra.cql.KeyConstants;
import io.ringsql.storage.cassandra.cql.Restriction;
import io.ringsql.storage.cassandra.request.BlockingWaits;
import io.ringsql.storage.cassandra.request.Requests;
import io.ringsql.storage.cassandra.session.Feature;
import io.ringsql.storage.cassandra.session.Topology;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.key.TokenRange;
import io.ringsql.storage.read.Filter;
import io.ringsql.storage.read.Page;
import io.ringsql.storage.read.Pages;
import io.ringsql.storage.read.ReadRequest;
import io.ringsql.storage.read.Selector;
import io.ringsql.storage.read.Source;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableColumn;
import io.ringsql.storage.write.WriteClock;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Turns a read into its first steps, and sends their queries. For any thread. */
public final class CassandraReader {
  private static final int MAX_PARTITIONS_AT_ONCE = 32;
  private static final int MAX_RANGES_AT_ONCE = 8;
  private static final int HEAP_PER_COLUMN = 256;

  private record Selected(Table table, List<Selector> selectors, List<TableColumn> nullsHigh) {
    /** Leaves out the table's columns, which may be many. */
    @Override
    public int hashCode() {
      int hash = Long.hashCode(table.id());
      for (Selector selector : selectors) {
        hash = 31 * (31 * hash + selector.column().id()) + selector.kind().hashCode();
      }
      return hash;
    }

    CqlSelection toCql() {
      List<TableColumn> ordered =
          nullsHigh.stream()
              .filter(column -> KeyConstants.EMPTY_IS_NULL.contains(column.type()))
              .toList();
      return new CqlSelection(table, selectors, ordered);
    }
  }

  private final Requests requests;
  private final CassandraCatalog catalog;
  private final Masks masks;
  private final Topology topology;
  private final WriteClock clock;
  private final Cache<Selected, CqlSelection> selections =
      Requests.newCache(
          key -> HEAP_PER_COLUMN * (key.selectors.size() + key.table.columns().size()));

  private final Cache<Node, Set<String>> addresses =
      Caffeine.newBuilder().executor(Runnable::run).weakKeys().build();

  /** Falls to the cluster's guardrail on page sizes, once that has refused a page. */
  private volatile int maxPageRows = Integer.MAX_VALUE;

  public CassandraReader(
      Requests requests,
      CassandraCatalog catalog,
      Masks masks,
      Topology topology,
      WriteClock clock) {
    this.masks = masks;
    this.clock = clock;
    this.requests = requests;
    this.catalog = catalog;
    this.topology = topology;
  }

  public Pages read(ReadRequest request, RequestOptions options) {
    for (Selector selector : request.selectors()) {
      if (CollectionTimes.isHidden(selector) && !requests.has(Feature.COLLECTION_TIMES)) {
        return new CollectionTimes(this, request, options);
      }
    }
    return readAsOf(request, options, Statement.NO_NOW_IN_SECONDS);
  }

  /** Says whether a read gives any row, and closes it. */
  public static boolean findsRow(Pages pages) {
    try (pages) {
      for (Page page = pages.next(); page != null; page = pages.next()) {
        if (!page.rows().isEmpty()) {
          return true;
        }
      }
      return false;
    }
  }

  /** Reads what has not expired by a given second, or else by now. */
  Pages readAsOf(ReadRequest request, RequestOptions options, int nowInSeconds) {
    Table table = request.table();
    checkCurrent(request);
    if (!request.filter().equals(Filter.ALL)) {
      throw SqlState.UNSUPPORTED.error("Cassandra is sent no filters");
    }
    CqlSelection selection =
        selections.get(
            new Selected(table, request.selectors(), request.nullsHigh()), Selected::toCql);
    List<ReadStep> steps = new ArrayList<>();
    int maxAtOnce = MAX_RANGES_AT_ONCE;
    if (request.source() instanceof Source.Partitions named) {
      maxAtOnce = MAX_PARTITIONS_AT_ONCE;
      // A caller reads a zero's rows again to order them, by a key that a mask would have changed.
      if (namesInnerZero(table, named) && anyMasked(table, table.primaryKey(), options)) {
        throw needsUnmask(table);
      }
      named.partitions().forEach(partition -> addSteps(request, selection, partition, steps));
      if (named.partitions().size() == 1
          && !steps.isEmpty()
          && steps.get(steps.size() - 1) instanceof PartitionStep only
          && !only.namesOneRow()
          && !anyMasked(table, table.clustering(), options)) {
        steps.set(steps.size() - 1, SplittingStep.replacing(only));
      }
    } else if (request.source() instanceof Source.TokenRanges ranges) {
      addSteps(request, selection, ranges, anyMasked(table, table.primaryKey(), options), steps);
    } else if (request.source() instanceof Source.Indexed indexed) {
      List<TableColumn> compared = new ArrayList<>(table.primaryKey());
      compared.add(table.column(indexed.index().column()));
      if (anyMasked(table, compared, options)) {
        throw needsUnmask(table);
      }
      steps.addAll(IndexLookup.steps(request, selection, indexed, catalog.indexesOf(table)));
    }
    if (request.partitionLimit() == 0) {
      steps.clear();
    }
    return new StepPages(this, request, options, selection, steps, maxAtOnce, nowInSeconds);
  }

  /** Returns the second for a request to state, so that its TTLs tell when cells expire. */
  int nowInSeconds() {
    return requests.has(Feature.NOW_IN_SECONDS)
        ? Math.toIntExact(clock.now().getEpochSecond())
        : Statement.NO_NOW_IN_SECONDS;
  }

  /** Says whether a read as of a later second purges every tombstone that a table has now. */
  boolean purgesBy(Table table, int second) {
    return catalog.purgesBy(table, Duration.between(clock.now(), Instant.ofEpochSecond(second)));
  }

  /** Returns a set of just one node's address. */
  Set<String> addressOf(Node node) {
    return addresses.get(node, known -> Set.of(Topology.address(known)));
  }

  int maxPageRows() {
    return maxPageRows;
  }

  void limitPageRows(int rows) {
    maxPageRows = rows;
  }

  CompletableFuture<AsyncResultSet> send(
      Table table,
      ReadStep.Query query,
      int rows,
      int nowInSeconds,
      @Nullable Node node,
      RequestOptions options) {
    return requests
        .bind(table, query.cql(), options)
        .thenCompose(
            bound -> {
              BoundStatement page =
                  bound.setPageSize(rows).setPagingState(query.pagingState()).setNode(node);
              if (nowInSeconds != Statement.NO_NOW_IN_SECONDS) {
                page = page.setNowInSeconds(nowInSeconds);
              }
              if (query.token().isPresent()) {
                page = page.setRoutingToken(topology.token(query.token().getAsLong()));
              }
              return requests.send(table, page, true, options);
            });
  }

  /** Fails if the known schema no longer has what {@code request} reads. */
  void checkCurrent(ReadRequest request) {
    request.checkCurrentIn(catalog.schema());
  }

  /** Fails if the cluster's newest schema has {@code table} otherwise. */
  void checkUnchanged(Table table, Duration timeout) {
    BlockingWaits.result(catalog.refresh(), timeout).checkCurrent(table);
  }

  private static void addSteps(
      ReadRequest request,
      CqlSelection selection,
      Source.Partition partition,
      List<ReadStep> steps) {
    List<ByteBuffer> key =
        KeyConstants.ofPartition(request.table().partitionKey(), partition.key().values());
    if (key != null && !partition.key().isEmpty()) {
      steps.addAll(PartitionStep.first(request, selection, key, partition.slices()));
    }
  }

  private void addSteps(
      ReadRequest request,
      CqlSelection selection,
      Source.TokenRanges source,
      boolean maskedKey,
      List<ReadStep> steps) {
    Table table = request.table();
    List<Restriction> parts = Restriction.covering(table, source.slices());
    if (parts.isEmpty()) {
      return;
    }
    // Several statements would not give a partition's rows in order. And in a scan Cassandra
    // answers from any index on a clustering column, whose idea of equality may not be ours.
    boolean pushes = parts.size() == 1 && catalog.indexesOf(table).isEmpty();
    ScanState scan =
        new ScanState(
            request,
            selection,
            source.slices(),
            pushes ? parts.get(0) : Restriction.NONE,
            topology);
    boolean splits = request.limit() == ReadRequest.UNLIMITED;
    for (TokenRange tokens : source.ranges()) {
      if (table.kind() == Table.Kind.SYSTEM) {
        steps.add(systemStep(scan, tokens));
      } else if (maskedKey) {
        steps.add(maskedStep(scan, tokens));
      } else if (scan.prefersKeys()) {
        steps.add(new FirstKeysStep(scan, tokens, null));
      } else if (splits || scan.isReversed()) {
        steps.add(new ProbeStep(scan, tokens, splits));
      } else {
        steps.add(new RangeStep(scan, tokens));
      }
    }
  }

  /** A masked key tells neither a row's token nor its place, so only Cassandra may page by it. */
  private static ReadStep maskedStep(ScanState scan, TokenRange tokens) {
    if (scan.isReversed() || !scan.isExact() || !scan.pushed().isNone()) {
      throw needsUnmask(scan.request().table());
    }
    return new RangeStep(scan, tokens);
  }

  /** Says whether a slice starts at a FLOAT or DOUBLE zero that other clustering columns follow. */
  private static boolean namesInnerZero(Table table, Source.Partitions named) {
    int inner = table.clustering().size() - 1;
    return inner > 0
        && named.partitions().stream()
            .flatMap(partition -> partition.slices().stream())
            .flatMap(slice -> slice.start().prefix().stream().limit(inner))
            .anyMatch(KeyConstants::isZero);
  }

  private boolean anyMasked(Table table, List<TableColumn> columns, RequestOptions options) {
    return !Collections.disjoint(masks.of(table, options.timeout()), columns);
  }

  private static RingSqlException needsUnmask(Table table) {
    return SqlState.NOT_PERMITTED.error(
        "This read of %s goes by columns that are masked, and so needs the UNMASK permission",
        table.qualifiedName());
  }

  /** Virtual tables, and some others of the system's, are not placed by Murmur3 tokens. */
  private static ReadStep systemStep(ScanState scan, TokenRange tokens) {
    if (!tokens.equals(TokenRange.ALL)) {
      throw SqlState.UNSUPPORTED.error(
          "System table %s cannot be read by token", scan.request().table().qualifiedName());
    }
    return scan.isReversed() ? new KeysStep(scan, tokens, null) : new RangeStep(scan, tokens);
  }
}
