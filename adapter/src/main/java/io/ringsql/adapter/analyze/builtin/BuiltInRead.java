package io.ringsql.adapter.analyze.builtin;

import io.ringsql.adapter.execute.Cursor;
import io.ringsql.adapter.execute.Operator;
import io.ringsql.adapter.execute.operator.CompiledByRel;
import io.ringsql.adapter.execute.operator.OperatorCompiler;
import java.util.Iterator;
import org.apache.calcite.plan.Convention;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.AbstractRelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/** All the rows of a built-in table. It reads no stored row, so the guard never sees it. */
public final class BuiltInRead extends AbstractRelNode implements CompiledByRel {
  private final BuiltInTable source;

  public BuiltInRead(RelOptCluster cluster, BuiltInTable source, RelDataType rowType) {
    super(cluster, cluster.traitSetOf(Convention.NONE));
    this.source = source;
    this.rowType = rowType;
  }

  public String tableName() {
    return source.definition().qualifiedName();
  }

  @Override
  public Operator compile(OperatorCompiler compiler) {
    return execution -> {
      Iterator<@Nullable Object[]> rows = source.rows().apply(Snapshot.of(execution)).iterator();
      return new Cursor() {
        @Override
        public @Nullable Object @Nullable [] next() {
          execution.cancellation().check();
          return rows.hasNext() ? rows.next() : null;
        }

        @Override
        public void close() {}
      };
    };
  }

  @Override
  public RelWriter explainTerms(RelWriter writer) {
    return super.explainTerms(writer).item("table", tableName());
  }
}
