package io.ringsql.adapter.execute.write;

import io.ringsql.adapter.analyze.algebra.Trees;
import io.ringsql.adapter.plan.QueryPlan;
import io.ringsql.adapter.plan.QueryRun;
import io.ringsql.adapter.plan.access.Access;
import io.ringsql.adapter.plan.read.BoundRead;
import io.ringsql.storage.read.Filter;
import io.ringsql.storage.read.ReadRequest;
import io.ringsql.storage.read.Source;
import java.util.List;
import org.apache.calcite.rel.logical.LogicalProject;
import org.jspecify.annotations.Nullable;

/** The slices that a write's condition names, where it means every row in them. */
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
    Access access = query.reads().get(0).plan().in(run.execution()).access();
    ReadRequest request = access.request();
    return request != null
            && request.source() instanceof Source.Partitions listed
            && request.filter().equals(Filter.ALL)
            && access.leftover().isEmpty()
        ? listed.partitions()
        : null;
  }
}
