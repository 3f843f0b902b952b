package io.ringsql.adapter.session.command;

import io.ringsql.adapter.execute.query.Invocation;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.schema.ColumnRules;
import io.ringsql.storage.schema.ColumnRules.Phase;
import io.ringsql.storage.schema.Keyspace;
import io.ringsql.storage.schema.SavedViewChange;
import io.ringsql.storage.schema.Schema;
import io.ringsql.storage.schema.SchemaChange;
import io.ringsql.storage.schema.SchemaChange.NewColumn;
import io.ringsql.storage.schema.SequenceChange;
import io.ringsql.storage.schema.SummaryChange;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableChange;
import io.ringsql.storage.schema.TableColumn;
import io.ringsql.storage.schema.TypeChange;
import io.ringsql.storage.schema.ViewChange;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Makes the changes of one statement, and brings the rows that exist in line with new rules.
 *
 * <p>A rule first binds new writes, in a {@link Phase} that says so. Then the old rows are checked
 * or filled, and only then is the column ready. If a step fails, those before it are undone. If the
 * process dies, the phase stays in the schema until the statement is run again.
 */
final class SchemaChangeRun {
  private final Invocation invocation;
  private final ExistingRows rows;
  private final Deque<SchemaChange> undo = new ArrayDeque<>();
  private boolean lostData;

  SchemaChangeRun(Invocation invocation) {
    this.invocation = invocation;
    this.rows = new ExistingRows(invocation);
  }

  void run(List<SchemaChange> changes) {
    changes.forEach(this::verifyExpressions);
    try {
      withDropsLast(changes).forEach(this::make);
    } catch (RingSqlException e) {
      throw undone(e);
    }
  }

  /** A drop cannot be undone, so it waits for what can fail, unless that needs the name. */
  private static List<SchemaChange> withDropsLast(List<SchemaChange> changes) {
    Set<String> added = new HashSet<>();
    for (SchemaChange change : changes) {
      if (change instanceof SchemaChange.AddColumns add) {
        add.columns().forEach(column -> added.add(column.name()));
      }
    }
    boolean altersTable =
        !added.isEmpty() || changes.stream().anyMatch(TableChange.SetRules.class::isInstance);
    boolean reusesName =
        changes.stream()
            .anyMatch(
                change ->
                    change instanceof SchemaChange.DropColumns drop
                        && !Collections.disjoint(drop.columns(), added));
    boolean renamesKeys = changes.stream().anyMatch(TableChange.SetKeyNames.class::isInstance);
    return !altersTable
            || reusesName
            || renamesKeys
            || changes.stream().anyMatch(SchemaChange.CreateTable.class::isInstance)
        ? changes
        : changes.stream().sorted(Comparator.comparing(SchemaChangeRun::isDrop)).toList();
  }

  private static boolean isDrop(SchemaChange change) {
    return change instanceof SchemaChange.DropColumns
        || change instanceof SchemaChange.DropIndex
        || change instanceof ViewChange.Drop
        || change instanceof SavedViewChange.Drop
        || change instanceof SummaryChange.Drop
        || change instanceof SchemaChange.DropTable
        || change instanceof SchemaChange.DropKeyspace
        || change instanceof SchemaChange.Truncate
        || change instanceof TypeChange.Drop
        || change instanceof SequenceChange.Drop;
  }

  private void verifyExpressions(SchemaChange change) {
    if (change instanceof SchemaChange.CreateTable create && create.definition().hasRules()) {
      Keyspace keyspace =
          invocation
              .store()
              .refreshSchema(invocation.settings().timeout())
              .keyspace(create.definition().keyspace());
      for (TableColumn column : create.definition().columns()) {
        verify(keyspace, new NewColumn(column.name(), column.type(), false, column.rules()));
      }
    } else if (change instanceof SchemaChange.AddColumns add) {
      add.columns().forEach(column -> verify(schema().keyspace(add.keyspace()), column));
    }
  }

  private void verify(Keyspace known, NewColumn column) {
    if (!column.rules().isEmpty()) {
      rows.verifyExpressions(
          known.name(),
          new TableColumn(
              0,
              column.name(),
              known.resolve(column.type()),
              TableColumn.Role.REGULAR,
              false,
              column.rules()));
    }
  }

  private void make(SchemaChange change) {
    if (change instanceof SchemaChange.AddColumns add) {
      addColumns(add);
    } else if (change instanceof TableChange.SetRules set) {
      setRules(set);
    } else {
      send(change);
      lostData |= isDrop(change);
      if (change instanceof TableChange.SetKeyNames set) {
        undo.push(
            new TableChange.SetKeyNames(set.keyspace(), set.table(), set.after(), set.before()));
      } else if (change instanceof TableChange.RenameColumn rename) {
        undo.push(
            new TableChange.RenameColumn(
                rename.keyspace(), rename.table(), rename.newName(), rename.column()));
      } else if (change instanceof SequenceChange.Create create && !create.ifNotExists()) {
        undo.push(new SequenceChange.Drop(create.keyspace(), create.sequence().name(), true));
      }
    }
  }

  private void addColumns(SchemaChange.AddColumns add) {
    Table before = schema().table(add.keyspace(), add.table());
    List<NewColumn> started = new ArrayList<>();
    for (NewColumn column : add.columns()) {
      ColumnRules rules = column.rules();

      boolean validates = rules.notNull() || !rules.checks().isEmpty();
      if (fills(rules) || validates) {
        refuseIfViewed(before);
        // Even with nothing to fill, so that a second run knows the column as an unfinished one.
        rules = rules.withPhase(Phase.FILLING);
      }
      started.add(new NewColumn(column.name(), column.type(), column.isStatic(), rules));
    }
    // A column that another client has just added is not this statement's to fill or to drop.
    boolean plain = started.equals(add.columns());
    try {
      send(
          new SchemaChange.AddColumns(
              add.keyspace(), add.table(), started, add.ifNotExists() && plain));
    } catch (RingSqlException e) {
      throw e.state() == SqlState.DUPLICATE_COLUMN && add.ifNotExists()
          ? SqlState.SCHEMA_CHANGED.error(e, "%s", e.getMessage())
          : e;
    }
    if (!add.ifNotExists() || !plain) {
      undo.push(
          new SchemaChange.DropColumns(
              add.keyspace(), add.table(), started.stream().map(NewColumn::name).toList(), true));
    }
    for (NewColumn added : started) {
      ColumnRules rules = added.rules();
      if (rules.phase() != Phase.READY) {
        Table table = schema().table(add.keyspace(), add.table());
        if (fills(rules)) {
          rows.fill(table, table.column(added.name()));
        } else {
          rows.validate(table, table.column(added.name()));
        }
        send(
            new TableChange.SetRules(
                add.keyspace(), add.table(), added.name(), rules, rules.withPhase(Phase.READY)));
      }
    }
  }

  private static boolean fills(ColumnRules rules) {
    return rules.defaultValue() != null || rules.identity() != null;
  }

  /** The views would show the column before it is filled, and keep a failure from dropping it. */
  private void refuseIfViewed(Table table) {
    List<Table> views = schema().keyspace(table.keyspace()).viewsOf(table.name());
    if (!views.isEmpty()) {
      throw SqlState.UNSUPPORTED.error(
          "While %s has the materialized view %s, a new column takes no DEFAULT, NOT NULL or CHECK."
              + " ADD it without, fill it with UPDATE, and then ALTER it",
          table.qualifiedName(), views.get(0).name());
    }
  }

  private void setRules(TableChange.SetRules set) {
    ColumnRules after = set.after();
    rows.verifyExpressions(
        set.keyspace(),
        schema().table(set.keyspace(), set.table()).column(set.column()).withRules(after));
    if (!bindsOldRows(set.before(), after)) {
      sendUndoable(set, set.before(), after);
      return;
    }
    ColumnRules validating = after.withPhase(Phase.VALIDATING);
    sendUndoable(set, set.before(), validating);
    Table table = schema().table(set.keyspace(), set.table());
    if (rows.validate(table, table.column(set.column()))) {
      lostData = true;
      rows.rewrite(table, table.column(set.column()));
    }
    sendUndoable(set, validating, after);
  }

  private static boolean bindsOldRows(ColumnRules before, ColumnRules after) {
    ColumnRules.TypeSize old = before.size();
    ColumnRules.TypeSize size = after.size();
    boolean widens =
        size == null
            || size.equals(old)
            || (old != null
                && !size.fixed()
                && size.scale() == old.scale()
                && size.size() >= old.size());
    List<List<String>> conditions = before.checks().stream().map(ColumnRules.Check::parts).toList();
    return before.phase() != Phase.READY
        || after.hiddenKey()
        || !widens
        || (after.notNull() && !before.notNull())
        || after.checks().stream().anyMatch(check -> !conditions.contains(check.parts()));
  }

  private void sendUndoable(TableChange.SetRules of, ColumnRules before, ColumnRules after) {
    send(new TableChange.SetRules(of.keyspace(), of.table(), of.column(), before, after));
    undo.push(new TableChange.SetRules(of.keyspace(), of.table(), of.column(), after, before));
  }

  /** Undoes what can be undone, and returns the error with what is left. */
  private RingSqlException undone(RingSqlException failure) {
    try {
      undo.forEach(this::send);
    } catch (RingSqlException e) {
      failure.addSuppressed(e);
      return SqlState.OUTCOME_UNKNOWN.error(
          failure,
          "%s. The table stays partly altered, as DESCRIBE shows. Run the statement again",
          failure.getMessage());
    }
    if (!lostData) {
      return failure;
    }
    SqlState state =
        failure.state() == SqlState.SCHEMA_CHANGED ? SqlState.OUTCOME_UNKNOWN : failure.state();
    return state.error(
        failure,
        "%s. What the statement had dropped, emptied or rounded stays so",
        failure.getMessage());
  }

  private void send(SchemaChange change) {
    DefinitionCommand.send(change, invocation);
  }

  private Schema schema() {
    return invocation.store().schema();
  }
}
