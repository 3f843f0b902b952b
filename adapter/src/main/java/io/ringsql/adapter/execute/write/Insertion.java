package io.ringsql.adapter.execute.write;

import io.ringsql.adapter.execute.Cursor;
import io.ringsql.adapter.parse.statement.Using;
import io.ringsql.adapter.plan.Invocation;
import io.ringsql.adapter.plan.QueryPlan;
import org.jspecify.annotations.Nullable;

/** An INSERT of either kind. */
abstract class Insertion extends WriteCommand {
  Insertion(RowLayout layout, Using using, @Nullable QueryPlan query) {
    super("Insert into", layout, using, query);
  }

  /** Finds and converts every row, before it returns the first. */
  abstract Cursor allRows(Invocation invocation);
}
