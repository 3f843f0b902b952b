package io.ringsql.adapter.execute.transaction;

import static java.util.Objects.requireNonNull;

import io.ringsql.storage.Admin;
import io.ringsql.storage.RequestOptions;
import io.ringsql.storage.SequenceStore;
import io.ringsql.storage.Store;
import io.ringsql.storage.error.Limit;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.read.Filter;
import io.ringsql.storage.read.Pages;
import io.ringsql.storage.read.ReadPrices;
import io.ringsql.storage.read.ReadRequest;
import io.ringsql.storage.read.RowProbe;
import io.ringsql.storage.read.Selector;
import io.ringsql.storage.read.Source;
import io.ringsql.storage.read.TableSize;
import io.ringsql.storage.schema.Index;
import io.ringsql.storage.schema.Schema;
import io.ringsql.storage.schema.SchemaChange;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableColumn;
import io.ringsql.storage.write.Change;
import io.ringsql.storage.write.Commit;
import io.ringsql.storage.write.Mutation;
import io.ringsql.storage.write.MutationCheck;
import io.ringsql.storage.write.RowId;
import io.ringsql.storage.write.WriteClock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The store as one statement of a transaction sees it. Its writes are held, and a read sees those
 * that were held when it was opened. It has no locks, so conditional writes state what they expect.
 */
public final class TransactionStore implements Store {
  private final Store store;
  private final Transaction transaction;
  private final HeldWrites atStart;
  private HeldWrites held;
  private Set<RowId> foundAbsent = Set.of();
  private Set<Table> lockedTables = Set.of();

  TransactionStore(Store store, Transaction transaction, HeldWrites held) {
    this.store = store;
    this.transaction = transaction;
    this.atStart = held;
    this.held = held;
  }

  HeldWrites held() {
    return held;
  }

  public boolean hasWritten(String qualifiedName) {
    return held.hasWritten(qualifiedName);
  }

  /** Has the rows that the statement reads from these tables become conditions of the commit. */
  public void lockReadsOf(Set<Table> tables) {
    lockedTables = tables;
  }

  /**
   * Requires that a row which a plain UPDATE has found still exists at the commit. Its new cells
   * would otherwise bring back a part of a deleted row. On Cassandra that is left to happen, as
   * between two statements, since a condition would keep the commit from being one batch. An UPDATE
   * that could break NOT NULL in this way is not a plain one.
   */
  public void requireFound(RowId row, RequestOptions options) {
    if (store.commitsAcrossPartitions()) {
      require(new Commit.Expectation(row, Map.of()), options);
    }
  }

  /** Notes the rows that the statement's latest read by keys has not found. */
  public void noteAbsent(Set<RowId> rows) {
    foundAbsent = rows;
  }

  /** Returns null unless the rows of this read are to become conditions of the commit. */
  public @Nullable ReadLock lockOf(ReadRequest request, RequestOptions options) {
    return lockedTables.contains(request.table())
        ? new ReadLock(
            request,
            store.maskedColumns(request.table(), options.timeout()),
            seen -> require(seen, options))
        : null;
  }

  @Override
  public Pages read(ReadRequest request, RequestOptions options) {
    if (!held.hasWritten(request.table().qualifiedName())) {
      return store.read(request, options);
    }
    store.schema().checkCurrent(request.table());
    return OverlaidPages.open(store, held.of(request.table()), request, options);
  }

  @Override
  public CompletableFuture<Void> write(List<Mutation> mutations, RequestOptions options) {
    try {
      hold(mutations, false, options);
      return CompletableFuture.completedFuture(null);
    } catch (RingSqlException e) {
      return CompletableFuture.failedFuture(e);
    }
  }

  @Override
  public boolean commit(Commit commit, RequestOptions options) {
    RequestOptions ofQuorum =
        new RequestOptions(
            options.consistency().atLeastQuorum(), options.timeout(), options.warnings());
    Map<Table, List<Commit.Expectation>> byTable =
        commit.expectations().stream()
            .filter(this::needsRead)
            .collect(Collectors.groupingBy(each -> each.row().table()));
    if (!byTable.values().stream().allMatch(expectations -> areMet(expectations, ofQuorum))) {
      return false;
    }
    commit.expectations().forEach(seen -> require(seen, ofQuorum));
    List<Mutation> mutations = commit.mutations();
    if (commit.isStampedByStore()) {
      long timestamp = Math.max(clock().next(), commit.after() + 1);
      mutations = mutations.stream().map(each -> each.withTimestamp(timestamp)).toList();
    }
    hold(mutations, commit.isStampedByStore(), options);
    return true;
  }

  /**
   * A statement expects only values that it has read, and the commit tests those again. So a read
   * is needed only for a key that it has not looked up, or in a partition that it has written
   * since.
   */
  @SuppressWarnings("ReferenceEquality") // Each write makes a new HeldPartition.
  private boolean needsRead(Commit.Expectation expectation) {
    RowId row = expectation.row();
    return (expectation.values() == null && !foundAbsent.contains(row))
        || held.of(row.table()).partitions().get(row.partition())
            != atStart.of(row.table()).partitions().get(row.partition());
  }

  /** Tests expectations of one table against the rows as the transaction sees them. */
  private boolean areMet(List<Commit.Expectation> expectations, RequestOptions options) {
    KeyedRows rows = new KeyedRows(this, expectations.get(0).row().table(), options);
    List<TableColumn> columns =
        expectations.stream()
            .flatMap(
                each -> each.values() == null ? Stream.empty() : each.values().keySet().stream())
            .distinct()
            .toList();
    Map<RowId, @Nullable Object[]> found =
        rows.find(
            expectations.stream().map(Commit.Expectation::row).toList(),
            columns.stream().map(Selector::value).toList());
    for (Commit.Expectation expectation : expectations) {
      RowId row = expectation.row();
      @Nullable Object[] fields = found.get(row);
      Map<TableColumn, @Nullable Object> values = expectation.values();
      boolean statics = HeldPartition.namesStatics(row);
      boolean isMet =
          values == null
              ? fields == null || (statics && !rows.exists(row))
              : (fields != null || statics)
                  && values.keySet().stream()
                      .allMatch(
                          column ->
                              HeldTable.isSame(
                                  column,
                                  values.get(column),
                                  fields == null ? null : fields[columns.indexOf(column)]));
      if (!isMet) {
        return false;
      }
    }
    return true;
  }

  private void require(Commit.Expectation seen, RequestOptions options) {
    Table table = seen.row().table();
    HeldTable before = held.of(table);
    HeldTable after =
        new StoredConditions(new KeyedRows(store, table, options), clock().now().toEpochMilli())
            .add(before, seen);
    if (after.size().bytes() != before.size().bytes() || after.changed() != null) {
      advance(held.with(after, Long.MIN_VALUE), after.size().heap() - before.size().heap());
    }
  }

  private void hold(List<Mutation> mutations, boolean sparesOwnWrites, RequestOptions options) {
    Instant now = clock().now();
    for (Mutation mutation : mutations) {
      store.schema().checkCurrent(mutation.table());
      long bytes = MutationCheck.check(mutation, now);
      if (mutation.changes().isEmpty()) {
        continue;
      }
      HeldTable table = held.of(mutation.table());
      MutationMerge merge =
          new MutationMerge(
              store, mutation, table.partition(mutation.key()), options, now.toEpochMilli());
      HeldPartition written = merge.merged(sparesOwnWrites);
      HeldTable after =
          table
              .with(written)
              .indexed(
                  indexesOf(mutation.table()),
                  mutation,
                  table.partition(mutation.key()),
                  now.toEpochMilli());
      StoredConditions conditions =
          new StoredConditions(new KeyedRows(store, mutation.table(), options), now.toEpochMilli());
      for (Commit.Expectation list : merge.listsRead()) {
        after = conditions.addStored(after, list.row(), requireNonNull(list.values()));
      }
      long timestamp = mutation.changes().stream().mapToLong(Change::timestamp).max().orElseThrow();
      advance(held.with(after, timestamp), HeldSize.heapOfWrite(bytes, mutation.changes().size()));
    }
  }

  private List<Index> indexesOf(Table table) {
    return store.schema().keyspace(table.keyspace()).readableIndexesOf(table);
  }

  private void advance(HeldWrites next, long allocated) {
    Limit.TRANSACTION_BYTES.check(next.size().bytes());
    transaction.grow(next, allocated);
    held = next;
  }

  @Override
  public List<Long> rowEnds(Table table, List<RowProbe> rows, RequestOptions options) {
    HeldTable written = held.of(table);
    List<@Nullable Long> known = new ArrayList<>();
    List<RowProbe> asked = new ArrayList<>();
    for (RowProbe probe : rows) {
      Long end = written.partition(probe.key()).endOf(table, probe);
      known.add(end);
      if (end == null) {
        asked.add(probe);
      }
    }
    Iterator<Long> stored =
        (asked.isEmpty() ? List.<Long>of() : store.rowEnds(table, asked, options)).iterator();
    return known.stream().map(end -> end == null ? stored.next() : end).toList();
  }

  /** The rows of a view do not show the held writes to its base table. */
  @Override
  public boolean keepsViewRows(Table view) {
    String base = view.keyspace() + "." + requireNonNull(view.view()).base();
    return store.keepsViewRows(view) && !held.hasWritten(base);
  }

  @Override
  public boolean aggregates() {
    return store.aggregates() && lockedTables.isEmpty();
  }

  @Override
  public Schema schemaWithTruncations(Duration timeout) {
    return store.schemaWithTruncations(timeout);
  }

  @Override
  public List<String> changeSchema(SchemaChange change, Duration timeout) {
    throw SqlState.ACTIVE_TRANSACTION.error("The schema cannot be changed inside a transaction");
  }

  @Override
  public Schema schema() {
    return store.schema();
  }

  @Override
  public Schema refreshSchema(Duration timeout) {
    return store.refreshSchema(timeout);
  }

  @Override
  public boolean evaluates(Table table, Source source, Filter filter) {
    return store.evaluates(table, source, filter);
  }

  @Override
  public boolean servesRanges(Table table, Index index) {
    return store.servesRanges(table, index);
  }

  @Override
  public boolean showsMarkers() {
    return store.showsMarkers();
  }

  @Override
  public boolean showsCollectionTimes() {
    return store.showsCollectionTimes();
  }

  @Override
  public boolean canIndex(Table table, TableColumn column) {
    return store.canIndex(table, column);
  }

  /** Returns the store itself, whose reads show none of this transaction's writes. */
  public Store committed() {
    return store;
  }

  @Override
  public ReadPrices readPrices() {
    return store.readPrices();
  }

  @Override
  public TableSize estimateSize(Table table, Duration timeout) {
    return store.estimateSize(table, timeout);
  }

  @Override
  public List<TableColumn> maskedColumns(Table table, Duration timeout) {
    return store.maskedColumns(table, timeout);
  }

  /** Sequences are outside any transaction. */
  @Override
  public SequenceStore sequences() {
    return store.sequences();
  }

  @Override
  public WriteClock clock() {
    return store.clock();
  }

  @Override
  public Optional<Admin> admin() {
    return store.admin();
  }

  /** The session owns the real store. */
  @Override
  public void close() {}
}
