package io.ringsql.adapter.execute.subquery;

import io.ringsql.adapter.execute.Cursor;
import io.ringsql.adapter.execute.Operator;
import io.ringsql.adapter.execute.buffer.KeySet;
import io.ringsql.adapter.execute.buffer.TupleSet;
import io.ringsql.adapter.execute.memory.MemoryAccount;
import io.ringsql.adapter.plan.physical.Scalar;
import io.ringsql.adapter.plan.read.Execution;
import io.ringsql.adapter.type.value.RowKey;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.read.Filter.Relation;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/** How each kind of subquery is answered from its rows. */
public final class SubqueryAnswers {
  private SubqueryAnswers() {}

  public static Answer.Reader to(Scalar.OfSubquery.Question question) {
    return switch (question) {
      case VALUE -> (rows, execution, memory) -> constant(onlyValue(rows, execution));
      case EXISTS -> (rows, execution, memory) -> constant(hasRows(rows, execution));
      case UNIQUE -> (rows, execution, memory) -> constant(isUnique(rows, execution, memory));
      case IN -> Membership::new;
    };
  }

  public static Answer.Reader some(Relation relation, Comparator<Object> order) {
    return (rows, execution, memory) -> new Extremes(rows, execution, relation, order);
  }

  private static Answer constant(@Nullable Object value) {
    return compared -> value;
  }

  private static @Nullable Object onlyValue(Operator rows, Execution execution) {
    try (Cursor cursor = rows.rows(execution)) {
      @Nullable Object[] row = cursor.next();
      if (row != null && cursor.next() != null) {
        throw SqlState.MORE_THAN_ONE_ROW.error(
            "A subquery that is used as a value returned more than one row");
      }
      return row == null ? null : row[0];
    }
  }

  private static boolean hasRows(Operator rows, Execution execution) {
    try (Cursor cursor = rows.rows(execution)) {
      return cursor.next() != null;
    }
  }

  private static boolean isUnique(Operator rows, Execution execution, MemoryAccount memory) {
    KeySet seen = new KeySet(memory);
    try (Cursor cursor = rows.rows(execution)) {
      for (@Nullable Object[] row = cursor.next(); row != null; row = cursor.next()) {
        if (!TupleSet.hasNull(row) && !seen.add(RowKey.ofRow(row))) {
          return false;
        }
      }
      return true;
    }
  }
}
