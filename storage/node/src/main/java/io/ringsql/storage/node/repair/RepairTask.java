package io.ringsql.storage.node.repair;

import io.ringsql.storage.key.TokenRange;
import io.ringsql.storage.local.format.Keys;
import io.ringsql.storage.ring.metadata.Metadata;
import io.ringsql.storage.ring.placement.Address;
import io.ringsql.storage.ring.placement.Ownership;
import io.ringsql.storage.ring.placement.Replicas;
import io.ringsql.storage.schema.Keyspace;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.type.Bytes;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Token ranges of one table that have the same replicas, and that one node is to repair.
 *
 * @param holders the old and the new replicas, without dead members and those left out
 */
record RepairTask(long tableId, List<TokenRange> ranges, List<Address> holders) {
  /**
   * Returns the ranges of which {@code node} is the first live replica, among those {@code wanted}.
   */
  static List<RepairTask> of(
      Address node, Metadata metadata, Predicate<Replicas> wanted, List<Address> without) {
    Predicate<Address> live =
        other -> !metadata.membership().isLost(other) && !without.contains(other);
    List<RepairTask> tasks = new ArrayList<>();
    for (Keyspace keyspace : metadata.schema().keyspaces().values()) {
      Map<Integer, List<Ownership.OwnedRange>> groups = new LinkedHashMap<>();
      for (Ownership.OwnedRange owned : metadata.ownership(keyspace.name()).ranges()) {
        Replicas replicas = owned.replicas();
        if (wanted.test(replicas)
            && replicas.nodes().stream().filter(live).findFirst().equals(Optional.of(node))) {
          groups.computeIfAbsent(replicas.group(), group -> new ArrayList<>()).add(owned);
        }
      }
      for (Table table : keyspace.storedTables()) {
        for (List<Ownership.OwnedRange> group : groups.values()) {
          List<Address> holders = group.get(0).replicas().all().stream().filter(live).toList();
          tasks.add(
              new RepairTask(
                  table.id(), group.stream().map(Ownership.OwnedRange::range).toList(), holders));
        }
      }
    }
    return tasks;
  }

  /** Returns this task with only its tokens in some spans, which are in order and apart. */
  RepairTask within(List<TokenRange> spans) {
    List<TokenRange> parts = new ArrayList<>();
    int next = 0;
    for (TokenRange range : ranges) {
      while (next < spans.size() && spans.get(next).last() <= range.after()) {
        next++;
      }
      for (int i = next; i < spans.size() && spans.get(i).after() < range.last(); i++) {
        TokenRange part = spans.get(i).intersection(range).orElseThrow();
        boolean touches = !parts.isEmpty() && parts.get(parts.size() - 1).last() == part.after();
        parts.add(
            touches ? new TokenRange(parts.remove(parts.size() - 1).after(), part.last()) : part);
      }
    }
    return new RepairTask(tableId, parts, holders);
  }

  /** Returns about how much of these ranges lies before a position, from 0 to 1. */
  double fractionBefore(Bytes position) {
    byte[] place = position.toArray();
    long passed =
        ranges.stream()
            .filter(range -> Keys.compare(Keys.tokens(tableId, range).end(), place) <= 0)
            .count();
    return (double) passed / ranges.size();
  }
}
