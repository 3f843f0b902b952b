package io.ringsql.adapter.plan.rule;

import io.ringsql.adapter.analyze.algebra.TableRead;
import io.ringsql.adapter.analyze.algebra.Trees;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/** Gives a read the conditions on its columns. Each execution decides what the store takes. */
final class FilterIntoReadRule extends Rewrite<Filter> {
  FilterIntoReadRule() {
    super(Filter.class);
  }

  @Override
  @Nullable RelNode rewrite(Filter filter, RelNode input) {
    if (!(input instanceof TableRead read)) {
      return null;
    }
    List<RexNode> taken = new ArrayList<>(read.conjuncts());
    List<RexNode> kept = new ArrayList<>();
    for (RexNode conjunct : RelOptUtil.conjunctions(filter.getCondition())) {
      if (canTake(read, conjunct)) {
        taken.add(overTableColumns(conjunct, read));
      } else {
        kept.add(conjunct);
      }
    }
    if (taken.size() == read.conjuncts().size() && !kept.isEmpty()) {
      return null;
    }
    return filtered(read.withConjuncts(taken), kept);
  }

  private static boolean canTake(TableRead read, RexNode conjunct) {
    return RelOptUtil.InputFinder.bits(conjunct).asList().stream()
        .allMatch(field -> read.columnAt(field) != null);
  }

  private static RexNode overTableColumns(RexNode conjunct, TableRead read) {
    return Trees.replaceFields(
        conjunct,
        field -> {
          int column = read.table().columns().indexOf(read.columnAt(field.getIndex()));
          return new RexInputRef(column, field.getType());
        });
  }
}
