package io.ringsql.adapter.write;

import io.ringsql.adapter.access.Access;
import io.ringsql.adapter.access.AccessKind;
import io.ringsql.adapter.algebra.Trees;
import io.ringsql.adapter.plan.QueryPlan;
import io.ringsql.adapter.plan.QueryRun;
import io.ringsql.adapter.read.BoundRead;
import io.ringsql.storage.key.PartitionKey;
import io.ringsql.storage.key.Slice;
import io.ringsql.storage.read.Filter;
import io.ringsql.storage.read.ReadRequest;
import io.ringsql.storage.read.Source;
import io.ringsql.storage.schema.Table;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.logical.LogicalProject;
import org.jspecify.annotations.Nullable;

/** The slices that a write's condition names. */
final class NamedSlices {
  private NamedSlices() {}

  /** Returns null if the condition asks more of a row than to lie in some partitions' slices. */
  static @Nullable List<Source.Partition> of(QueryPlan query, QueryRun run) {
    boolean onlyReads =
        Trees.nodes(query.root())
            .allMatch(node -> node instanceof BoundRead || node instanceof LogicalProject);
    if (!onlyReads || query.reads().size() != 1) {
      return null;
    }
    Access access = query.reads().get(0).in(run.execution()).access();
    ReadRequest request = access.request();
    return request != null
            && request.source() instanceof Source.Partitions listed
            && request.filter().equals(Filter.ALL)
            && access.leftover().isEmpty()
        ? listed.partitions()
        : null;
  }

  /** Returns the slices of a table that the query can read, or null if it can read any row. */
  static @Nullable Map<PartitionKey, List<Slice>> readBy(
      QueryPlan query, QueryRun run, Table table) {
    Map<PartitionKey, List<Slice>> slices = new HashMap<>();
    for (BoundRead bound : query.reads()) {
      Access access = bound.in(run.execution()).access();
      if (!bound.read().table().equals(table) || access.kind() == AccessKind.EMPTY) {
        continue;
      }
      ReadRequest request = access.request();
      if (request == null || !(request.source() instanceof Source.Partitions listed)) {
        return null;
      }
      for (Source.Partition partition : listed.partitions()) {
        slices
            .computeIfAbsent(partition.key(), key -> new ArrayList<>())
            .addAll(partition.slices());
      }
    }
    return slices;
  }
}
