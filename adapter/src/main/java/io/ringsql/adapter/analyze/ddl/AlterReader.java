package io.ringsql.adapter.analyze.ddl;

import io.ringsql.adapter.parse.statement.Constraint;
import io.ringsql.adapter.parse.statement.Definition;
import io.ringsql.adapter.parse.statement.TableAction;
import io.ringsql.adapter.parse.statement.TableName;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.schema.ColumnRules;
import io.ringsql.storage.schema.KeyNames;
import io.ringsql.storage.schema.Schema;
import io.ringsql.storage.schema.SchemaChange;
import io.ringsql.storage.schema.SchemaChange.NewColumn;
import io.ringsql.storage.schema.SequenceChange;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableChange;
import io.ringsql.storage.schema.TableColumn;
import io.ringsql.storage.type.DataType;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Turns the actions of one ALTER TABLE into changes. Each action sees those before it. */
record AlterReader(
    SchemaDraft draft, String keyspace, String name, ZoneId zone, Consumer<String> notKept) {
  void read(TableAction action) {
    if (action instanceof TableAction.AddColumns add) {
      addColumns(add);
    } else if (action instanceof TableAction.DropColumns drop) {
      dropColumns(drop);
    } else if (action instanceof TableAction.AddConstraint add) {
      addConstraint(add);
    } else if (action instanceof TableAction.DropConstraint drop) {
      if (!drop.ifExists() || new ConstraintNames(table()).has(drop.name())) {
        renameOrDropConstraint(drop.name(), null);
      }
    } else if (action instanceof TableAction.RenameConstraint rename) {
      renameOrDropConstraint(rename.name(), new ConstraintNames(table()).take(rename.newName()));
    } else if (action instanceof TableAction.SetNotNull set) {
      change(constraints -> constraints.setNotNull(set.column(), set.notNull()));
    } else if (action instanceof TableAction.SetDefault set) {
      change(constraints -> constraints.setDefault(set.column(), set.value()));
    } else if (action instanceof TableAction.AddIdentity add) {
      new IdentityReader(draft).add(table(), add);
    } else if (action instanceof TableAction.SetIdentity set) {
      new IdentityReader(draft).set(table(), set);
    } else if (action instanceof TableAction.DropIdentity drop) {
      new IdentityReader(draft).drop(table(), drop);
    } else if (action instanceof TableAction.SetType set) {
      setType(set);
    } else if (action instanceof TableAction.Rename rename) {
      draft.add(new TableChange.Rename(keyspace, table().name(), rename.newName()));
    } else {
      TableAction.RenameColumns rename = (TableAction.RenameColumns) action;
      rename
          .renames()
          .forEach(
              (before, after) -> {
                if (!rename.ifExists() || table().findColumn(before).isPresent()) {
                  draft.add(new TableChange.RenameColumn(keyspace, name, before, after));
                }
              });
    }
  }

  private Table table() {
    return draft.schema().baseTable(keyspace, name);
  }

  /**
   * Makes a change for each column whose rules {@code edit} changes, and one for the key's names.
   */
  private void change(Consumer<ConstraintReader> edit) {
    Table before = table();
    ConstraintReader constraints = new ConstraintReader(before, zone);
    edit.accept(constraints);
    for (TableColumn column : before.columns()) {
      ColumnRules after = constraints.table().column(column.name()).rules();
      if (!after.equals(column.rules())) {
        refuseIfFilling(column);
        draft.add(new TableChange.SetRules(keyspace, name, column.name(), column.rules(), after));
      }
    }
    setKeyNames(constraints.table().options().keyNames());
  }

  private void setKeyNames(KeyNames after) {
    KeyNames before = table().options().keyNames();
    if (!after.equals(before)) {
      draft.add(new TableChange.SetKeyNames(keyspace, name, before, after));
    }
  }

  private void addColumns(TableAction.AddColumns add) {
    ColumnTypes types = new ColumnTypes(keyspace, draft.schema());
    List<Definition.ColumnSyntax> added = new ArrayList<>();
    List<NewColumn> plain = new ArrayList<>();
    for (Definition.ColumnSyntax written : add.columns()) {
      Definition.ColumnSyntax column = IdentityReader.withPlainType(written, types);
      TableColumn old = table().findColumn(column.name()).orElse(null);
      if (old != null && old.rules().phase() == ColumnRules.Phase.FILLING) {
        dropUnfinished(old, column);
      }
      if (table().findColumn(column.name()).isEmpty() || !add.ifNotExists()) {
        if (column.isStatic() && table().hasHiddenKey()) {
          throw SqlState.INVALID_DEFINITION.error(
              "A STATIC column needs a table with a PRIMARY KEY");
        }
        ColumnRules sized =
            ColumnRules.NONE.withSize(TypeSizes.of(column.name(), column.type(), types, notKept));
        added.add(column);
        plain.add(
            new NewColumn(column.name(), types.resolve(column.type()), column.isStatic(), sized));
      }
    }
    if (added.isEmpty()) {
      return;
    }
    Schema wider =
        new SchemaChange.AddColumns(keyspace, name, plain, add.ifNotExists())
            .applyTo(draft.schema());
    ConstraintReader constraints = new ConstraintReader(wider.table(keyspace, name), zone);
    added.forEach(constraints::read);
    IdentityReader identities = new IdentityReader(draft);
    Table after = identities.read(constraints.table(), added);
    List<NewColumn> ruled =
        plain.stream()
            .map(
                each ->
                    new NewColumn(
                        each.name(),
                        each.type(),
                        each.isStatic(),
                        after.column(each.name()).rules()))
            .toList();
    // A CHECK that is written after a new column may be about an old one.
    List<TableColumn> older = table().columns();
    // A sequence is needed to fill its column, and can belong to it only once that is there.
    identities
        .sequences()
        .forEach(
            each -> draft.add(new SequenceChange.Create(keyspace, each.withOwner(null), false)));
    draft.add(new SchemaChange.AddColumns(keyspace, name, ruled, add.ifNotExists()));
    identities.sequences().forEach(each -> draft.add(new SequenceChange.Alter(keyspace, each)));
    change(
        others ->
            older.stream()
                .filter(old -> !old.equals(after.column(old.name())))
                .forEach(old -> others.change(old, after.column(old.name()).rules())));
    setKeyNames(after.options().keyNames());
    for (Constraint constraint :
        added.stream().flatMap(column -> column.constraints().stream()).toList()) {
      if (constraint instanceof Constraint.Key key) {
        HiddenKey.replace(draft, table(), key);
      }
    }
  }

  /** Drops what a stopped ADD COLUMN left: the column, and a sequence that it did not own yet. */
  private void dropUnfinished(TableColumn old, Definition.ColumnSyntax again) {
    boolean isSerial = again.constraints().contains(new Constraint.Serial());
    Set<TableName> used = ColumnSequences.of(table().keyspace(), old);
    draft.add(new SchemaChange.DropColumns(keyspace, name, List.of(old.name()), true));
    for (TableName sequence : used) {
      if (old.rules().identity() != null
          || (isSerial && sequence.name().startsWith(name + "_" + old.name() + "_seq"))) {
        draft.add(new SequenceChange.Drop(keyspace, sequence.name(), true));
      }
    }
  }

  private void dropColumns(TableAction.DropColumns drop) {
    Table table = table();
    if (drop.withIndexes()) {
      drop.columns()
          .forEach(
              column -> new DropReader(draft, keyspace).dropUsersOf(table, column, drop.cascade()));
    }
    draft.add(new SchemaChange.DropColumns(keyspace, name, drop.columns(), drop.ifExists()));
  }

  private void addConstraint(TableAction.AddConstraint add) {
    if (add.constraint() instanceof Constraint.Key key) {
      HiddenKey.replace(draft, table(), key);
      return;
    }
    boolean exists =
        add.constraint() instanceof Constraint.Unique unique
            && unique.name() != null
            && new ConstraintNames(table()).has(unique.name());
    if (!exists || !add.ifNotExists()) {
      change(constraints -> constraints.read(add.constraint()));
    }
  }

  /** Without a new name, the constraint is dropped. */
  private void renameOrDropConstraint(String constraint, @Nullable String newName) {
    Table table = table();
    KeyNames keys = table.options().keyNames();
    if (!new ConstraintNames(table).has(constraint)) {
      throw SqlState.NO_SUCH_OBJECT.error(
          "Table %s has no constraint %s", table.qualifiedName(), constraint);
    } else if (constraint.equals(table.primaryKeyName())) {
      if (newName == null) {
        throw refusalOfKey();
      }
      setKeyNames(new KeyNames(newName, keys.unique()));
    } else if (keys.unique().containsKey(constraint)) {
      Map<String, List<String>> unique = new TreeMap<>(keys.unique());
      List<String> columns = unique.remove(constraint);
      if (newName != null) {
        unique.put(newName, columns);
      }
      setKeyNames(new KeyNames(keys.primary(), unique));
    }
    for (TableColumn column : table.columns()) {
      List<ColumnRules.Check> checks = new ArrayList<>(column.rules().checks());
      if (newName != null) {
        checks.replaceAll(
            old ->
                old.name().equals(constraint) ? new ColumnRules.Check(newName, old.parts()) : old);
      }
      checks.removeIf(old -> old.name().equals(constraint));
      if (!checks.equals(column.rules().checks())) {
        change(constraints -> constraints.change(column, column.rules().withChecks(checks)));
      }
    }
  }

  private void setType(TableAction.SetType set) {
    TableColumn column = table().column(set.column());
    ColumnTypes types = new ColumnTypes(keyspace, draft.schema());
    DataType type = draft.schema().keyspace(keyspace).resolve(types.resolve(set.type()));
    if (!type.equals(column.type())) {
      throw SqlState.UNSUPPORTED.error(
          "Column '%s' cannot change from %s to %s, which is stored differently. ADD a new column,"
              + " fill it with UPDATE, and DROP the old one",
          column.name(), column.type().cqlName(), type.cqlName());
    }
    ColumnRules after =
        column.rules().withSize(TypeSizes.of(column.name(), set.type(), types, notKept));
    if (column.isKey() && after.jsonType() != null) {
      throw SqlState.UNSUPPORTED.error(
          "Column '%s' is in the key, so it cannot be %s", column.name(), after.jsonType());
    }
    change(constraints -> constraints.change(column, after));
  }

  private static void refuseIfFilling(TableColumn column) {
    if (column.rules().phase() == ColumnRules.Phase.FILLING) {
      throw SqlState.WRONG_STATE.error(
          "Column '%s' is still being added. If that was stopped, run its ADD COLUMN again",
          column.name());
    }
  }

  private static RingSqlException refusalOfKey() {
    return SqlState.UNSUPPORTED.error(
        "A primary key cannot be dropped, since it places the rows. Give it in CREATE"
            + " TABLE, and fill that table with INSERT ... SELECT");
  }
}
