package io.ringsql.adapter.algebra;

import io.ringsql.storage.schema.Column;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexInputRef;
import org.jspecify.annotations.Nullable;

/** The stored column that a field shows unchanged, and whose read a condition on it can reach. */
public record Origin(TableRead read, Column column) {
  public static @Nullable Origin of(RelNode rel, int field) {
    if (rel instanceof TableRead read) {
      Column column = read.columnAt(field);
      return column == null ? null : new Origin(read, column);
    }
    if (rel instanceof Project project && !project.containsOver()) {
      return Widening.strip(project.getProjects().get(field)) instanceof RexInputRef below
          ? of(project.getInput(), below.getIndex())
          : null;
    }
    if (rel instanceof Filter filter) {
      return of(filter.getInput(), field);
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
        return type.generatesNullsOnLeft() ? null : of(join.getLeft(), field);
      }
      return type.canPushRightFromAbove() ? of(join.getRight(), field - leftWidth) : null;
    }
    return null;
  }

  /** Says whether values of this column can narrow its read, as a key's or an index's do. */
  public boolean findsRows() {
    return column.isKey()
        || read.indexes().stream().anyMatch(index -> index.column().equals(column.name()));
  }
}
