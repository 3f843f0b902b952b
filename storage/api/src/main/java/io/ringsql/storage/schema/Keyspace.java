package io.ringsql.storage.schema;

import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;

/** A group of tables that are replicated alike. JDBC calls it a schema. */
public record Keyspace(String name, Replication replication, Map<String, Table> tables) {
  public Keyspace {
    tables = Collections.unmodifiableSortedMap(new TreeMap<>(tables));
  }

  Keyspace with(Table table) {
    Map<String, Table> changed = new TreeMap<>(tables);
    changed.put(table.name(), table);
    return new Keyspace(name, replication, changed);
  }

  Keyspace without(String table) {
    Map<String, Table> changed = new TreeMap<>(tables);
    changed.remove(table);
    return new Keyspace(name, replication, changed);
  }
}
