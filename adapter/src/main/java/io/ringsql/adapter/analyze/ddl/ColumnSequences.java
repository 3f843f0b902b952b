package io.ringsql.adapter.analyze.ddl;

import com.google.common.collect.Sets;
import io.ringsql.adapter.parse.statement.SequenceSyntax;
import io.ringsql.adapter.parse.statement.TableName;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.schema.ColumnRules;
import io.ringsql.storage.schema.Schema;
import io.ringsql.storage.schema.SchemaChange;
import io.ringsql.storage.schema.Sequence;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableChange;
import io.ringsql.storage.schema.TableColumn;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;

/** Finds the sequences that a column's values come from. */
public final class ColumnSequences {
  private ColumnSequences() {}

  /** Returns the qualified names of the sequences that any of a table's columns draw on. */
  public static List<TableName> of(Table table) {
    return table.columns().stream()
        .flatMap(column -> of(table.keyspace(), column).stream())
        .distinct()
        .toList();
  }

  /** Returns the qualified names of its identity's sequence, or of those that its default names. */
  public static Set<TableName> of(String keyspace, TableColumn column) {
    ColumnRules rules = column.rules();
    Set<TableName> names = new LinkedHashSet<>();
    if (rules.identity() != null) {
      names.add(new TableName(keyspace, rules.identity().sequence()));
    } else if (rules.defaultValue() != null) {
      for (SqlCall call : SequenceSyntax.callsIn(RuleText.parse(rules.defaultValue()))) {
        SequenceSyntax.sequenceOf(call)
            .ifPresent(name -> names.add(new TableName(name.keyspaceOr(keyspace), name.name())));
      }
    }
    return names;
  }

  /** Sees to it that a statement leaves no default that names a sequence which is not there. */
  static void checkDefaults(SchemaDraft draft, boolean cascade) {
    if (draft.added().stream().noneMatch(ColumnSequences::mayBreakDefault)) {
      return;
    }
    Schema after = draft.schema();
    Set<TableName> left = namesIn(after);
    Set<TableName> dropped = Sets.difference(namesIn(draft.before()), left);
    if (!dropped.isEmpty()) {
      dropDefaults(dropped, cascade, after.tables()).forEach(draft::add);
    }
    for (Table table : after.tables().filter(Table::hasRules).toList()) {
      if (!draft.before().findTable(table.keyspace(), table.name()).equals(Optional.of(table))) {
        for (TableName used : of(table)) {
          if (!dropped.contains(used)) {
            Sequence unused = after.keyspace(used.keyspaceOr(null)).sequence(used.name());
          }
        }
      }
    }
  }

  private static boolean mayBreakDefault(SchemaChange change) {
    return (change instanceof SchemaChange.CreateTable create && create.definition().hasRules())
        || change instanceof SchemaChange.AddColumns
        || change instanceof TableChange.SetRules
        || change instanceof SchemaChange.DropTable
        || change instanceof SchemaChange.DropColumns;
  }

  private static Set<TableName> namesIn(Schema schema) {
    return schema
        .sequences()
        .map(each -> new TableName(each.keyspace(), each.sequence().name()))
        .collect(Collectors.toSet());
  }

  /** Returns the changes that free tables of sequences which are to be dropped, given CASCADE. */
  public static List<SchemaChange> dropDefaults(
      Set<TableName> dropped, boolean cascade, Stream<Table> tables) {
    List<SchemaChange> changes = new ArrayList<>();
    for (Table table : tables.toList()) {
      for (TableColumn column : table.columns()) {
        ColumnRules rules = column.rules();
        Set<TableName> used = Sets.intersection(of(table.keyspace(), column), dropped);
        if (rules.defaultValue() == null || used.isEmpty()) {
          continue;
        } else if (!cascade) {
          throw SqlState.DEPENDED_ON.error(
              "The default of column '%s' of %s uses sequence %s. To drop that default too, add CASCADE",
              column.name(), table.qualifiedName(), used.iterator().next().text());
        }
        changes.add(
            new TableChange.SetRules(
                table.keyspace(), table.name(), column.name(), rules, rules.withDefault(null)));
      }
    }
    return changes;
  }
}
