package io.ringsql.adapter.execute.read;

import io.ringsql.adapter.analyze.builtin.BuiltInRead;
import io.ringsql.adapter.analyze.builtin.BuiltInTable;
import io.ringsql.adapter.analyze.builtin.Snapshot;
import io.ringsql.adapter.execute.Cursor;
import io.ringsql.adapter.execute.Execution;
import io.ringsql.adapter.execute.Operator;
import java.util.Iterator;
import org.apache.calcite.rel.RelNode;
import org.jspecify.annotations.Nullable;

/** The operators at the leaves of a plan. */
public final class TableReads {
  private TableReads() {}

  /** Returns null for a node that reads no table. */
  public static @Nullable Operator compile(RelNode node) {
    if (node instanceof BuiltInRead read) {
      return execution -> open(read.source(), execution);
    }
    return node instanceof BoundRead read ? read : null;
  }

  private static Cursor open(BuiltInTable table, Execution execution) {
    ReadContext context = ReadContext.of(execution);
    Snapshot snapshot =
        execution.state(
            Snapshot.class,
            Snapshot.class,
            () ->
                new Snapshot(
                    () -> context.store().refreshSchema(context.options().timeout()),
                    context.trace().history()));
    Iterator<@Nullable Object[]> rows = table.rows().apply(snapshot).iterator();
    return new Cursor() {
      @Override
      public @Nullable Object @Nullable [] next() {
        execution.cancellation().check();
        return rows.hasNext() ? rows.next() : null;
      }

      @Override
      public void close() {}
    };
  }
}
