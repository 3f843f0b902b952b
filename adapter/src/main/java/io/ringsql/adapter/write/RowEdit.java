package io.ringsql.adapter.write;

import io.ringsql.adapter.plan.Invocation;
import io.ringsql.storage.type.DataType;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** What an UPDATE or DELETE does to one row, in two steps between which the row can be spooled. */
interface RowEdit {
  /** Returns what turns a row of the query into an edit: its primary key, and what to write. */
  UnaryOperator<@Nullable Object[]> editor(Invocation invocation);

  /** Returns the types of an edit's fields. */
  List<DataType> editTypes();

  List<RowWrite> writes(@Nullable Object[] edit, long timestamp);
}
