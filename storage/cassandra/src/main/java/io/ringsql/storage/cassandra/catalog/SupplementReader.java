package io.ringsql.storage.cassandra.catalog;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.ConsistencyLevel;
import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.AsyncResultSet;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.metadata.schema.KeyspaceMetadata;
import com.datastax.oss.driver.api.core.metadata.schema.TableMetadata;
import io.ringsql.storage.cassandra.cql.CatalogTable;
import io.ringsql.storage.cassandra.session.DriverFailures;
import io.ringsql.storage.write.WriteClock;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Reads a {@link Supplement}. What cannot be read stays as it was, so that a keyspace which is
 * closed to this role, or whose replicas are down, stops no work on the others.
 *
 * @param keyspaces the driver's description, which says what there is to read
 */
record SupplementReader(
    CqlSession session, Map<CqlIdentifier, KeyspaceMetadata> keyspaces, Supplement before) {
  static final Duration TIMEOUT = Duration.ofSeconds(5);
  private static final CqlIdentifier SCHEMA = CqlIdentifier.fromInternal("system_schema");
  private static final List<String> NEWER_OPTIONS =
      List.of("allow_auto_snapshot", "incremental_backups", "memtable");
  private static final String DROPPED_COLUMNS =
      "SELECT table_name, column_name, dropped_time FROM system_schema.dropped_columns WHERE keyspace_name = ?";

  CompletableFuture<Supplement> read() {
    CompletableFuture<Map<UUID, Map<String, Object>>> options =
        optionRows("tables")
            .thenCombine(optionRows("views"), SupplementReader::options)
            .exceptionally(failure -> before.options());
    Map<CqlIdentifier, CatalogEntries> catalogs = new ConcurrentHashMap<>();
    CompletableFuture<?>[] reads =
        keyspaces.values().stream()
            .filter(Keyspaces::hasCatalog)
            .map(
                keyspace ->
                    entries(keyspace).thenAccept(found -> catalogs.put(keyspace.getName(), found)))
            .toArray(CompletableFuture<?>[]::new);
    return CompletableFuture.allOf(reads)
        .thenCombine(options, (done, found) -> new Supplement(found, catalogs));
  }

  private CompletableFuture<Iterable<Row>> optionRows(String list) {
    List<String> columns =
        Optional.ofNullable(keyspaces.get(SCHEMA)).flatMap(schema -> schema.getTable(list)).stream()
            .flatMap(
                table -> NEWER_OPTIONS.stream().filter(name -> table.getColumn(name).isPresent()))
            .toList();
    return columns.isEmpty()
        ? CompletableFuture.completedFuture(List.of())
        : rows(
            SimpleStatement.newInstance(
                "SELECT id, " + String.join(", ", columns) + " FROM system_schema." + list));
  }

  private static Map<UUID, Map<String, Object>> options(Iterable<Row> tables, Iterable<Row> views) {
    Map<UUID, Map<String, Object>> options = new HashMap<>();
    for (Iterable<Row> rows : List.of(tables, views)) {
      for (Row row : rows) {
        for (int i = 1; i < row.size(); i++) {
          if (!row.isNull(i)) {
            options
                .computeIfAbsent(requireNonNull(row.getUuid(0)), id -> new HashMap<>())
                .put(
                    row.getColumnDefinitions().get(i).getName().asInternal(),
                    String.valueOf(row.getObject(i)));
          }
        }
      }
    }
    return options;
  }

  private CompletableFuture<CatalogEntries> entries(KeyspaceMetadata keyspace) {
    CatalogEntries old =
        before.catalogs().getOrDefault(keyspace.getName(), CatalogEntries.none(keyspace));
    return entries(keyspace, ConsistencyLevel.QUORUM)
        .exceptionallyCompose(
            failure ->
                entries(keyspace, ConsistencyLevel.ONE)
                    .exceptionally(again -> old)
                    .thenApply(
                        found ->
                            new CatalogEntries(
                                keyspace,
                                found.entries(),
                                found.dropTimes(),
                                DriverFailures.of(failure))));
  }

  private CompletableFuture<CatalogEntries> entries(
      KeyspaceMetadata keyspace, ConsistencyLevel level) {
    String name = keyspace.getName().asInternal();
    return rows(new CatalogTable(name).select().setConsistencyLevel(level))
        .thenCombine(
            rows(SimpleStatement.newInstance(DROPPED_COLUMNS, name)),
            (rows, drops) ->
                new CatalogEntries(keyspace, byKey(rows), dropTimes(keyspace, drops), null));
  }

  private static Map<CatalogTable.Key, CatalogEntries.Entry> byKey(Iterable<Row> rows) {
    Map<CatalogTable.Key, CatalogEntries.Entry> entries = new HashMap<>();
    for (Row row : rows) {
      String value = row.getString("value");
      if (value != null) {
        entries.put(
            new CatalogTable.Key(
                requireNonNull(row.getUuid("owner")),
                requireNonNull(row.getString("kind")),
                requireNonNull(row.getString("name"))),
            new CatalogEntries.Entry(value, row.getLong("written")));
      }
    }
    return entries;
  }

  /** Returns a write timestamp for each dropped column, by its table's id and its name. */
  private static Map<List<Object>, Long> dropTimes(KeyspaceMetadata keyspace, Iterable<Row> drops) {
    Map<List<Object>, Long> times = new HashMap<>();
    for (Row drop : drops) {
      String column = requireNonNull(drop.getString(1));
      long time = WriteClock.micros(requireNonNull(drop.getInstant(2)));
      keyspace
          .getTable(CqlIdentifier.fromInternal(requireNonNull(drop.getString(0))))
          .flatMap(TableMetadata::getId)
          .ifPresent(id -> times.put(List.of(id, column), time));
    }
    return times;
  }

  /** The session asks for no paging. */
  private CompletableFuture<Iterable<Row>> rows(SimpleStatement select) {
    return session
        .executeAsync(select.setTimeout(TIMEOUT).setIdempotent(true))
        .thenApply(AsyncResultSet::currentPage)
        .toCompletableFuture();
  }
}
