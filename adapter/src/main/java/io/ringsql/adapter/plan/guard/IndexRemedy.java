package io.ringsql.adapter.plan.guard;

import static java.util.Objects.requireNonNull;

import io.ringsql.adapter.plan.access.MissingIndex;
import io.ringsql.adapter.plan.access.ScanCause;
import io.ringsql.storage.Store;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.schema.Index;
import io.ringsql.storage.schema.Schema;
import io.ringsql.storage.schema.SchemaChange;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableColumn;
import java.util.Map;
import java.util.Optional;

/** Finds an index that would spare a scan. */
public final class IndexRemedy {
  private IndexRemedy() {}

  /** Returns the statement that makes the best one, if this store can have any that serves. */
  public static Optional<String> statement(Store store, Table table, ScanCause cause) {
    return cause.indexes().stream()
        .filter(index -> wouldServe(store, table, index))
        .findFirst()
        .map(index -> "CREATE INDEX ON %s (%s)".formatted(SqlNames.of(table), target(index)));
  }

  private static boolean wouldServe(Store store, Table table, MissingIndex missing) {
    TableColumn column = missing.column();
    String name = "not yet named";
    try {
      Schema schema =
          new SchemaChange.CreateIndex(
                  table.keyspace(),
                  name,
                  table.name(),
                  column.name(),
                  missing.target(),
                  Map.of(),
                  false)
              .applyTo(store.schema());
      Index index = requireNonNull(schema.keyspace(table.keyspace()).indexes().get(name));
      return store.canIndex(table, column)
          && index.servesReads(table)
          && (!missing.byRange() || store.servesRanges(table, index));
    } catch (RingSqlException refused) {
      return false;
    }
  }

  /** Writes what CREATE INDEX has in brackets. */
  private static String target(MissingIndex index) {
    String column = SqlNames.of(index.column().name());
    return switch (index.target()) {
      case VALUE, ELEMENTS -> column;
      case FULL, KEYS, ENTRIES -> index.target() + "(" + column + ")";
    };
  }
}
