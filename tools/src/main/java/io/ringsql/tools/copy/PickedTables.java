package io.ringsql.tools.copy;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Maps;
import io.ringsql.adapter.analyze.ddl.ColumnSequences;
import io.ringsql.adapter.parse.statement.TableName;
import io.ringsql.storage.schema.Keyspace;
import io.ringsql.storage.schema.Schema;
import io.ringsql.storage.schema.Sequence;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableColumn;
import io.ringsql.storage.schema.ViewQuery;
import io.ringsql.storage.type.DataType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Cuts a keyspace down to some of its tables. */
final class PickedTables {
  private PickedTables() {}

  /**
   * Returns the named tables with their indexes and materialized views, and the types and sequences
   * that they use. A view's name stands for its base table. With no names, it returns the whole
   * keyspace.
   */
  static Keyspace of(Schema schema, String keyspace, Set<String> names) {
    Keyspace whole = schema.keyspace(keyspace);
    if (names.isEmpty()) {
      return whole;
    }
    Set<String> bases =
        names.stream().map(name -> baseOf(schema.table(keyspace, name))).collect(toSet());
    Map<String, Table> tables =
        Maps.filterValues(whole.tables(), table -> bases.contains(baseOf(table)));
    List<DataType> used =
        tables.values().stream()
            .flatMap(table -> table.columns().stream())
            .map(TableColumn::type)
            .toList();
    return new Keyspace(
        keyspace,
        whole.replication(),
        tables,
        Maps.filterValues(whole.indexes(), index -> bases.contains(index.table())),
        Maps.filterKeys(whole.types(), name -> used.stream().anyMatch(type -> type.uses(name))),
        sequencesOf(whole, tables),
        Map.of(),
        Map.of());
  }

  /**
   * Returns those that the tables own or use. One that another table owns goes without its owner.
   */
  private static Map<String, Sequence> sequencesOf(Keyspace whole, Map<String, Table> tables) {
    Set<TableName> used =
        tables.values().stream()
            .flatMap(table -> ColumnSequences.of(table).stream())
            .collect(toSet());
    Map<String, Sequence> picked = new HashMap<>();
    for (Sequence sequence : whole.sequences().values()) {
      if (sequence.owner() != null && tables.containsKey(sequence.owner().table())) {
        picked.put(sequence.name(), sequence);
      } else if (used.contains(new TableName(whole.name(), sequence.name()))) {
        picked.put(sequence.name(), sequence.withOwner(null));
      }
    }
    return picked;
  }

  private static String baseOf(Table table) {
    ViewQuery view = table.view();
    return view == null ? table.name() : view.base();
  }
}
