package io.ringsql.adapter.plan.rule;

import io.ringsql.adapter.analyze.algebra.TableRead;
import io.ringsql.storage.schema.TableColumn;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.logical.LogicalSort;
import org.apache.calcite.rex.RexInputRef;
import org.jspecify.annotations.Nullable;

/**
 * Asks a read for an order by key columns, which leaves only the sort's limit above it. The read
 * sorts for itself in an execution where the stored order does not serve.
 */
final class SortIntoReadRule extends Rewrite<Sort> {
  SortIntoReadRule() {
    super(Sort.class);
  }

  @Override
  @Nullable RelNode rewrite(Sort sort, RelNode input) {
    Project project = input instanceof Project plain && !plain.containsOver() ? plain : null;
    RelNode source = project == null ? input : inputOf(project);
    if (!(source instanceof TableRead read) || sort.getCollation().getKeys().isEmpty()) {
      return null;
    }
    List<RelFieldCollation> keys = new ArrayList<>();
    for (RelFieldCollation key : sort.getCollation().getFieldCollations()) {
      int field = project == null ? key.getFieldIndex() : fieldBelow(project, key.getFieldIndex());
      TableColumn column = field < 0 ? null : read.columnAt(field);
      if (column == null || !column.isKey()) {
        return null;
      }
      keys.add(key.withFieldIndex(field));
    }
    RelNode ordered = read.withCollation(RelCollations.of(keys));
    RelNode rows =
        project == null ? ordered : project.copy(project.getTraitSet(), List.of(ordered));
    return sort.offset == null && sort.fetch == null
        ? rows
        : LogicalSort.create(rows, RelCollations.EMPTY, sort.offset, sort.fetch);
  }

  private static int fieldBelow(Project project, int field) {
    return project.getProjects().get(field) instanceof RexInputRef below ? below.getIndex() : -1;
  }
}
