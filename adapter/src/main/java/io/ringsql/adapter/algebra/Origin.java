package io.ringsql.adapter.algebra;

import io.ringsql.storage.schema.Column;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexInputRef;
import org.jspecify.annotations.Nullable;

/** The stored column that a field shows unchanged. */
public record Origin(TableRead read, Column column) {
  /** Follows a field down through projections, filters and joins. */
  public static @Nullable Origin of(RelNode rel, int field) {
    if (rel instanceof TableRead read) {
      Column column = read.columnAt(field);
      return column == null ? null : new Origin(read, column);
    }
    if (rel instanceof Project project) {
      return project.getProjects().get(field) instanceof RexInputRef below
          ? of(project.getInput(), below.getIndex())
          : null;
    }
    if (rel instanceof Filter filter) {
      return of(filter.getInput(), field);
    }
    if (rel instanceof Join join) {
      int leftWidth = join.getLeft().getRowType().getFieldCount();
      return field < leftWidth ? of(join.getLeft(), field) : of(join.getRight(), field - leftWidth);
    }
    return null;
  }
}
