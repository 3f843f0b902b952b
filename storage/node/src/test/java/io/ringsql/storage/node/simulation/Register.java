package io.ringsql.storage.node.simulation;

import java.util.Collection;
import java.util.HashSet;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;

/**
 * The model of one row under plain writes. The newest timestamp wins, and a read must show a write
 * that is no older than any that was acknowledged, or shown, before the read began.
 */
final class Register {
  /** A write, or with a null row a delete. */
  record Version(long timestamp, Row row) {}

  private final String name;

  /** All that may have been applied. */
  private final NavigableMap<Long, Version> versions =
      new TreeMap<>(Map.of(0L, new Version(0, null)));

  private final Set<Version> shown = new HashSet<>();
  private long floor;

  Register(String name) {
    this.name = name;
  }

  /** Returns the timestamp of the oldest write that a read which begins now may show. */
  long floor() {
    return floor;
  }

  void begin(Version version) {
    versions.put(version.timestamp(), version);
  }

  void acknowledge(Version version) {
    floor = Math.max(floor, version.timestamp());
  }

  void refuse(Version version) {
    if (shown.contains(version)) {
      throw new AssertionError(version + " was read, and then reported as not applied");
    }
    versions.remove(version.timestamp());
  }

  /**
   * Returns the oldest write that explains what a read found, or fails.
   *
   * @param found null if the read did not return the row
   */
  Version explain(String reader, long floorAtStart, Predicate<Row> filter, Row found) {
    Collection<Version> allowed = versions.tailMap(floorAtStart, true).values();
    for (Version version : allowed) {
      Row visible = version.row() != null && filter.test(version.row()) ? version.row() : null;
      if (Objects.equals(visible, found)) {
        return version;
      }
    }
    throw new AssertionError(
        reader + " found " + found + " in " + name + ", which must be one of " + allowed);
  }

  /** Holds later reads to what one has shown. */
  void show(Version version, boolean returned) {
    acknowledge(version);
    if (returned) {
      shown.add(version);
    }
  }
}
