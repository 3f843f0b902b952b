package io.ringsql.adapter.analyze.builtin;

import org.apache.calcite.plan.Convention;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.AbstractRelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.type.RelDataType;

/** All the rows of a built-in table. It reads no stored row, so the guard never sees it. */
public final class BuiltInRead extends AbstractRelNode {
  private final BuiltInTable source;

  public BuiltInRead(RelOptCluster cluster, BuiltInTable source, RelDataType rowType) {
    super(cluster, cluster.traitSetOf(Convention.NONE));
    this.source = source;
    this.rowType = rowType;
  }

  public BuiltInTable source() {
    return source;
  }

  public String tableName() {
    return source.definition().qualifiedName();
  }

  @Override
  public RelWriter explainTerms(RelWriter writer) {
    return super.explainTerms(writer).item("table", tableName());
  }
}
