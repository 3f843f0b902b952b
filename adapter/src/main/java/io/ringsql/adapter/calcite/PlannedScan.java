package io.ringsql.adapter.calcite;

import io.ringsql.adapter.execute.result.Result;
import java.util.stream.Stream;
import org.apache.calcite.DataContext;
import org.apache.calcite.adapter.enumerable.EnumerableConvention;
import org.apache.calcite.adapter.enumerable.EnumerableRel;
import org.apache.calcite.adapter.enumerable.EnumerableRelImplementor;
import org.apache.calcite.adapter.enumerable.JavaRowFormat;
import org.apache.calcite.adapter.enumerable.PhysTypeImpl;
import org.apache.calcite.linq4j.tree.Blocks;
import org.apache.calcite.linq4j.tree.Expressions;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptTable;
import org.apache.calcite.rel.AbstractRelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.metadata.RelMetadataQuery;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.runtime.Bindable;
import org.apache.calcite.util.BuiltInMethod;
import org.jspecify.annotations.Nullable;

/**
 * Reads what a query needs of a table. It is no TableScan, which rules take for the whole table.
 */
final class PlannedScan extends AbstractRelNode implements EnumerableRel {
  private final RelOptTable table;
  private final Need need;

  PlannedScan(RelOptCluster cluster, RelOptTable table, Need need) {
    super(cluster, cluster.traitSetOf(EnumerableConvention.INSTANCE));
    this.table = table;
    this.need = need;
  }

  @Override
  protected RelDataType deriveRowType() {
    return table.getRowType();
  }

  @Override
  public double estimateRowCount(RelMetadataQuery metadata) {
    return table.getRowCount();
  }

  @Override
  public RelWriter explainTerms(RelWriter writer) {
    return writer
        .item("table", table.getQualifiedName())
        .item("fields", need.fields())
        .itemIf(
            "restriction", need.restriction(), !need.restriction().equals(PushedCondition.none()))
        .itemIf("limit", need.limit(), !need.limit().isEmpty());
  }

  @Override
  public Result implement(EnumerableRelImplementor implementor, Prefer preference) {
    Constants constants =
        new Constants(
            Stream.concat(need.restriction().constants(), need.limit().stream()), getCluster());
    Bindable<@Nullable Object> query =
        new ScanQuery(table.unwrapOrThrow(MountedTable.class), getRowType(), need, constants);
    return implementor.result(
        PhysTypeImpl.of(implementor.getTypeFactory(), getRowType(), JavaRowFormat.ARRAY),
        Blocks.toFunctionBlock(
            Expressions.call(
                implementor.stash(query, Bindable.class),
                BuiltInMethod.BINDABLE_BIND.method,
                DataContext.ROOT)));
  }
}
