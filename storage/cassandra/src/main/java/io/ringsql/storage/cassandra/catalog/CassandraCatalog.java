package io.ringsql.storage.cassandra.catalog;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.metadata.schema.KeyspaceMetadata;
import com.datastax.oss.driver.api.core.metadata.schema.TableMetadata;
import io.ringsql.storage.schema.Keyspace;
import io.ringsql.storage.schema.Schema;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableColumn;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** The schema that the Java driver keeps current from the cluster's events. For any thread. */
public final class CassandraCatalog {
  private record Snapshot(Map<CqlIdentifier, KeyspaceMetadata> source, Schema schema) {}

  private final CqlSession session;
  private volatile Snapshot snapshot = new Snapshot(Map.of(), new Schema(0, Map.of()));

  public CassandraCatalog(CqlSession session) {
    this.session = session;
  }

  /** Returns the newest schema that the driver has, without any I/O. */
  @SuppressWarnings("ReferenceEquality") // The driver makes a new map at each refresh.
  public Schema schema() {
    Snapshot known = snapshot;
    return known.source() == session.getMetadata().getKeyspaces() ? known.schema() : convert();
  }

  /** Reads the schema from the cluster. It fails as the driver does. */
  public CompletableFuture<Schema> refresh() {
    return session.refreshSchemaAsync().thenApply(metadata -> schema()).toCompletableFuture();
  }

  public String comment(Table table) {
    return metadata(table).map(Keyspaces::comment).orElse("");
  }

  /** Says whether all of a table's present tombstones are past their grace after some time. */
  public boolean purgesBy(Table table, Duration time) {
    return metadata(table).filter(found -> Keyspaces.purgesBy(found, time)).isPresent();
  }

  public boolean hasIndex(Table table) {
    return metadata(table).filter(found -> !found.getIndexes().isEmpty()).isPresent();
  }

  /** Says whether a column has an index, even one that the schema leaves out. */
  public boolean hasIndex(Table table, TableColumn column) {
    return metadata(table).stream()
        .flatMap(found -> found.getIndexes().values().stream())
        .anyMatch(index -> Indexes.targets(index, column));
  }

  public List<String> unlistedIndexes(Table table) {
    Set<String> listed = schema().keyspace(table.keyspace()).indexes().keySet();
    return metadata(table).stream()
        .flatMap(found -> found.getIndexes().keySet().stream())
        .map(CqlIdentifier::asInternal)
        .filter(name -> !listed.contains(name))
        .sorted()
        .toList();
  }

  private Optional<TableMetadata> metadata(Table table) {
    return session
        .getMetadata()
        .getKeyspace(CqlIdentifier.fromInternal(table.keyspace()))
        .flatMap(keyspace -> keyspace.getTable(CqlIdentifier.fromInternal(table.name())));
  }

  private synchronized Schema convert() {
    Map<CqlIdentifier, KeyspaceMetadata> source = session.getMetadata().getKeyspaces();
    Schema before = snapshot.schema();
    Map<String, Keyspace> keyspaces = new HashMap<>();
    source.forEach((name, keyspace) -> keyspaces.put(name.asInternal(), Keyspaces.of(keyspace)));
    Schema after =
        keyspaces.equals(before.keyspaces()) ? before : new Schema(before.version() + 1, keyspaces);
    snapshot = new Snapshot(source, after);
    return after;
  }
}
