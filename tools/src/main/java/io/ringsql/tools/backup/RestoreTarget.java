package io.ringsql.tools.backup;

import io.ringsql.storage.Store;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.schema.Keyspace;
import io.ringsql.storage.schema.QualifiedSequence;
import io.ringsql.storage.schema.SavedView;
import io.ringsql.storage.schema.Schema;
import io.ringsql.storage.schema.SchemaChange;
import io.ringsql.storage.schema.Summary;
import io.ringsql.storage.schema.Table;
import io.ringsql.tools.cells.SchemaCreator;
import io.ringsql.tools.cells.UnfinishedMark;
import java.time.Duration;
import java.util.Optional;

/**
 * The schema of a store that a backup is restored into. Until the restore is complete, the store
 * has an {@link UnfinishedMark} that is named after the backup. That tells an unfinished restore,
 * which may go on, from other data, which must not be mixed with the backup's.
 */
final class RestoreTarget {
  private final Store store;
  private final Schema wanted;
  private final UnfinishedMark mark;
  private final Duration timeout;

  RestoreTarget(Store store, Manifest manifest, Duration timeout) {
    this.store = store;
    this.wanted = manifest.schema();
    this.mark = UnfinishedMark.ofRestore(manifest.id());
    this.timeout = timeout;
  }

  /** Marks a store that has no tables, or accepts one that holds part of this same backup. */
  void claim() {
    check(store.refreshSchema(timeout));
    mark.set(store, timeout);
    // Another restore may have passed the same check meanwhile.
    check(store.refreshSchema(timeout));
  }

  /** Creates what is missing, and returns the store's schema. */
  Schema create() {
    for (Keyspace keyspace : wanted.keyspaces().values()) {
      Keyspace found = store.schema().keyspaces().get(keyspace.name());
      if (found != null
          && found.tables().isEmpty()
          && !found.replication().equals(keyspace.replication())) {
        change(
            found.types().isEmpty() && found.sequences().isEmpty() && found.relations().isEmpty()
                ? new SchemaChange.DropKeyspace(keyspace.name(), true)
                : new SchemaChange.AlterKeyspace(keyspace.name(), keyspace.replication(), true));
      }
      change(new SchemaChange.CreateKeyspace(keyspace.name(), keyspace.replication(), true));
      SchemaCreator.createContents(store, keyspace, timeout);
    }
    SchemaCreator.createViews(store, wanted, timeout);
    Schema created = store.schema();
    check(created);
    return created;
  }

  /** Removes the mark, once the restore is complete. */
  void release() {
    mark.clear(store, timeout);
  }

  private void check(Schema found) {
    UnfinishedMark.checkNone(found, any -> !any.isOfRestore());
    Optional<UnfinishedMark> other =
        UnfinishedMark.allIn(found).filter(any -> !any.equals(mark)).findFirst();
    if (other.isPresent()) {
      throw SqlState.WRONG_STATE.error(
          "The store holds an unfinished restore of another backup. Finish that, or drop its tables and the keyspace %s",
          other.get().keyspace());
    }
    found.keyspaces().values().forEach(this::checkTypes);
    found.sequences().forEach(this::checkSequence);
    found.savedViews().forEach(this::checkView);
    found.summaries().forEach(this::checkSummary);
    boolean begun = found.keyspaces().containsKey(mark.keyspace());
    for (Table table : found.tables().toList()) {
      if (!begun) {
        throw SqlState.WRONG_STATE.error(
            "A restore needs a store without tables, but this one has %s", table.qualifiedName());
      } else if (!isFromBackup(table)) {
        throw SqlState.WRONG_STATE.error(
            "Table %s was created or altered since the restore began. Drop it first",
            table.qualifiedName());
      }
    }
  }

  /** A value's bytes do not name its fields, so they would be misread under another definition. */
  private void checkTypes(Keyspace found) {
    Keyspace saved = wanted.keyspaces().get(found.name());
    found
        .types()
        .forEach(
            (name, type) -> {
              if (saved != null && !saved.types().getOrDefault(name, type).equals(type)) {
                throw SqlState.WRONG_STATE.error(
                    "Type %s.%s has other fields than in the backup. Drop it first",
                    found.name(), name);
              }
            });
  }

  private void checkSequence(QualifiedSequence found) {
    Keyspace saved = wanted.keyspaces().get(found.keyspace());
    String name = found.sequence().name();
    if (saved != null
        && saved.hasRelation(name)
        && saved.sequences().values().stream().noneMatch(found.sequence()::isLike)) {
      throw SqlState.WRONG_STATE.error(
          "The backup defines %s.%s otherwise than this store's sequence. Drop that first",
          found.keyspace(), name);
    }
  }

  private void checkView(SavedView found) {
    Keyspace saved = wanted.keyspaces().get(found.keyspace());
    if (saved != null
        && saved.hasRelation(found.name())
        && !found.equals(saved.savedViews().get(found.name()))) {
      throw SqlState.WRONG_STATE.error(
          "The backup defines %s otherwise than this store's view. Drop that first",
          found.qualifiedName());
    }
  }

  private void checkSummary(Summary found) {
    if (wanted.findRelation(found.keyspace(), found.name()).isPresent()
        && wanted.findSummary(found.keyspace(), found.name()).filter(found::isLike).isEmpty()) {
      throw SqlState.WRONG_STATE.error(
          "The backup defines %s otherwise than this store's summary. Drop that first",
          found.qualifiedName());
    }
  }

  private boolean isFromBackup(Table table) {
    return wanted
        .findTable(table.keyspace(), table.name())
        .filter(saved -> saved.columns().equals(table.columns()))
        .filter(saved -> saved.primaryKey().equals(table.primaryKey()))
        .filter(saved -> saved.defaultTtl() == table.defaultTtl())
        .isPresent();
  }

  private void change(SchemaChange change) {
    store.changeSchema(change, timeout);
  }
}
