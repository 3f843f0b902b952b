package io.ringsql.storage.schema;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A group of tables that are replicated alike. JDBC calls it a schema. */
public record Keyspace(
    String name, Replication replication, Map<String, Table> tables, Map<String, Index> indexes) {
  public Keyspace {
    tables = Collections.unmodifiableSortedMap(new TreeMap<>(tables));
    indexes = Collections.unmodifiableSortedMap(new TreeMap<>(indexes));
  }

  public Keyspace(String name, Replication replication, Map<String, Table> tables) {
    this(name, replication, tables, Map.of());
  }

  public List<Index> indexesOf(String table) {
    return indexes.values().stream().filter(index -> index.table().equals(table)).toList();
  }

  Keyspace with(Table table) {
    Map<String, Table> changed = new TreeMap<>(tables);
    changed.put(table.name(), table);
    return new Keyspace(name, replication, changed, indexes);
  }

  Keyspace with(Index index) {
    Map<String, Index> changed = new TreeMap<>(indexes);
    changed.put(index.name(), index);
    return new Keyspace(name, replication, tables, changed);
  }

  Keyspace without(String table) {
    Map<String, Table> changed = new TreeMap<>(tables);
    changed.remove(table);
    return new Keyspace(name, replication, changed, withoutIndexes(indexesOf(table)).indexes);
  }

  Keyspace withoutIndexes(List<Index> dropped) {
    Map<String, Index> changed = new TreeMap<>(indexes);
    changed.values().removeAll(dropped);
    return new Keyspace(name, replication, tables, changed);
  }
}
