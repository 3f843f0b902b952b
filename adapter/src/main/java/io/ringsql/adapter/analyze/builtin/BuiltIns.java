package io.ringsql.adapter.analyze.builtin;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import io.ringsql.adapter.analyze.pgcatalog.PgObjects;
import io.ringsql.adapter.session.settings.Protocol;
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
  private static final List<BuiltInTable> OVER_JDBC =
      Stream.concat(InformationSchema.tables(), Stream.of(Queries.table(), SystemTables.table()))
          .toList();
  private static final Replication NOT_STORED = new Replication.Simple(0);

  /** By the store's schema, for as long as that is in use. */
  private static final LoadingCache<Schema, PgObjects> OBJECTS =
      CacheBuilder.newBuilder()
          .weakKeys()
          .maximumSize(8)
          .build(CacheLoader.from(stored -> new PgObjects(over(stored, Protocol.POSTGRES))));

  private BuiltIns() {}

  /** Returns the schema as statements see it, with the version of {@code stored}. */
  public static Schema over(Schema stored, Protocol protocol) {
    Map<String, Map<String, Table>> added = new HashMap<>();
    tablesOf(protocol)
        .map(BuiltInTable::definition)
        .forEach(
            table ->
                added
                    .computeIfAbsent(table.keyspace(), name -> new HashMap<>())
                    .put(table.name(), table));
    Map<String, Keyspace> keyspaces = new HashMap<>(stored.keyspaces());
    added.forEach(
        (name, tables) -> {
          Keyspace keyspace =
              keyspaces.getOrDefault(name, new Keyspace(name, NOT_STORED, Map.of()));
          tables.putAll(keyspace.tables());
          keyspaces.put(
              name,
              new Keyspace(
                  name,
                  keyspace.replication(),
                  tables,
                  keyspace.indexes(),
                  keyspace.types(),
                  keyspace.sequences(),
                  keyspace.savedViews(),
                  keyspace.summaries()));
        });
    return new Schema(stored.version(), keyspaces);
  }

  /** Of two tables with one name, the later counts. */
  private static Stream<BuiltInTable> tablesOf(Protocol protocol) {
    return protocol == Protocol.POSTGRES
        ? Stream.concat(OVER_JDBC.stream(), PgBuiltIns.TABLES.stream())
        : OVER_JDBC.stream();
  }

  /** Returns all of a store's schema as the objects of {@code pg_catalog}. */
  public static PgObjects objectsOf(Schema stored) {
    return OBJECTS.getUnchecked(stored);
  }

  /** Returns the built-in table that {@code table} defines, if it is not a stored one. */
  public static Optional<BuiltInTable> find(Table table) {
    if (table.kind() != Table.Kind.SYSTEM) {
      return Optional.empty();
    }
    boolean ofPostgres = table.id() != 0 && PgObjects.isBuiltIn(table.keyspace());
    return (ofPostgres ? Stream.ofNullable(PgBuiltIns.BY_ID.get(table.id())) : OVER_JDBC.stream())
        .filter(builtIn -> builtIn.definition().equals(table))
        .findFirst();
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
  public static void checkAllowed(SchemaChange change, Supplier<Schema> stored, Protocol protocol) {
    if (change instanceof SchemaChange.CreateTable create) {
      checkKeyspace(create.definition().keyspace(), stored, protocol);
    } else if (change instanceof SavedViewChange.Create create) {
      checkKeyspace(create.view().keyspace(), stored, protocol);
    } else if (change instanceof SummaryChange.Create create) {
      checkKeyspace(create.keyspace(), stored, protocol);
    } else if (change instanceof SchemaChange.AlterKeyspace alter) {
      checkKeyspace(alter.name(), stored, protocol);
    } else if (change instanceof SchemaChange.DropKeyspace drop && !drop.ifExists()) {
      checkKeyspace(drop.name(), stored, protocol);
    } else if (change instanceof SchemaChange.DropTable drop && !drop.ifExists()) {
      checkTable(drop.keyspace(), drop.table(), stored, protocol);
    } else if (change instanceof SchemaChange.Truncate truncate) {
      checkTable(truncate.keyspace(), truncate.table(), stored, protocol);
    } else if (change instanceof SchemaChange.CreateIndex index) {
      checkTable(index.keyspace(), index.table(), stored, protocol);
    } else if (change instanceof SchemaChange.SetOptions set) {
      checkTable(set.keyspace(), set.table(), stored, protocol);
    } else if (change instanceof SchemaChange.CommentOnColumn comment) {
      checkTable(comment.keyspace(), comment.table(), stored, protocol);
    } else if (change instanceof TypeChange.Create create) {
      checkKeyspace(create.keyspace(), stored, protocol);
    }
  }

  private static void checkKeyspace(String keyspace, Supplier<Schema> stored, Protocol protocol) {
    if (hasTablesIn(keyspace, protocol) && !stored.get().keyspaces().containsKey(keyspace)) {
      throw readOnly("Keyspace " + keyspace);
    }
  }

  /** Refuses to change a table that is built in. */
  public static void checkTable(
      String keyspace, String table, Supplier<Schema> stored, Protocol protocol) {
    if (hasTablesIn(keyspace, protocol)) {
      checkWritable(over(stored.get(), protocol).tableOrSummary(keyspace, table));
    }
  }

  private static boolean hasTablesIn(String keyspace, Protocol protocol) {
    return tablesOf(protocol).anyMatch(builtIn -> builtIn.definition().keyspace().equals(keyspace));
  }

  private static RingSqlException readOnly(String what) {
    return SqlState.INVALID_STATEMENT.error("%s is built in, so it is read-only", what);
  }
}
