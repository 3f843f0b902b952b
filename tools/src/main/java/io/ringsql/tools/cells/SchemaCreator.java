package io.ringsql.tools.cells;

import io.ringsql.storage.Store;
import io.ringsql.storage.schema.Index;
import io.ringsql.storage.schema.Keyspace;
import io.ringsql.storage.schema.SavedView;
import io.ringsql.storage.schema.SavedViewChange;
import io.ringsql.storage.schema.Schema;
import io.ringsql.storage.schema.SchemaChange;
import io.ringsql.storage.schema.Sequence;
import io.ringsql.storage.schema.SequenceChange;
import io.ringsql.storage.schema.SummaryChange;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableColumn;
import io.ringsql.storage.schema.TypeChange;
import io.ringsql.storage.schema.ViewChange;
import io.ringsql.storage.type.DataType;
import io.ringsql.storage.type.StructType;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * Creates the types, tables, sequences, indexes and views of a keyspace that is restored or copied.
 */
public final class SchemaCreator {
  private SchemaCreator() {}

  /** Creates those that the store lacks. Indexes and views then fill as rows come. */
  public static void createContents(Store store, Keyspace keyspace, Duration timeout) {
    changes(keyspace).forEach(change -> store.changeSchema(change, timeout));
  }

  /** Creates saved views and empty summaries, once all tables that they use are there. */
  public static void createViews(Store store, Schema wanted, Duration timeout) {
    for (SavedView view : SavedView.sourcesFirst(wanted.definitions().toList())) {
      store.changeSchema(
          wanted
              .findSummary(view.keyspace(), view.name())
              .<SchemaChange>map(summary -> new SummaryChange.Create(summary, true))
              .orElseGet(() -> new SavedViewChange.Create(view, true)),
          timeout);
    }
  }

  /**
   * Returns the changes that create whatever is missing but saved views and summaries, each after
   * those that it needs.
   */
  public static List<SchemaChange> changes(Keyspace keyspace) {
    Set<SchemaChange> changes = new LinkedHashSet<>();
    keyspace.types().values().forEach(type -> addTypes(keyspace, type, changes));
    // With its old id, a sequence could find a position that the store still has from a dropped
    // one.
    UnaryOperator<Sequence> renewed = old -> old.withId(Sequence.newId());
    for (Table table : withRows(keyspace)) {
      List<Sequence> owned = keyspace.sequencesOf(table.name()).stream().map(renewed).toList();
      changes.add(new SchemaChange.CreateTable(portable(table), owned, true));
      for (Table view : keyspace.viewsOf(table.name())) {
        changes.add(new ViewChange.Create(portable(view), true));
      }
    }
    for (Sequence sequence : keyspace.sequences().values()) {
      changes.add(new SequenceChange.Create(keyspace.name(), renewed.apply(sequence), true));
    }
    for (Index index : keyspace.indexes().values()) {
      changes.add(
          new SchemaChange.CreateIndex(
              keyspace.name(),
              index.name(),
              index.table(),
              index.column(),
              index.target(),
              index.options(),
              true));
    }
    return List.copyOf(changes);
  }

  /** Returns a keyspace's tables without its views, whose rows follow from those tables. */
  public static List<Table> withRows(Keyspace keyspace) {
    return keyspace.tables().values().stream()
        .filter(table -> table.kind() != Table.Kind.VIEW)
        .toList();
  }

  private static void addTypes(Keyspace keyspace, DataType type, Set<SchemaChange> changes) {
    type.parts().forEach(part -> addTypes(keyspace, part, changes));
    if (type instanceof StructType used && used.name() != null) {
      StructType defined = keyspace.type(used.name());
      List<SchemaChange.NewColumn> fields = new ArrayList<>();
      for (int i = 0; i < defined.parts().size(); i++) {
        fields.add(new SchemaChange.NewColumn(defined.fieldNames().get(i), defined.parts().get(i)));
      }
      changes.add(new TypeChange.Create(keyspace.name(), used.name(), fields, true));
    }
  }

  /**
   * Our own stores need column ids that rise in the columns' order, which Cassandra's do not. And
   * each store says by itself whether a key can read as null there.
   */
  private static Table portable(Table table) {
    int[] ids = table.columns().stream().mapToInt(TableColumn::id).sorted().toArray();
    UnaryOperator<TableColumn> renumbered =
        old ->
            new TableColumn(
                ids[table.columns().indexOf(old)],
                old.name(),
                old.type(),
                old.role(),
                old.descending(),
                old.rules());
    return new Table(
        table.id(),
        table.keyspace(),
        table.name(),
        table.columns().stream().map(renumbered).toList(),
        table.partitionKey().stream().map(renumbered).toList(),
        table.clustering().stream().map(renumbered).toList(),
        table.nextColumnId(),
        table.defaultTtl(),
        table.kind(),
        /* nullableKeys= */ table.hasStatics(),
        table.options(),
        table.view());
  }
}
