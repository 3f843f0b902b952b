package io.ringsql.adapter.analyze.algebra;

import io.ringsql.storage.schema.TableColumn;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rex.RexInputRef;

/**
 * A stored column that a field shows unchanged, and whose read a condition on it can reach. Where a
 * condition lists a collection's parts, the column is their {@link IndexColumns}.
 */
public record Origin(TableRead read, TableColumn column) {
  /** Returns a field's origins. It has one at most, or one for each branch of a set operation. */
  public static List<Origin> of(RelNode rel, int field) {
    if (rel instanceof TableRead read) {
      TableColumn column = read.columnAt(field);
      return column == null ? List.of() : List.of(new Origin(read, column));
    }
    if (rel instanceof Project project) {
      return Widening.strip(project.getProjects().get(field)) instanceof RexInputRef below
              && Windows.arePartitionedBy(project, below.getIndex())
          ? of(project.getInput(), below.getIndex())
          : List.of();
    }
    if (rel instanceof Filter
        || rel instanceof ViewBarrier
        || (rel instanceof Sort sort && sort.fetch == null && sort.offset == null)
        || (rel instanceof LateralJoin && field < rel.getInput(0).getRowType().getFieldCount())) {
      return of(rel.getInput(0), field);
    }
    if (rel instanceof Aggregate aggregate
        && Aggregate.isSimple(aggregate)
        && field < aggregate.getGroupCount()) {
      return of(aggregate.getInput(), aggregate.getGroupSet().nth(field));
    }
    if (rel instanceof Join join) {
      int leftWidth = join.getLeft().getRowType().getFieldCount();
      JoinRelType type = join.getJoinType();
      if (field < leftWidth) {
        return type.generatesNullsOnLeft() ? List.of() : of(join.getLeft(), field);
      }
      return type.canPushRightFromAbove() ? of(join.getRight(), field - leftWidth) : List.of();
    }
    return rel instanceof SetOp operation ? ofBranches(operation, field) : List.of();
  }

  /** A condition that misses one branch's table would leave that to be read again and again. */
  private static List<Origin> ofBranches(SetOp operation, int field) {
    List<Origin> origins = new ArrayList<>();
    for (RelNode branch : operation.getInputs()) {
      List<Origin> ofBranch = of(branch, field);
      if (ofBranch.isEmpty() && Trees.nodes(branch).anyMatch(TableRead.class::isInstance)) {
        return List.of();
      }
      origins.addAll(ofBranch);
    }
    return origins;
  }

  public boolean isWholePartitionKey() {
    return read.table().partitionKey().equals(List.of(column));
  }

  /** Says whether values of this column can narrow its read, as a key's or an index's do. */
  public boolean findsRows() {
    return column.isKey() || read.isIndexed(column);
  }
}
