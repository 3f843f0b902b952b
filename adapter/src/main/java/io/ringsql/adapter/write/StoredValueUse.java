package io.ringsql.adapter.write;

import io.ringsql.adapter.expression.CellFunction;
import io.ringsql.storage.schema.Table;
import java.util.Set;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.util.ImmutableBitSet;

/** Finds out whether a write depends on what its rows hold outside their primary key. */
final class StoredValueUse {
  private StoredValueUse() {}

  /** Looks at a write's query as Calcite first gives it: a projection of a filtered table. */
  static boolean in(RelNode query, Table table) {
    ImmutableBitSet.Builder used = ImmutableBitSet.builder();
    for (RelNode node = query; !node.getInputs().isEmpty(); node = node.getInput(0)) {
      Set<CorrelationId> rowVariables = node.getVariablesSet();
      node.accept(
          new RexShuttle() {
            @Override
            public RexNode visitInputRef(RexInputRef column) {
              used.set(column.getIndex());
              return column;
            }

            @Override
            public RexNode visitCall(RexCall call) {
              return call.op instanceof CellFunction ? call : super.visitCall(call);
            }

            @Override
            public RexNode visitSubQuery(RexSubQuery subquery) {
              rowVariables.forEach(
                  row -> used.addAll(RelOptUtil.correlationColumns(row, subquery.rel)));
              return super.visitSubQuery(subquery);
            }
          });
    }
    return used.build().asList().stream().anyMatch(i -> !table.columns().get(i).isKey());
  }
}
