package io.ringsql.adapter.analyze.ddl;

import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.schema.Replication;
import java.util.Map;
import java.util.TreeMap;

/** Reads a keyspace's {@code replication} option. */
final class ReplicationOption {
  private static final String STRATEGY_PACKAGE = "org.apache.cassandra.locator.";
  private static final String FACTOR = "replication_factor";

  private ReplicationOption() {}

  static Replication read(Object option) {
    if (!(option instanceof Map<?, ?> entries)) {
      throw invalid("must be a map");
    }
    Map<String, Integer> factors = new TreeMap<>();
    entries.forEach(
        (key, value) -> {
          if (!key.equals("class")) {
            factors.put(key.toString(), factor(key, value.toString()));
          }
        });
    String strategy = String.valueOf(entries.get("class")).replace(STRATEGY_PACKAGE, "");
    if (!strategy.equals("SimpleStrategy") && !strategy.equals("NetworkTopologyStrategy")) {
      throw invalid("needs the class SimpleStrategy or NetworkTopologyStrategy");
    }
    Integer factor = factors.remove(FACTOR);
    boolean namesDatacenters = strategy.equals("NetworkTopologyStrategy") && !factors.isEmpty();
    if (factor != null && factors.isEmpty()) {
      // Cassandra gives each data centre this factor. A ring is one data centre.
      return strategy.equals("SimpleStrategy")
          ? new Replication.Simple(factor)
          : new Replication.PerDatacenter(Map.of(FACTOR, factor));
    }
    if (factor == null && namesDatacenters) {
      return new Replication.PerDatacenter(factors);
    }
    throw invalid("needs either a replication_factor, or a factor for each data centre");
  }

  private static int factor(Object key, String text) {
    if (!text.matches("[1-9]\\d{0,3}")) {
      throw invalid("has '" + text + "' for '" + key + "', where a number from 1 to 9999 belongs");
    }
    return Integer.parseInt(text);
  }

  private static RingSqlException invalid(String problem) {
    return SqlState.INVALID_DEFINITION.error(
        "The replication option %s. For example:"
            + " {'class': 'SimpleStrategy', 'replication_factor': 3}",
        problem);
  }
}
