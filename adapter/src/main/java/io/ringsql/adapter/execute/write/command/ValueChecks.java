package io.ringsql.adapter.execute.write.command;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.ringsql.adapter.execute.Cursor;
import io.ringsql.adapter.execute.operator.OperatorCompiler;
import io.ringsql.adapter.execute.query.Invocation;
import io.ringsql.adapter.execute.query.QueryPlan;
import io.ringsql.adapter.execute.query.QueryRun;
import io.ringsql.adapter.plan.read.Execution;
import io.ringsql.adapter.plan.write.ColumnExpressions;
import io.ringsql.adapter.plan.write.RowLayout;
import io.ringsql.adapter.type.runtime.Cancellation;
import io.ringsql.adapter.type.runtime.ExpressionContext;
import io.ringsql.adapter.type.runtime.MemoryPool;
import io.ringsql.adapter.type.runtime.PlanningThread;
import io.ringsql.adapter.type.value.ValueText;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.schema.ColumnRules;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableColumn;
import io.ringsql.storage.type.DataType;
import io.ringsql.storage.write.RowId;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Tests the values that are written against their columns' NOT NULL and CHECK constraints. */
public final class ValueChecks {
  private record Form(String column, DataType type, ColumnRules.Check check) {}

  private static final int MAX_PLANS = 4096;

  /** A check uses nothing but its column, so one plan serves every statement and store. */
  private static final Cache<Form, QueryPlan> PLANS =
      Caffeine.newBuilder().executor(Runnable::run).softValues().maximumSize(MAX_PLANS).build();

  private ValueChecks() {}

  /** Converts a row of an INSERT to its columns' types, and checks it. */
  public static @Nullable Object[] converted(
      RowLayout layout, @Nullable Object[] given, Invocation invocation) {
    @Nullable Object[] row = layout.convert(given, invocation.zone());
    if (layout.isConstrained()) {
      Table table = layout.table();
      boolean makesRow = layout.clustering(row).size() == table.clustering().size();
      for (TableColumn column : table.columns()) {
        if (!column.rules().notNull() && column.rules().checks().isEmpty()) {
          continue;
        }
        int place = layout.columns().indexOf(column);
        boolean written =
            column.isStatic() ? place >= 0 : makesRow || table.partitionKey().contains(column);
        if (written) {
          check(table, column, place < 0 ? null : row[place], invocation);
        }
      }
    }
    return row;
  }

  /** Checks the key of a row that an UPDATE may make. */
  public static void checkKey(RowId row, Invocation invocation) {
    List<Object> values = new ArrayList<>(row.partition().values());
    values.addAll(row.clustering());
    List<TableColumn> key = row.table().primaryKey();
    for (int i = 0; i < values.size(); i++) {
      checkStoredKey(row.table(), key.get(i), values.get(i), invocation);
    }
  }

  /** Checks a key's value, which cannot be rounded, since it would then name another row. */
  public static void checkStoredKey(
      Table table, TableColumn column, Object value, Invocation invocation) {
    if (column.rules().size() != null
        && column
                .type()
                .compare(value, requireNonNull(RowLayout.convert(value, column, invocation.zone())))
            != 0) {
      throw SqlState.INVALID_DATA.error(
          "The key %s does not fit column '%s' of %s as it is",
          ValueText.excerpt(value), column.name(), table.qualifiedName());
    }
    check(table, column, value, invocation);
  }

  /** Checks the whole value of a column, as it is stored. */
  public static void check(
      Table table, TableColumn column, @Nullable Object value, Invocation invocation) {
    check(
        table,
        column,
        value,
        check ->
            new QueryRun(
                    plan(column, check, invocation),
                    invocation.withArguments(Collections.singletonList(value)),
                    false)
                .open());
  }

  /** Returns a value as its column would store it, having checked it with no store or session. */
  public static @Nullable Object checked(
      Table table, TableColumn column, @Nullable Object value, ZoneId zone) {
    Object stored = RowLayout.convert(value, column, zone);
    check(
        table,
        column,
        stored,
        check -> {
          Cancellation never = new Cancellation();
          QueryPlan plan = plan(column, check, never);
          @Nullable Object[] variables =
              Arrays.copyOf(new @Nullable Object[] {stored}, plan.planned().variableCount());
          ExpressionContext.Environment environment =
              new ExpressionContext.Environment(
                  Instant.ofEpochMilli(System.currentTimeMillis()), zone, table.keyspace(), null);
          return plan.operator()
              .rows(
                  new Execution(
                      variables, environment, MemoryPool.PROCESS, never, null, null, null));
        });
    return stored;
  }

  private static void check(
      Table table,
      TableColumn column,
      @Nullable Object value,
      Function<ColumnRules.Check, Cursor> violations) {
    ColumnRules rules = column.rules();
    if (value == null && rules.notNull()) {
      throw SqlState.MISSING_KEY.error(
          "Column '%s' of %s cannot be null%s",
          column.name(), table.qualifiedName(), column.type().isMultiCell() ? " or empty" : "");
    }
    for (ColumnRules.Check check : rules.checks()) {
      try (Cursor violation = violations.apply(check)) {
        if (violation.next() != null) {
          throw SqlState.CHECK_VIOLATION.error(
              "The value %s violates check constraint \"%s\" of %s: %s",
              ValueText.excerpt(value),
              check.name(),
              table.qualifiedName(),
              check.condition(column.name()));
        }
      }
    }
  }

  /** Fails if a check's condition is not a valid one. */
  public static QueryPlan plan(TableColumn column, ColumnRules.Check check, Invocation invocation) {
    return plan(column, check, invocation.cancellation());
  }

  private static QueryPlan plan(
      TableColumn column, ColumnRules.Check check, Cancellation cancellation) {
    Form form = new Form(column.name(), column.type(), check);
    QueryPlan plan = PLANS.getIfPresent(form);
    if (plan == null) {
      plan =
          PlanningThread.plan(
              cancellation,
              () ->
                  QueryPlan.compile(
                      ColumnExpressions.violation(
                          column, check, new OperatorCompiler().expressions()::compile)));
      PLANS.put(form, plan);
    }
    return plan;
  }
}
