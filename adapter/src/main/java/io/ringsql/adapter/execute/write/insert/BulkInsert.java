package io.ringsql.adapter.execute.write.insert;

import com.google.common.collect.Iterators;
import io.ringsql.adapter.execute.Cursor;
import io.ringsql.adapter.execute.operator.OperatorCompiler;
import io.ringsql.adapter.execute.query.Command;
import io.ringsql.adapter.execute.query.Invocation;
import io.ringsql.adapter.execute.result.Result;
import io.ringsql.adapter.execute.write.pipeline.RowWrite;
import io.ringsql.adapter.execute.write.pipeline.WritePipeline;
import io.ringsql.adapter.plan.QueryPlanner;
import io.ringsql.adapter.plan.physical.Signature;
import io.ringsql.adapter.plan.write.OmittedColumns;
import io.ringsql.adapter.plan.write.RowIntegrity;
import io.ringsql.adapter.plan.write.RowLayout;
import io.ringsql.adapter.plan.write.UsingValues;
import io.ringsql.adapter.plan.write.WritePlan;
import io.ringsql.adapter.plan.write.WritePlanner;
import io.ringsql.adapter.session.settings.WriteMode;
import io.ringsql.adapter.type.runtime.PlanningThread;
import io.ringsql.storage.read.Page;
import io.ringsql.storage.read.Pages;
import io.ringsql.storage.read.ReadRequest;
import io.ringsql.storage.read.Source;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableColumn;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes what an INSERT for each of a program's rows would, with nothing to parse. */
public final class BulkInsert extends Insertion {
  private final Function<Invocation, Cursor> checkedRows;
  private final boolean areNew;

  /** Takes rows that have their defaults, and are converted and checked. */
  BulkInsert(
      RowLayout layout,
      RowDefaults defaults,
      Function<Invocation, Cursor> checkedRows,
      boolean areNew) {
    super(layout, defaults, UsingValues.NOTHING, null);
    this.checkedRows = checkedRows;
    this.areNew = areNew;
  }

  /** The rows stream, so each is checked only when its turn comes. */
  private BulkInsert(
      RowLayout layout,
      RowDefaults defaults,
      Iterator<List<@Nullable Object>> rows,
      boolean areNew) {
    this(
        layout,
        defaults,
        invocation -> {
          Iterator<@Nullable Object[]> given = Iterators.transform(rows, List::toArray);
          return Cursor.of(given).map(defaults.completion(layout, invocation));
        },
        areNew);
  }

  /**
   * It is not atomic, and its failure says how many rows were applied. With {@code writes=strict}
   * it fails on a key that exists.
   *
   * @param areNew whether no row is there yet or comes twice, so that a NULL has nothing to clear
   */
  public static void run(
      Table table,
      List<TableColumn> columns,
      Iterator<List<@Nullable Object>> rows,
      boolean areNew,
      Invocation invocation) {
    WritePlanner.checkInsertable(table);
    OmittedColumns omitted = omitted(table, columns, invocation);
    BulkInsert insert =
        new BulkInsert(omitted.layout(table, columns), RowDefaults.compile(omitted), rows, areNew);
    insert.command(areNew ? null : existingRow(table, omitted, invocation)).execute(invocation);
  }

  /** Says whether a table has any row that new ones could replace. */
  public static boolean hasRows(Table table, Invocation invocation) {
    try (Pages pages = readAnyRow(table, invocation)) {
      for (Page page = pages.next(); page != null; page = pages.next()) {
        if (!page.rows().isEmpty()) {
          return true;
        }
      }
      return false;
    }
  }

  static Pages readAnyRow(Table table, Invocation invocation) {
    ReadRequest any =
        ReadRequest.of(table, Source.everything()).withSelectors(List.of()).withLimits(1, 1);
    return invocation.store().read(any, invocation.options());
  }

  /** Returns what to do where a row has the key, or null if rows can be written without looking. */
  static WritePlan.@Nullable ExistingRow existingRow(
      Table table, OmittedColumns omitted, Invocation invocation) {
    if (table.hasHiddenKey()) {
      return null;
    }
    return invocation.settings().writes() == WriteMode.STRICT
        ? new WritePlan.ExistingRow.Fail()
        : RowIntegrity.ofUpsert(omitted, omitted.columns());
  }

  Command command(WritePlan.@Nullable ExistingRow existing) {
    return existing == null ? this : new ConditionalInsert(this, existing, null, false, null);
  }

  /**
   * Writes a query's rows to a new table, and returns their number. It fails on two with one key.
   */
  public static long fill(
      Table table, List<TableColumn> columns, Cursor rows, Invocation invocation) {
    BulkInsert insert = ofNewRows(table, columns, rows, invocation);
    Command command =
        insert.command(table.hasHiddenKey() ? null : new WritePlan.ExistingRow.Fail());
    return ((Result.Count) command.execute(invocation)).count();
  }

  /**
   * Writes rows to a table that the caller drops on a failure, which therefore does not say how far
   * it got. Two rows with one key are merged. It returns the number of rows that it was given.
   */
  public static long load(
      Table table, List<TableColumn> columns, Cursor rows, Invocation invocation) {
    BulkInsert insert = ofNewRows(table, columns, rows, invocation);
    Cursor checked = insert.allRows(invocation);
    WritePipeline pipeline = new WritePipeline(table, invocation);
    try {
      for (@Nullable Object[] row = checked.next(); row != null; row = checked.next()) {
        pipeline.add(List.of(insert.insertion(row, invocation).withoutNulls()));
      }
      pipeline.finish();
    } finally {
      pipeline.settle();
    }
    return pipeline.applied();
  }

  private static BulkInsert ofNewRows(
      Table table, List<TableColumn> columns, Cursor rows, Invocation invocation) {
    Iterator<List<@Nullable Object>> values =
        Stream.generate(() -> Optional.ofNullable(rows.next()))
            .takeWhile(Optional::isPresent)
            .<List<@Nullable Object>>map(row -> Arrays.asList(row.orElseThrow()))
            .iterator();
    OmittedColumns omitted = omitted(table, columns, invocation);
    return new BulkInsert(
        omitted.layout(table, columns), RowDefaults.compile(omitted), values, true);
  }

  static OmittedColumns omitted(Table table, List<TableColumn> columns, Invocation invocation) {
    if (OmittedColumns.of(table, columns).isEmpty()) {
      return OmittedColumns.NONE;
    }
    QueryPlanner queries =
        new QueryPlanner(
            invocation.store().schema(),
            table.keyspace(),
            invocation.settings(),
            List.of(),
            new OperatorCompiler().expressions()::compile);
    return PlanningThread.plan(
        invocation.cancellation(), () -> OmittedColumns.plan(queries, table, columns));
  }

  @Override
  protected Signature signatureOfRows() {
    return Signature.NONE;
  }

  @Override
  public Result execute(Invocation invocation) {
    return new Result.Count(write(allRows(invocation), invocation), invocation.warnings());
  }

  @Override
  Cursor allRows(Invocation invocation) {
    return checkedRows.apply(invocation);
  }

  @Override
  long write(Cursor checked, Invocation invocation) {
    return new WritePipeline(table(), invocation)
        .writeAll(
            () -> {
              @Nullable Object[] row = checked.next();
              if (row == null) {
                return null;
              }
              RowWrite write = insertion(row, invocation);
              return List.of(areNew ? write.withoutNulls() : write);
            });
  }
}
