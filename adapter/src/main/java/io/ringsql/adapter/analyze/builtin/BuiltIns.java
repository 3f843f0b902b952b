package io.ringsql.adapter.analyze.builtin;

import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.schema.Keyspace;
import io.ringsql.storage.schema.Replication;
import io.ringsql.storage.schema.SavedViewChange;
import io.ringsql.storage.schema.Schema;
import io.ringsql.storage.schema.SchemaChange;
import io.ringsql.storage.schema.SummaryChange;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TypeChange;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Lays the built-in tables over a store's schema. A stored table of the same name wins. */
public final class BuiltIns {
  private static final List<BuiltInTable> ALL =
      Stream.concat(InformationSchema.tables(), Stream.of(Queries.table(), SystemTables.table()))
          .toList();

  private static final Replication NOT_STORED = new Replication.Simple(0);

  private BuiltIns() {}

  /** Returns the schema as statements see it, with the version of {@code stored}. */
  public static Schema over(Schema stored) {
    Map<String, Keyspace> keyspaces = new HashMap<>(stored.keyspaces());
    for (BuiltInTable builtIn : ALL) {
      Table table = builtIn.definition();
      Keyspace keyspace =
          keyspaces.getOrDefault(
              table.keyspace(), new Keyspace(table.keyspace(), NOT_STORED, Map.of()));
      Map<String, Table> tables = new HashMap<>(keyspace.tables());
      tables.putIfAbsent(table.name(), table);
      keyspaces.put(
          keyspace.name(),
          new Keyspace(
              keyspace.name(),
              keyspace.replication(),
              tables,
              keyspace.indexes(),
              keyspace.types(),
              keyspace.sequences(),
              keyspace.savedViews(),
              keyspace.summaries()));
    }
    return new Schema(stored.version(), keyspaces);
  }

  /** Returns the built-in table that {@code table} defines, if it is not a stored one. */
  public static Optional<BuiltInTable> find(Table table) {
    return ALL.stream().filter(builtIn -> builtIn.definition().equals(table)).findFirst();
  }

  public static void checkWritable(Table table) {
    if (find(table).isPresent()) {
      throw readOnly("Table " + table.qualifiedName());
    }
  }

  /**
   * Refuses DDL on what is built in, which the store would say does not exist. To DROP with IF
   * EXISTS only stored things exist, so a script can still make way for its own of the same name.
   */
  public static void checkAllowed(SchemaChange change, Supplier<Schema> stored) {
    if (change instanceof SchemaChange.CreateTable create) {
      checkKeyspace(create.definition().keyspace(), stored);
    } else if (change instanceof SavedViewChange.Create create) {
      checkKeyspace(create.view().keyspace(), stored);
    } else if (change instanceof SummaryChange.Create create) {
      checkKeyspace(create.keyspace(), stored);
    } else if (change instanceof SchemaChange.AlterKeyspace alter) {
      checkKeyspace(alter.name(), stored);
    } else if (change instanceof SchemaChange.DropKeyspace drop && !drop.ifExists()) {
      checkKeyspace(drop.name(), stored);
    } else if (change instanceof SchemaChange.DropTable drop && !drop.ifExists()) {
      checkTable(drop.keyspace(), drop.table(), stored);
    } else if (change instanceof SchemaChange.Truncate truncate) {
      checkTable(truncate.keyspace(), truncate.table(), stored);
    } else if (change instanceof SchemaChange.CreateIndex index) {
      checkTable(index.keyspace(), index.table(), stored);
    } else if (change instanceof SchemaChange.SetOptions set) {
      checkTable(set.keyspace(), set.table(), stored);
    } else if (change instanceof SchemaChange.CommentOnColumn comment) {
      checkTable(comment.keyspace(), comment.table(), stored);
    } else if (change instanceof TypeChange.Create create) {
      checkKeyspace(create.keyspace(), stored);
    }
  }

  private static void checkKeyspace(String keyspace, Supplier<Schema> stored) {
    if (hasTablesIn(keyspace) && !stored.get().keyspaces().containsKey(keyspace)) {
      throw readOnly("Keyspace " + keyspace);
    }
  }

  /** Refuses to change a table that is built in. */
  public static void checkTable(String keyspace, String table, Supplier<Schema> stored) {
    if (hasTablesIn(keyspace)) {
      checkWritable(over(stored.get()).tableOrSummary(keyspace, table));
    }
  }

  private static boolean hasTablesIn(String keyspace) {
    return ALL.stream().anyMatch(builtIn -> builtIn.definition().keyspace().equals(keyspace));
  }

  private static RingSqlException readOnly(String what) {
    return SqlState.INVALID_STATEMENT.error("%s is built in, so it is read-only", what);
  }
}
