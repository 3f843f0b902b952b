package io.ringsql.adapter.plan.write;

import static io.ringsql.adapter.plan.write.QuerySyntax.select;

import io.ringsql.adapter.analyze.builtin.BuiltIns;
import io.ringsql.adapter.parse.statement.BatchSyntax;
import io.ringsql.adapter.parse.statement.IfClause;
import io.ringsql.adapter.parse.statement.Modification;
import io.ringsql.adapter.parse.statement.SqlStatement;
import io.ringsql.adapter.parse.statement.TableName;
import io.ringsql.adapter.parse.statement.Using;
import io.ringsql.adapter.plan.PlannedQuery;
import io.ringsql.adapter.plan.QueryPlanner;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableColumn;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** Plans INSERT, UPDATE and DELETE. Whatever they read or compute is planned as a query. */
public record WritePlanner(QueryPlanner queries) {

  /** Returns the arguments that go straight to a column, so that any type fits the same plan. */
  public static BitSet untypedArguments(SqlStatement statement) {
    BitSet untyped = new BitSet();
    if (statement instanceof BatchSyntax batch) {
      for (BatchSyntax.Entry entry : batch.entries()) {
        bareArguments(entry.write()).forEach(place -> untyped.set(entry.firstArgument() + place));
      }
    } else if (statement instanceof Modification modification) {
      bareArguments(modification.write()).forEach(untyped::set);
    }
    return untyped;
  }

  private static IntStream bareArguments(SqlStatement.Write write) {
    List<SqlNode> values = new ArrayList<>();
    if (write instanceof SqlStatement.Insert insert) {
      rowsOf(insert.source()).forEach(values::addAll);
      if (insert.onConflict() != null) {
        insert.onConflict().assignments().forEach(assignment -> values.add(assignment.value()));
      }
    } else if (write instanceof SqlStatement.Update update) {
      update.assignments().forEach(assignment -> values.add(assignment.value()));
    }
    return values.stream()
        .filter(SqlDynamicParam.class::isInstance)
        .mapToInt(argument -> ((SqlDynamicParam) argument).getIndex());
  }

  public WritePlan batch(BatchSyntax batch) {
    return new BatchPlanner(this, batch).plan();
  }

  public WritePlan plan(Modification statement) {
    if (statement.with() != null) {
      queries.declare(statement.with());
    }
    Table table = writable(statement.write().table());
    if (statement.write() instanceof SqlStatement.Insert insert) {
      return insert(insert, table, new ReturningPlanner(queries, statement, table).plan(true));
    }
    SqlStatement.RowChange change = (SqlStatement.RowChange) statement.write();
    if (change.from() != null) {
      // The other tables cannot refer to the one that is written.
      var unused = queries.analyze(select(List.of(SqlIdentifier.STAR), change.from(), null));
    }
    SetClause set = setOf(change, table);
    RowIntegrity.checkUsing(table, set, change.using());
    boolean mayCreate =
        set != null
            && !RowIntegrity.needsRow(set)
            && !queries.writesStrictly()
            && change.from() == null
            && statement.returning().isEmpty()
            && (set.isCql() || change.ifClause() != null || !change.using().equals(Using.NOTHING));
    boolean hasKeys = !mayCreate && !table.hasCounters() && change.using().timestamp() == null;
    ChangePlanner planner =
        new ChangePlanner(
            queries, change, table, new ReturningPlanner(queries, statement, table).plan(hasKeys));
    if (set == null) {
      return planner.delete();
    }
    WritePlan ofExistingRows = planner.update(set);
    return mayCreate ? creatingMissingRows(change, set, ofExistingRows) : ofExistingRows;
  }

  private WritePlan insert(
      SqlStatement.Insert insert, Table table, WritePlan.@Nullable Returning returning) {
    WritePlan.Insert plain = plainInsert(insert);
    // A hidden key is always new.
    boolean strict =
        !table.hasHiddenKey() && (queries.writesStrictly() || numbersKey(insert, plain));
    WritePlan.ExistingRow existing = strict ? new WritePlan.ExistingRow.Fail() : null;
    if (insert.ifNotExists()) {
      existing = new WritePlan.ExistingRow.Keep();
    } else if (insert.onConflict() != null) {
      existing = new ConflictPlanner(queries, insert, insert.onConflict(), table).plan(returning);
    } else if (plain instanceof WritePlan.QueryInsert unguarded) {
      WritePlan.QueryInsert guarded = new GuardReader(queries, unguarded).read(insert.source());
      if (guarded.guard() != null) {
        plain = guarded;
        existing = new WritePlan.ExistingRow.KeepIfGuarded(guarded.guard());
      }
    }
    boolean overwrites =
        existing == null
            || (existing instanceof WritePlan.ExistingRow.KeepIfGuarded
                && !queries.writesStrictly());
    if (existing == null) {
      existing = RowIntegrity.ofUpsert(plain.omitted(), plain.defaulted());
      if (insert.using().timestamp() != null) {
        RowIntegrity.refuseLooking(existing, plain.omitted(), "With USING TIMESTAMP");
      }
    }
    if (overwrites && !(existing instanceof WritePlan.ExistingRow.Fail)) {
      RowIntegrity.checkExpiringUpsert(plain, insert.using());
    }
    if (existing == null) {
      return returning == null ? plain : new WritePlan.ReturningInsert(plain, returning);
    }
    refuseTimestamp(insert.using());
    return new WritePlan.ConditionalInsert(plain, existing, strict, returning);
  }

  boolean numbersKey(SqlStatement.Insert insert, WritePlan.Insert plan) {
    return GeneratedValues.numbersKey(insert, rowsOf(queries.withValues(insert).source()), plan);
  }

  WritePlan.Insert plainInsert(SqlStatement.Insert written) {
    SqlStatement.Insert insert = queries.withValues(written);
    Table table = queries.resolve(insert.table());
    checkInsertable(table);
    List<List<SqlNode>> rows = rowsOf(insert.source());
    PlannedQuery source = rows.isEmpty() ? queries.plan(insert.source()) : null;
    int width = source == null ? rows.get(0).size() : source.signature().columns().size();
    // Without names, the values are for the first columns.
    List<TableColumn> columns =
        insert.columns().isEmpty()
            ? table.visibleColumns().stream().limit(width).toList()
            : insert.columns().stream().map(table::column).toList();
    rows = GeneratedValues.overridden(insert.overriding(), columns, rows);
    OmittedColumns omitted = OmittedColumns.plan(queries, table, columns);
    RowLayout layout = omitted.layout(table, columns);
    if (source != null) {
      checkWidth(width, columns);
      return new WritePlan.QueryInsert(
          layout, omitted, UsingValues.of(insert.using()), source, null);
    }
    List<SqlNode> computed = new ArrayList<>();
    CellSources cells = new CellSources(computed);
    Set<TableColumn> defaulted = new HashSet<>(layout.columns());
    for (List<SqlNode> row : rows) {
      checkWidth(row.size(), columns);
      for (int i = 0; i < row.size(); i++) {
        cells.add(
            ColumnExpressions.spelledOut(queries, row.get(i), table, columns.get(i)),
            columns.get(i));
        if (row.get(i).getKind() != SqlKind.DEFAULT) {
          defaulted.remove(columns.get(i));
        }
      }
    }
    PlannedQuery query = computed.isEmpty() ? null : queries.plan(select(computed, null, null));
    return new WritePlan.ValuesInsert(
        layout, omitted, List.copyOf(defaulted), UsingValues.of(insert.using()), cells, query);
  }

  /** Returns null for a DELETE of whole rows. */
  private @Nullable SetClause setOf(SqlStatement.RowChange change, Table table) {
    if (change instanceof SqlStatement.Delete delete) {
      refuseTtl(delete);
      return delete.targets().isEmpty() ? null : SetClauseReader.read(queries, delete, table);
    }
    return SetClauseReader.read(queries, (SqlStatement.Update) change, table, false);
  }

  /** As on Cassandra, a statement that only CQL has needs no row, unless it says IF EXISTS. */
  private WritePlan creatingMissingRows(
      SqlStatement.RowChange change, SetClause set, WritePlan ofExistingRows) {
    IfClause ifClause = change.ifClause();
    if (ifClause == null ? set.isCql() : ifClause.condition() == null) {
      return ofExistingRows;
    }
    ChangePlanner byKey = new ChangePlanner(queries, change, set.layout().table());
    try {
      return new WritePlan.CreatingUpdate(
          byKey.updateInBatch(set), byKey.conditionInBatch(), ofExistingRows);
    } catch (RingSqlException e) {
      if (!QuerySyntax.isRefusal(e)) {
        throw e;
      }
      // It goes beyond CQL and needs a row, as with a stored value in SET or WRITETIME in IF.
      return ofExistingRows;
    }
  }

  static void refuseTtl(SqlStatement.Delete delete) {
    if (delete.using().ttl() != null) {
      throw SqlState.INVALID_STATEMENT.error("DELETE takes USING TIMESTAMP, but no TTL");
    }
  }

  static void refuseTimestamp(Using using) {
    if (using.timestamp() != null) {
      throw SqlState.INVALID_STATEMENT.error(
          "A write with IF, or that depends on stored values, cannot have USING TIMESTAMP:"
              + " the store picks a time after what it read. With writes=strict, every write is such, as is any INSERT whose key a sequence gives");
    }
  }

  Table writable(TableName name) {
    Table table = queries.resolve(name);
    checkWritable(table);
    return table;
  }

  private static void checkWritable(Table table) {
    BuiltIns.checkWritable(table);
    if (table.kind() == Table.Kind.VIEW) {
      throw SqlState.INVALID_STATEMENT.error(
          "%s is a materialized view, so it is read-only. Write to its base table",
          table.qualifiedName());
    }
  }

  public static void checkInsertable(Table table) {
    checkWritable(table);
    if (table.hasCounters()) {
      throw SqlState.INVALID_STATEMENT.error(
          "%s holds counters, so it takes UPDATE ... SET n = n + 1, and no INSERT",
          table.qualifiedName());
    }
  }

  /** Returns the rows of a VALUES list, or none for any other query. */
  private static List<List<SqlNode>> rowsOf(SqlNode source) {
    return source.getKind() == SqlKind.VALUES
        ? ((SqlCall) source)
            .getOperandList().stream().map(r -> ((SqlCall) r).getOperandList()).toList()
        : List.of();
  }

  private static void checkWidth(int values, List<TableColumn> columns) {
    if (values != columns.size()) {
      throw SqlState.INVALID_STATEMENT.error(
          "INSERT gives %d values for the %d columns %s",
          values, columns.size(), columns.stream().map(TableColumn::name).toList());
    }
  }
}
