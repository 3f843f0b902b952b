package io.ringsql.storage.cassandra.ddl;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.DriverException;
import io.ringsql.storage.cassandra.catalog.CassandraCatalog;
import io.ringsql.storage.cassandra.cql.CatalogTable;
import io.ringsql.storage.cassandra.request.BlockingWaits;
import io.ringsql.storage.cassandra.session.DriverFailures;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.schema.Schema;
import io.ringsql.storage.schema.SchemaChange;
import io.ringsql.storage.schema.SummaryChange;
import io.ringsql.storage.schema.ViewChange;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Makes one schema change, in CQL and in the catalog table. No step can be made together with
 * another, so they go in an order that is safe to stop in. Entries come before the table or column
 * that they describe, and go after it. An entry that describes nothing has no effect.
 */
final class DdlRun {
  private final CqlSession session;
  private final CassandraCatalog catalog;
  private final SchemaChange change;
  private final Duration timeout;
  private final DdlRequests requests;

  /** The change as it applies to one schema. */
  private record Plan(List<String> statements, EntryChanges entries) {}

  DdlRun(CqlSession session, CassandraCatalog catalog, SchemaChange change, Duration timeout) {
    this.session = session;
    this.catalog = catalog;
    this.change = change;
    this.timeout = timeout;
    this.requests = new DdlRequests(session, catalog, timeout);
  }

  /** Returns the warnings, once the catalog shows the change. */
  List<String> applyTo(Schema newest) {
    Plan plan = plan(newest);
    try {
      if (change instanceof SchemaChange.Truncate truncate) {
        // Once in case this client stops midway, and again for a refresh that begins meanwhile.
        noteTruncation(truncate, newest);
        plan.statements().forEach(requests::define);
        noteTruncation(truncate, BlockingWaits.result(catalog.complete(), timeout));
      } else if (plan.entries().isEmpty()) {
        plan.statements().forEach(requests::define);
      } else if (drops()) {
        plan.statements().forEach(requests::define);
        removeEntries(plan.entries());
      } else {
        defineWithEntries(plan.entries().table());
      }
    } catch (DriverException e) {
      if (!DriverFailures.isRefusal(e) || !wasMadeByAnother()) {
        throw DriverFailures.ofDefinition(e);
      }
    }
    BlockingWaits.result(catalog.complete(), timeout);
    return requests.warnings();
  }

  private Plan plan(Schema before) {
    Schema after = change.applyTo(before);
    EntryChanges entries = new EntryChanges(catalog, change, before, after);
    return after.version() == before.version()
        ? new Plan(List.of(), entries)
        : new Plan(
            new SchemaStatements(session, catalog, before, after, entries.newTableId()).of(change),
            entries);
  }

  /** Such a change cannot be taken back, since another client may have dropped their tables. */
  private boolean mayEndGenerations() {
    return change instanceof SummaryChange
        && !(change instanceof SummaryChange.Create || change instanceof SummaryChange.Begin);
  }

  /** Gives a table a new id if there is a summary above it, so that the summary's use ends. */
  private void noteTruncation(SchemaChange.Truncate truncate, Schema schema) {
    boolean isUnderSummary =
        schema
            .summaries()
            .flatMap(summary -> schema.sourcesUnder(summary.definition()).stream())
            .anyMatch(source -> source.is(truncate.keyspace(), truncate.table()));
    UUID id =
        schema.findTable(truncate.keyspace(), truncate.table()).flatMap(catalog::id).orElse(null);
    if (isUnderSummary && id != null) {
      CatalogTable table = new CatalogTable(truncate.keyspace());
      createIfAbsent(table);
      requests.write(table, CatalogTable.Key.truncationOf(id), UUID.randomUUID().toString());
      requests.define(table.announceChange());
    }
  }

  private boolean drops() {
    return change instanceof SchemaChange.DropTable
        || change instanceof SchemaChange.DropColumns
        || change instanceof ViewChange.Drop;
  }

  /** The entries of a dropped column stay, since they are older than the drop. */
  private void removeEntries(EntryChanges entries) {
    Map<CatalogTable.Key, @Nullable String> removals = new HashMap<>(entries.writes());
    removals.values().removeIf(Objects::nonNull);
    try {
      if (!removals.isEmpty()) {
        requests.remove(entries.table(), removals.keySet());
      }
    } catch (DriverException e) {
      requests.warn(
          "Its entries stay in " + CatalogTable.NAME + ". " + DriverFailures.of(e).getMessage());
    }
  }

  private void defineWithEntries(CatalogTable table) {
    createIfAbsent(table);
    try (CatalogLock lock = CatalogLock.acquire(requests, table)) {
      // Another client may have had the lock since the schema was read.
      Schema newest = BlockingWaits.result(catalog.refresh(), timeout);
      catalog.checkEntriesAreNewest(table.keyspace());
      Plan plan = plan(newest);
      EntryChanges entries = plan.entries();
      entries
          .tablesWithRules()
          .forEach(each -> BlockingWaits.result(catalog.checkRulesAreKnown(each), timeout));
      if (entries.isEmpty()) {
        plan.statements().forEach(requests::define);
        return;
      } else if (!lock.write(entries.writes())) {
        throw SqlState.TIMEOUT.error(
            "The lock on the definitions of %s expired, so the change was not made",
            table.keyspace());
      }
      try {
        // Clients read the entries again after any definition.
        (plan.statements().isEmpty() ? List.of(table.announceChange()) : plan.statements())
            .forEach(requests::define);
      } catch (DriverException e) {
        if (!DriverFailures.mayHaveApplied(e) && !mayEndGenerations()) {
          lock.write(entries.undoing());
        }
        throw e;
      }
      // Had the lock expired before the columns were there, its next holder could drop their rules.
      if (change instanceof SchemaChange.AddColumns && !lock.write(Map.of())) {
        throw SqlState.OUTCOME_UNKNOWN.error(
            "The columns were added, but the lock on the definitions of %s expired meanwhile. Check their constraints and defaults",
            table.keyspace());
      }
    }
  }

  private void createIfAbsent(CatalogTable table) {
    if (catalog.schema().findTable(table.keyspace(), CatalogTable.NAME).isPresent()) {
      throw SqlState.DUPLICATE_TABLE.error(
          "Constraints, defaults, sequences, views, summaries and the comments of columns go in a table called %s, but %s has another table of that name",
          CatalogTable.NAME, table.keyspace());
    } else if (!catalog.hasCatalogTable(table.keyspace())) {
      requests.define(table.create());
      // If another client was first, that statement changed nothing, and so waited for nothing.
      if (!catalog.hasCatalogTable(table.keyspace())) {
        requests.awaitAgreement();
      }
    }
  }

  /** Says whether the change has nothing left to do. If it is now wrong, that error is thrown. */
  private boolean wasMadeByAnother() {
    requests.awaitAgreement();
    Schema newest = catalog.schema();
    return change.applyTo(newest).version() == newest.version();
  }
}
