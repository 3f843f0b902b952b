package io.ringsql.storage.schema;

import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;

/** How many nodes hold each of a keyspace's partitions. */
public sealed interface Replication {
  /** Returns the number of copies in all data centres together. */
  int factor();

  /** CQL's {@code SimpleStrategy}. */
  record Simple(int factor) implements Replication {}

  /** CQL's {@code NetworkTopologyStrategy}, with the factor in each named data centre. */
  record PerDatacenter(Map<String, Integer> factors) implements Replication {
    public PerDatacenter {
      factors = Collections.unmodifiableSortedMap(new TreeMap<>(factors));
    }

    @Override
    public int factor() {
      return factors.values().stream().mapToInt(Integer::intValue).sum();
    }
  }
}
