package io.ringsql.storage.cassandra.ddl;

import io.ringsql.storage.cassandra.catalog.CassandraCatalog;
import io.ringsql.storage.cassandra.catalog.RulesNote;
import io.ringsql.storage.cassandra.catalog.TableRules;
import io.ringsql.storage.cassandra.cql.CatalogTable;
import io.ringsql.storage.schema.Keyspace;
import io.ringsql.storage.schema.SavedView;
import io.ringsql.storage.schema.Schema;
import io.ringsql.storage.schema.SchemaChange;
import io.ringsql.storage.schema.Sequence;
import io.ringsql.storage.schema.Summary;
import io.ringsql.storage.schema.Table;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** What a schema change does to the entries of its keyspace's {@link CatalogTable}. */
final class EntryChanges {
  private final CassandraCatalog catalog;
  private final UUID newTableId = UUID.randomUUID();
  private final List<Table> tablesWithRules = new ArrayList<>();

  /** In both, null stands for no entry. */
  private final Map<CatalogTable.Key, @Nullable String> writes = new HashMap<>();

  private final Map<CatalogTable.Key, @Nullable String> undoing = new HashMap<>();
  private String keyspace = "";

  /** Must be called before the change is made, while a table that it drops still has an id. */
  EntryChanges(CassandraCatalog catalog, SchemaChange change, Schema before, Schema after) {
    this.catalog = catalog;
    for (Keyspace next : after.keyspaces().values()) {
      Keyspace old = before.keyspaces().get(next.name());
      if (old != null && !old.equals(next)) {
        keyspace = next.name();
        addChanges(ownerlessIn(old), ownerlessIn(next));
        Set<String> names = new HashSet<>(old.tables().keySet());
        names.addAll(next.tables().keySet());
        names.forEach(name -> addChanges(change, old, next, name));
      }
    }
  }

  boolean isEmpty() {
    return writes.isEmpty();
  }

  CatalogTable table() {
    return new CatalogTable(keyspace);
  }

  Map<CatalogTable.Key, @Nullable String> writes() {
    return writes;
  }

  /** Returns the writes that take back {@link #writes}. */
  Map<CatalogTable.Key, @Nullable String> undoing() {
    return undoing;
  }

  /** Returns the id that a new table must be given, if entries name it. */
  Optional<UUID> newTableId() {
    return Optional.of(newTableId)
        .filter(id -> writes.keySet().stream().anyMatch(key -> key.owner().equals(id)));
  }

  /** Returns the tables, as they were, whose entry of rules is written anew. */
  List<Table> tablesWithRules() {
    return tablesWithRules;
  }

  private void addChanges(SchemaChange change, Keyspace before, Keyspace after, String name) {
    Table old = before.tables().get(name);
    Table next = after.tables().get(name);
    UUID id = old == null ? newTableId : catalog.id(old).orElse(null);
    if (id == null) {
      // It is virtual, or has just been dropped.
      return;
    }
    // A table keeps its entry once it has one, since its comment may say that there is one.
    boolean hasEntry =
        old != null && (catalog.hasRulesEntry(old) || RulesNote.isIn(catalog.comment(old)));
    Map<CatalogTable.Key, String> wanted = entriesOf(after, next, id, hasEntry);
    addChanges(entriesOf(before, old, id, hasEntry), wanted);
    CatalogTable.Key truncation = CatalogTable.Key.truncationOf(id);
    if (next == null && catalog.hasEntry(keyspace, truncation)) {
      writes.put(truncation, null);
    }
    CatalogTable.Key rules = CatalogTable.Key.rulesOf(id);
    // The entry may have rules for a column whose client stopped before it had added it.
    if (hasEntry && change instanceof SchemaChange.AddColumns add && add.table().equals(name)) {
      writes.put(rules, wanted.get(rules));
    }
    if (old != null && writes.get(rules) != null) {
      tablesWithRules.add(old);
      // The table may get its note before the change fails.
      undoing.put(rules, TableRules.of(before, old).encode());
    }
  }

  private void addChanges(
      Map<CatalogTable.Key, String> before, Map<CatalogTable.Key, String> after) {
    Set<CatalogTable.Key> keys = new HashSet<>(before.keySet());
    keys.addAll(after.keySet());
    for (CatalogTable.Key key : keys) {
      if (!Objects.equals(before.get(key), after.get(key))) {
        writes.put(key, after.get(key));
        undoing.put(key, before.get(key));
      }
    }
  }

  private static Map<CatalogTable.Key, String> entriesOf(
      Keyspace keyspace, @Nullable Table table, UUID id, boolean hasEntry) {
    Map<CatalogTable.Key, String> entries = new HashMap<>();
    if (table != null) {
      table
          .options()
          .columnComments()
          .forEach((column, text) -> entries.put(CatalogTable.Key.commentOf(id, column), text));
      if (table.options().scannable()) {
        entries.put(CatalogTable.Key.scannable(id), "true");
      }
      TableRules rules = TableRules.of(keyspace, table);
      if (table.view() == null && (hasEntry || !rules.isEmpty())) {
        entries.put(CatalogTable.Key.rulesOf(id), rules.encode());
      }
    }
    return entries;
  }

  private static Map<CatalogTable.Key, String> ownerlessIn(Keyspace keyspace) {
    Map<CatalogTable.Key, String> entries = new HashMap<>();
    for (SavedView view : keyspace.savedViews().values()) {
      entries.put(
          new CatalogTable.Key(CatalogTable.NO_OWNER, CatalogTable.SAVED_VIEW, view.name()),
          TableRules.encode(view));
    }
    for (Summary summary : keyspace.summaries().values()) {
      entries.put(
          new CatalogTable.Key(CatalogTable.NO_OWNER, CatalogTable.SUMMARY, summary.name()),
          TableRules.encode(summary));
    }
    for (Sequence sequence : keyspace.sequences().values()) {
      if (sequence.owner() == null) {
        entries.put(
            new CatalogTable.Key(CatalogTable.NO_OWNER, CatalogTable.SEQUENCE, sequence.name()),
            TableRules.encode(sequence));
      }
    }
    return entries;
  }
}
