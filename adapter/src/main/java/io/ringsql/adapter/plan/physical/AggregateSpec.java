package io.ringsql.adapter.plan.physical;

import io.ringsql.adapter.type.Domain;
import io.ringsql.storage.vector.ColumnVector;
import io.ringsql.storage.vector.ConstantVector;
import io.ringsql.storage.vector.RowBatch;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * One call of an aggregate function. Its arguments and keys are columns of the input.
 *
 * @param argumentDomain the domain of the first argument, or NULL if there is none
 * @param ranking the comparator that MIN, MAX, ARG_MIN, ARG_MAX and MODE use
 * @param order the sort keys of WITHIN GROUP, or of an ORDER BY inside the call
 * @param distinctKeys the key columns of WITHIN DISTINCT, or null
 * @param filter the column that FILTER tests, or -1
 * @param keepsNulls whether a function that gathers values takes nulls too
 * @param takesJson whether the gathered value is JSON already, and so is nested and not quoted
 */
public record AggregateSpec(
    AggregateFunction function,
    List<Integer> arguments,
    Domain argumentDomain,
    Domain resultDomain,
    @Nullable Comparator<Object> ranking,
    List<SortKey> order,
    boolean distinct,
    @Nullable List<Integer> distinctKeys,
    int filter,
    boolean keepsNulls,
    boolean takesJson) {

  /** Returns a batch of the input in which the columns that this does not read are null. */
  public RowBatch narrow(RowBatch rows) {
    ColumnVector[] columns = new ColumnVector[rows.width()];
    Arrays.fill(columns, new ConstantVector(null, rows.size()));
    IntConsumer keep = column -> columns[column] = rows.column(column);
    arguments.forEach(keep::accept);
    order.forEach(key -> keep.accept(key.column()));
    if (distinctKeys != null) {
      distinctKeys.forEach(keep::accept);
    }
    if (filter >= 0) {
      keep.accept(filter);
    }
    return RowBatch.of(rows.size(), columns);
  }
}
