package io.ringsql.adapter.execute.write.insert;

import io.ringsql.adapter.execute.Cursor;
import io.ringsql.adapter.execute.query.Invocation;
import io.ringsql.adapter.execute.query.QueryPlan;
import io.ringsql.adapter.execute.query.QueryRun;
import io.ringsql.adapter.execute.result.Result;
import io.ringsql.adapter.execute.write.command.Spool;
import io.ringsql.adapter.plan.physical.Signature;
import io.ringsql.adapter.plan.write.AbsenceGuard;
import io.ringsql.adapter.plan.write.RowLayout;
import io.ringsql.adapter.plan.write.UsingValues;
import io.ringsql.storage.type.DataType;
import io.ringsql.storage.type.ScalarType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** INSERT ... SELECT, which streams. With a guard, each row ends with whether that covers it. */
public final class InsertQuery extends Insertion {
  private final QueryPlan query;

  private final @Nullable AbsenceGuard guard;

  public InsertQuery(
      RowLayout layout,
      RowDefaults defaults,
      UsingValues using,
      QueryPlan query,
      @Nullable AbsenceGuard guard) {
    super(layout, defaults, using, query);
    this.guard = guard;
    this.query = query;
  }

  @Override
  protected Signature signatureOfRows() {
    return new Signature(query.signature().parameters(), List.of());
  }

  @Override
  public Result execute(Invocation invocation) {
    long count =
        writeEach(
            rows(invocation),
            typesOf(layout.columns()),
            query.readsOf(table()) > 0 || layout.isConstrained(),
            invocation,
            row -> List.of(insertion(row, invocation)));
    return new Result.Count(count, invocation.warnings());
  }

  @Override
  Cursor allRows(Invocation invocation) {
    List<DataType> types = new ArrayList<>(typesOf(layout.columns()));
    if (guard != null) {
      types.add(ScalarType.BOOLEAN);
    }
    return Spool.of(rows(invocation), types);
  }

  @Override
  long write(Cursor rows, Invocation invocation) {
    return writeEach(
        rows,
        typesOf(layout.columns()),
        false,
        invocation,
        row -> List.of(insertion(row, invocation)));
  }

  private Cursor rows(Invocation invocation) {
    UnaryOperator<@Nullable Object[]> completion = defaults.completion(layout, invocation);
    return new QueryRun(query, invocation.forAllRows(), false)
        .bySize()
        .open()
        .map(row -> converted(row, completion));
  }

  private @Nullable Object[] converted(
      @Nullable Object[] selected, UnaryOperator<@Nullable Object[]> completion) {
    if (guard == null) {
      return completion.apply(selected);
    }
    @Nullable Object[] own =
        completion.apply(Arrays.copyOf(selected, selected.length - guard.width()));
    @Nullable Object[] row = Arrays.copyOf(own, own.length + 1);
    row[own.length] = guard.covers(selected, own, layout);
    return row;
  }
}
