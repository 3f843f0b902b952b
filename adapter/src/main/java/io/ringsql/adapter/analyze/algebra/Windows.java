package io.ringsql.adapter.analyze.algebra;

import java.util.function.Predicate;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;

/** What a projection's window functions let through to its input. */
public final class Windows {
  private Windows() {}

  /** Says whether a condition on a field of the input keeps or drops each window as a whole. */
  public static boolean arePartitionedBy(Project project, int field) {
    Predicate<RexNode> isField = key -> key instanceof RexInputRef ref && ref.getIndex() == field;
    Predicate<RexNode> isSplit =
        node ->
            node instanceof RexOver over
                && over.getWindow().partitionKeys.stream().noneMatch(isField);
    return project.getProjects().stream().noneMatch(each -> Trees.contains(each, isSplit));
  }
}
