package io.ringsql.adapter.analyze.ddl;

import com.google.common.collect.Maps;
import io.ringsql.adapter.parse.statement.Definition;
import io.ringsql.adapter.parse.statement.SchemaObject;
import io.ringsql.adapter.parse.statement.TableName;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.schema.Index;
import io.ringsql.storage.schema.KeyNames;
import io.ringsql.storage.schema.Keyspace;
import io.ringsql.storage.schema.SavedView;
import io.ringsql.storage.schema.SavedViewChange;
import io.ringsql.storage.schema.SchemaChange;
import io.ringsql.storage.schema.Sequence;
import io.ringsql.storage.schema.SequenceChange;
import io.ringsql.storage.schema.SummaryChange;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableChange;
import io.ringsql.storage.schema.TableColumn;
import io.ringsql.storage.schema.TypeChange;
import io.ringsql.storage.schema.ViewChange;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Reads DROP and TRUNCATE, and finds what goes along. */
record DropReader(SchemaDraft draft, @Nullable String current) {
  void read(Definition.Drop drop) {
    for (TableName name : new LinkedHashSet<>(drop.names())) {
      if (drop.kind() == SchemaObject.KEYSPACE) {
        dropKeyspace(name.name(), drop);
      } else {
        drop(name.keyspaceOr(current), name.name(), drop);
      }
    }
  }

  void read(Definition.Truncate truncate) {
    for (TableName table : truncate.tables()) {
      String keyspace = table.keyspaceOr(current);
      draft.add(new SchemaChange.Truncate(keyspace, table.name()));
      if (truncate.restartsIdentity()) {
        restartSequencesOf(keyspace, table.name());
      }
    }
  }

  /** Drops the indexes on a column, and if {@code withViews} the views that show it. */
  void dropUsersOf(Table table, String column, boolean withViews) {
    Keyspace keyspace = draft.schema().keyspace(table.keyspace());
    for (Index index : keyspace.indexesOf(table.name())) {
      if (index.column().equals(column)) {
        draft.add(new SchemaChange.DropIndex(keyspace.name(), index.name(), true));
      }
    }
    if (withViews) {
      dropSavedViews(
          source -> source.is(table.keyspace(), table.name()) && source.columns().contains(column),
          any -> true);
      keyspace.viewsOf(table.name()).stream()
          .filter(view -> view.findColumn(column).isPresent())
          .forEach(this::dropView);
    }
  }

  /** A sequence with a new id has counted nothing. */
  private void restartSequencesOf(String keyspace, String table) {
    for (Sequence old : draft.schema().keyspace(keyspace).sequencesOf(table)) {
      draft.add(new SequenceChange.Alter(keyspace, old.withId(Sequence.newId())));
    }
  }

  private void dropKeyspace(String name, Definition.Drop drop) {
    Keyspace found = drop.cascade() ? null : draft.schema().keyspaces().get(name);
    if (found != null
        && found.relations().size() + found.types().size() + found.sequences().size() > 0) {
      throw SqlState.DEPENDED_ON.error(
          "Keyspace '%s' is not empty. Add CASCADE to drop all that is in it", name);
    }
    if (drop.cascade()) {
      dropSavedViews(
          source -> source.keyspace().equals(name), view -> !view.keyspace().equals(name));
    }
    draft.add(new SchemaChange.DropKeyspace(name, drop.ifExists()));
  }

  private void drop(String keyspace, String name, Definition.Drop drop) {
    boolean looks = drop.cascade() || drop.kind() == SchemaObject.INDEX;
    Keyspace found = looks ? draft.schema().keyspaces().get(keyspace) : null;
    switch (drop.kind()) {
      case VIEW -> dropQuery(keyspace, name, drop);
      case TABLE -> {
        if (found != null) {
          dropSavedViewsOn(keyspace, name);
          found.viewsOf(name).forEach(this::dropView);
        }
        draft.add(new SchemaChange.DropTable(keyspace, name, drop.ifExists()));
      }
      case TYPE -> {
        if (found != null) {
          found.tables().values().forEach(table -> dropColumnsOfType(table, name));
        }
        draft.add(new TypeChange.Drop(keyspace, name, drop.ifExists()));
      }
      case INDEX -> {
        if (found == null || found.indexes().containsKey(name) || !dropUnique(found, name)) {
          draft.add(new SchemaChange.DropIndex(keyspace, name, drop.ifExists()));
        }
      }
      default -> {
        if (draft.before().findTable(keyspace, name).isEmpty()) {
          dropQuery(keyspace, name, drop);
          return;
        } else if (found != null) {
          dropSavedViewsOn(keyspace, name);
        }
        draft.add(new ViewChange.Drop(keyspace, name, drop.ifExists()));
      }
    }
  }

  /** CREATE UNIQUE INDEX makes only a constraint, which the primary key keeps. */
  private boolean dropUnique(Keyspace keyspace, String name) {
    for (Table table : keyspace.tables().values()) {
      KeyNames before = table.options().keyNames();
      if (before.unique().containsKey(name)) {
        KeyNames after =
            new KeyNames(
                before.primary(), Maps.filterKeys(before.unique(), each -> !each.equals(name)));
        draft.add(new TableChange.SetKeyNames(keyspace.name(), table.name(), before, after));
        return true;
      }
    }
    return false;
  }

  private void dropColumnsOfType(Table table, String type) {
    for (TableColumn column : table.columns()) {
      if (table.view() == null && column.type().uses(type)) {
        dropUsersOf(table, column.name(), true);
        draft.add(
            new SchemaChange.DropColumns(
                table.keyspace(), table.name(), List.of(column.name()), true));
      }
    }
  }

  /** Drops a saved view or a summary. */
  private void dropQuery(String keyspace, String name, Definition.Drop drop) {
    if (draft.before().findDefinition(keyspace, name).isPresent()
        && draft.schema().findDefinition(keyspace, name).isEmpty()) {
      // It went along with a view that the statement names earlier.
      return;
    }
    for (SavedView user : draft.schema().viewsUsing(source -> source.is(keyspace, name))) {
      if (drop.names().stream()
          .anyMatch(
              each ->
                  each.keyspaceOr(current).equals(user.keyspace())
                      && each.name().equals(user.name()))) {
        dropQuery(user.keyspace(), user.name(), drop);
      }
    }
    if (drop.cascade()) {
      dropSavedViewsOn(keyspace, name);
    }
    draft.add(
        drop.kind() == SchemaObject.VIEW
            ? new SavedViewChange.Drop(keyspace, name, drop.ifExists())
            : new SummaryChange.Drop(keyspace, name, drop.ifExists()));
  }

  private void dropSavedViewsOn(String keyspace, String name) {
    dropSavedViews(source -> source.is(keyspace, name), any -> true);
  }

  /** Drops the chosen views and summaries that have such a source, and all that use those. */
  private void dropSavedViews(Predicate<SavedView.Source> source, Predicate<SavedView> chosen) {
    for (SavedView view : draft.schema().viewsUsing(source)) {
      if (chosen.test(view)
          && draft.schema().findDefinition(view.keyspace(), view.name()).isPresent()) {
        dropSavedViewsOn(view.keyspace(), view.name());
        draft.add(
            draft.schema().findSummary(view.keyspace(), view.name()).isPresent()
                ? new SummaryChange.Drop(view.keyspace(), view.name(), true)
                : new SavedViewChange.Drop(view.keyspace(), view.name(), true));
      }
    }
  }

  private void dropView(Table view) {
    dropSavedViewsOn(view.keyspace(), view.name());
    draft.add(new ViewChange.Drop(view.keyspace(), view.name(), true));
  }
}
