package io.ringsql.storage.cassandra.ddl;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.DriverException;
import io.ringsql.storage.RequestOptions;
import io.ringsql.storage.StoreConsistency;
import io.ringsql.storage.cassandra.catalog.CassandraCatalog;
import io.ringsql.storage.cassandra.cql.CatalogTable;
import io.ringsql.storage.cassandra.cql.DdlStatements;
import io.ringsql.storage.cassandra.read.CassandraReader;
import io.ringsql.storage.cassandra.request.BlockingWaits;
import io.ringsql.storage.cassandra.session.DriverFailures;
import io.ringsql.storage.cassandra.session.Feature;
import io.ringsql.storage.cassandra.session.Topology;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.read.ReadRequest;
import io.ringsql.storage.read.Source;
import io.ringsql.storage.schema.ColumnRules;
import io.ringsql.storage.schema.Index;
import io.ringsql.storage.schema.Keyspace;
import io.ringsql.storage.schema.Replication;
import io.ringsql.storage.schema.Schema;
import io.ringsql.storage.schema.SchemaChange;
import io.ringsql.storage.schema.SummaryChange;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableChange;
import io.ringsql.storage.schema.TableColumn;
import io.ringsql.storage.schema.ViewChange;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Applies DDL. A change is first tried on the newest schema, which gives it the errors that it has
 * on every store, and settles {@code IF [NOT] EXISTS}.
 */
public final class SchemaChanger {
  /** Time for other clients to hear of a change, and to read the catalog table again. */
  private static final Duration NOTICE = Duration.ofMillis(500);

  private final CqlSession session;
  private final CassandraCatalog catalog;
  private final Topology topology;
  private final CassandraReader reader;

  public SchemaChanger(
      CqlSession session, CassandraCatalog catalog, Topology topology, CassandraReader reader) {
    this.session = session;
    this.catalog = catalog;
    this.topology = topology;
    this.reader = reader;
  }

  /** Returns the warnings, once what the change made can be used. */
  public List<String> apply(SchemaChange change, Duration timeout) {
    List<String> warnings = new ArrayList<>(send(change, timeout));
    if (change instanceof SchemaChange.CreateIndex create) {
      Schema schema = catalog.schema();
      Table table = schema.table(create.keyspace(), create.table());
      for (Index index : schema.keyspace(create.keyspace()).indexesOf(create.table())) {
        if (index.column().equals(create.column()) && index.servesReads(table)) {
          warnings.addAll(new IndexBuild(session, table, index, timeout).await(topology));
        }
      }
    } else if (change instanceof ViewChange.Create create) {
      Table view =
          catalog.schema().table(create.definition().keyspace(), create.definition().name());
      if (view.view() != null) {
        warnings.addAll(new ViewBuild(session, view, timeout).await());
      }
    } else if (change instanceof SummaryChange ofSummary) {
      warnings.addAll(dropUnusedGenerations(ofSummary.keyspace(), timeout));
    } else if (startsPhase(change)) {
      BlockingWaits.pause(NOTICE);
    }
    return warnings;
  }

  /** That includes what a killed client has left. Clients first get time to stop reading them. */
  private List<String> dropUnusedGenerations(String keyspace, Duration timeout) {
    List<String> unused = catalog.unusedGenerations(keyspace);
    if (unused.isEmpty()) {
      return List.of();
    }
    BlockingWaits.pause(NOTICE);
    DdlRequests requests = new DdlRequests(session, catalog, timeout);
    for (String table : unused) {
      try {
        synchronized (this) {
          requests.define(DdlStatements.dropTableIfExists(keyspace, table));
        }
      } catch (DriverException e) {
        requests.warn(
            "The old rows stay in table "
                + table
                + " until the next refresh. "
                + DriverFailures.of(e).getMessage());
      }
    }
    return requests.warnings();
  }

  /** After such a change, the caller goes through the rows that others wrote without the rules. */
  private static boolean startsPhase(SchemaChange change) {
    Predicate<ColumnRules> unfinished = rules -> rules.phase() != ColumnRules.Phase.READY;
    return (change instanceof TableChange.SetRules set && unfinished.test(set.after()))
        || (change instanceof SchemaChange.AddColumns add
            && add.columns().stream().map(SchemaChange.NewColumn::rules).anyMatch(unfinished));
  }

  /** Changes go one at a time, since Cassandra does not order them. */
  private synchronized List<String> send(SchemaChange change, Duration timeout) {
    Schema before = BlockingWaits.result(catalog.refresh(), timeout);
    if (change.applyTo(before).version() == before.version()) {
      return List.of();
    }
    if (change instanceof SchemaChange.AlterKeyspace alter) {
      checkKeepsRows(before.keyspace(alter.name()), alter.replication(), timeout);
    }
    return new DdlRun(session, catalog, change, timeout).applyTo(before);
  }

  private void checkKeepsRows(Keyspace keyspace, Replication after, Duration timeout) {
    if (new ReplicaMoves(topology.datacenters()).keepsRows(keyspace.replication(), after)) {
      return;
    }
    Optional<String> withRows =
        catalog.hasEntries(keyspace.name())
            ? Optional.of(CatalogTable.NAME)
            : keyspace.tables().values().stream()
                .filter(table -> hasRows(table, timeout))
                .map(Table::name)
                .findFirst();
    if (withRows.isPresent()) {
      throw SqlState.UNSUPPORTED.error(
          "Cassandra copies no rows when the replication changes, so reads of %s.%s could miss some."
              + " Alter the keyspace in CQL, with 'nodetool repair --full' on every node before"
              + " replicas go and after replicas come",
          keyspace.name(), withRows.get());
    }
  }

  private boolean hasRows(Table table, Duration timeout) {
    ReadRequest first =
        ReadRequest.of(table, Source.everything())
            .withSelectors(List.of())
            .withLimits(ReadRequest.UNLIMITED, 1);
    RequestOptions options = new RequestOptions(StoreConsistency.QUORUM, timeout);
    return CassandraReader.findsRow(reader.read(first, options));
  }

  /** Returns a reason for each table, type and missing index that needs a later release. */
  public List<String> unsupportedIn(Keyspace keyspace) {
    List<String> reasons = new ArrayList<>();
    for (Table table : keyspace.tablesAndSummaries().toList()) {
      if (table.columns().stream().anyMatch(column -> SchemaStatements.hasVector(column.type()))
          && !Feature.VECTORS.isIn(session)) {
        reasons.add("Table " + table.name() + ": " + Feature.VECTORS.missing().getMessage());
      }
    }
    keyspace
        .types()
        .forEach(
            (name, type) -> {
              if (SchemaStatements.hasVector(type) && !Feature.VECTORS.isIn(session)) {
                reasons.add("Type " + name + ": " + Feature.VECTORS.missing().getMessage());
              }
            });
    Keyspace existing = catalog.schema().keyspaces().get(keyspace.name());
    Feature indexes = Feature.STORAGE_ATTACHED_INDEXES;
    for (Index index : keyspace.indexes().values()) {
      if ((existing == null || !existing.indexes().containsKey(index.name()))
          && !index.options().containsKey(Index.CLASS)
          && !indexes.isIn(session)) {
        reasons.add("Index " + index.name() + ": " + indexes.missing().getMessage());
      }
    }
    return reasons;
  }

  /** Says whether a column can get a storage-attached index, which no other would stand in for. */
  public boolean canIndex(Table table, TableColumn column) {
    return Feature.STORAGE_ATTACHED_INDEXES.isIn(session)
        && table.kind() == Table.Kind.TABLE
        && SchemaStatements.canAttachIndex(column, Index.Target.defaultFor(column.type()))
        && catalog.indexesOf(table).stream()
            .allMatch(index -> !index.column().equals(column.name()) || index.servesReads(table));
  }
}
