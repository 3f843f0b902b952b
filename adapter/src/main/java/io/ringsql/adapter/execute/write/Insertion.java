package io.ringsql.adapter.execute.write;

import io.ringsql.adapter.execute.Cursor;
import io.ringsql.adapter.execute.query.Invocation;
import io.ringsql.adapter.execute.query.QueryPlan;
import io.ringsql.adapter.plan.write.RowLayout;
import io.ringsql.adapter.plan.write.UsingValues;
import org.jspecify.annotations.Nullable;

/** An INSERT of either kind. */
abstract class Insertion extends WriteCommand {
  Insertion(RowLayout layout, UsingValues using, @Nullable QueryPlan query) {
    super("Insert into", layout, using, query);
  }

  /** Finds and converts every row, before it returns the first. */
  abstract Cursor allRows(Invocation invocation);
}
