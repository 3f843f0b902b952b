package io.ringsql.storage.cassandra.catalog;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.metadata.schema.KeyspaceMetadata;
import com.datastax.oss.driver.api.core.metadata.schema.RelationMetadata;
import io.ringsql.storage.cassandra.cql.CatalogTable;
import io.ringsql.storage.cassandra.cql.TableNames;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.schema.Index;
import io.ringsql.storage.schema.Keyspace;
import io.ringsql.storage.schema.Schema;
import io.ringsql.storage.schema.Table;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;

/**
 * The schema that the Java driver keeps current from the cluster's events. Each change also starts
 * a read of the {@link Supplement}. A keyspace that has a catalog table shows the change only once
 * that read has ended, so that no table is seen without its rules. For any thread.
 */
public final class CassandraCatalog {
  /**
   * The schema as it is shown.
   *
   * @param shown what each keyspace of the schema was made from
   * @param lackingRules the ids of the tables that have rules, but are shown without them
   */
  private record Snapshot(
      Map<CqlIdentifier, KeyspaceMetadata> source,
      Map<CqlIdentifier, CatalogEntries> shown,
      Schema schema,
      Set<Long> lackingRules) {}

  private final CqlSession session;
  private volatile Snapshot snapshot =
      new Snapshot(Map.of(), Map.of(), new Schema(0, Map.of()), Set.of());

  // Guarded by this.
  private Supplement supplement = Supplement.NONE;
  private Truncations truncations = Truncations.NONE;
  private Object lastSupplemented = new Object();
  private long readsStarted;
  private long readInUse;

  public CassandraCatalog(CqlSession session) {
    this.session = session;
  }

  /** Returns the newest schema that is known, without waiting for any I/O. */
  @SuppressWarnings("ReferenceEquality") // The driver makes a new map at each refresh.
  public Schema schema() {
    Snapshot known = snapshot;
    return known.source() == session.getMetadata().getKeyspaces() ? known.schema() : convert();
  }

  /** Reads the schema from the cluster. It fails as the driver does. */
  public CompletableFuture<Schema> refresh() {
    return session.refreshSchemaAsync().thenCompose(metadata -> complete()).toCompletableFuture();
  }

  /** Returns the schema that the driver has, once what that leaves out has been read. */
  public synchronized CompletableFuture<Schema> complete() {
    Map<CqlIdentifier, KeyspaceMetadata> source = session.getMetadata().getKeyspaces();
    long number = ++readsStarted;
    lastSupplemented = source;
    return new SupplementReader(session, source, supplement)
        .read()
        .thenCombine(
            hasCatalogTables()
                ? withTruncations(SupplementReader.TIMEOUT).exceptionally(failure -> schema())
                : CompletableFuture.completedFuture(snapshot.schema()),
            (found, unused) -> adopt(number, found));
  }

  /**
   * Returns the schema, once it shows each TRUNCATE that has ended. It fails as the driver does.
   */
  public CompletableFuture<Schema> withTruncations(Duration timeout) {
    return Truncations.read(session, timeout).thenApply(this::adopt);
  }

  /** Returns a table's comment as Cassandra has it, with any note of {@link DeclaredOrder}. */
  public String comment(Table table) {
    return metadata(table).map(Keyspaces::comment).orElse("");
  }

  /** Returns Cassandra's id of a table, unless it has been dropped. */
  public Optional<UUID> id(Table table) {
    return metadata(table).flatMap(RelationMetadata::getId);
  }

  /** Says whether a keyspace has its {@link CatalogTable}, which the schema leaves out. */
  public boolean hasCatalogTable(String keyspace) {
    return metadata(keyspace).filter(Keyspaces::hasCatalog).isPresent();
  }

  /** Says whether any keyspace has a {@link CatalogTable}. */
  boolean hasCatalogTables() {
    return session.getMetadata().getKeyspaces().values().stream().anyMatch(Keyspaces::hasCatalog);
  }

  /**
   * Says whether a keyspace's catalog table has an entry for a table's rules, even an empty one.
   */
  public boolean hasRulesEntry(Table table) {
    return entries(table.keyspace()).flatMap(all -> id(table).filter(all::hasRulesOf)).isPresent();
  }

  public boolean hasEntry(String keyspace, CatalogTable.Key key) {
    return entries(keyspace).filter(all -> all.entries().containsKey(key)).isPresent();
  }

  /** Returns the names of a keyspace's tables that hold rows of no summary any more. */
  public synchronized List<String> unusedGenerations(String keyspace) {
    CatalogEntries read = supplement.catalogs().get(CqlIdentifier.fromInternal(keyspace));
    return read == null ? List.of() : read.unusedGenerations();
  }

  public boolean hasEntries(String keyspace) {
    return entries(keyspace).filter(all -> !all.entries().isEmpty()).isPresent();
  }

  /** Fails unless a quorum gave the entries that the schema shows for a keyspace. */
  public void checkEntriesAreNewest(String keyspace) {
    RingSqlException failure = entries(keyspace).map(CatalogEntries::failure).orElse(null);
    if (failure != null) {
      throw failure
          .state()
          .error(
              failure,
              "Cannot read the definitions in %s.%s. %s",
              keyspace,
              CatalogTable.NAME,
              failure.getMessage());
    }
  }

  /** Fails if a table has rules that this client cannot read, and so could not keep. */
  public CompletableFuture<Void> checkRulesAreKnown(Table table) {
    return snapshot.lackingRules().contains(table.id())
        ? refresh().thenAccept(newest -> checkRulesAreKnown(table, newest))
        : CompletableFuture.completedFuture(null);
  }

  private void checkRulesAreKnown(Table table, Schema newest) {
    newest.checkCurrent(table);
    if (snapshot.lackingRules().contains(table.id())) {
      checkEntriesAreNewest(table.keyspace());
      throw SqlState.WRONG_STATE.error(
          "The comment of %s says that it has constraints or defaults, but %s has no entry for it that"
              + " this release can read. To use the table without them, take the note that starts with"
              + " '[ringsql rules' out of its comment in CQL",
          table.qualifiedName(), CatalogTable.NAME);
    }
  }

  private Optional<CatalogEntries> entries(String keyspace) {
    return Optional.ofNullable(snapshot.shown().get(CqlIdentifier.fromInternal(keyspace)));
  }

  /** Says whether all of a table's present tombstones are past their grace after some time. */
  public boolean purgesBy(Table table, Duration time) {
    return metadata(table).filter(found -> Keyspaces.purgesBy(found, time)).isPresent();
  }

  public List<Index> indexesOf(Table table) {
    Keyspace keyspace = schema().keyspaces().get(table.keyspace());
    return keyspace == null ? List.of() : keyspace.indexesOf(table.name());
  }

  private Optional<KeyspaceMetadata> metadata(String keyspace) {
    return session.getMetadata().getKeyspace(CqlIdentifier.fromInternal(keyspace));
  }

  private Optional<RelationMetadata> metadata(Table table) {
    CqlIdentifier name = CqlIdentifier.fromInternal(TableNames.of(table));
    return metadata(table.keyspace())
        .flatMap(
            keyspace -> table.view() == null ? keyspace.getTable(name) : keyspace.getView(name));
  }

  private synchronized Schema adopt(Truncations found) {
    Truncations before = truncations;
    truncations = before.with(found);
    return truncations.equals(before) ? schema() : convert();
  }

  private boolean wasTruncatedAfter(Table table, Instant moment) {
    return id(table).filter(id -> truncations.happenedAfter(id, moment)).isPresent();
  }

  /** Reads can end out of order, and the one that started last has seen the most. */
  private synchronized Schema adopt(long number, Supplement found) {
    if (number < readInUse) {
      return schema();
    }

    readInUse = number;
    supplement = found;
    return convert();
  }

  @SuppressWarnings("ReferenceEquality")
  private synchronized Schema convert() {
    Map<CqlIdentifier, KeyspaceMetadata> source = session.getMetadata().getKeyspaces();
    Schema before = snapshot.schema();
    Map<String, Keyspace> keyspaces = new HashMap<>();
    Map<CqlIdentifier, CatalogEntries> shown = new HashMap<>();
    Set<Long> lackingRules = new HashSet<>();
    for (KeyspaceMetadata keyspace : source.values()) {
      CqlIdentifier name = keyspace.getName();
      CatalogEntries entries = CatalogEntries.none(keyspace);
      if (Keyspaces.hasCatalog(keyspace)) {
        entries =
            supplement.catalogs().getOrDefault(name, snapshot.shown().getOrDefault(name, entries));
      }
      shown.put(name, entries);
      keyspaces.put(name.asInternal(), Keyspaces.of(entries, supplement, lackingRules));
    }
    Map<String, Keyspace> now =
        new Schema(0, keyspaces).afterTruncations(this::wasTruncatedAfter).keyspaces();
    Schema after = now.equals(before.keyspaces()) ? before : new Schema(before.version() + 1, now);
    snapshot = new Snapshot(source, shown, after, lackingRules);
    if (source != lastSupplemented) {
      var unused = complete();
    }
    return after;
  }
}
