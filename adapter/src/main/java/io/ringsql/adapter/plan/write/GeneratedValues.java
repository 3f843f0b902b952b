package io.ringsql.adapter.plan.write;

import static org.apache.calcite.sql.parser.SqlParserPos.ZERO;

import io.ringsql.adapter.analyze.ddl.ColumnSequences;
import io.ringsql.adapter.parse.statement.Overriding;
import io.ringsql.adapter.parse.statement.SequenceSyntax;
import io.ringsql.adapter.parse.statement.SqlStatement;
import io.ringsql.adapter.type.function.HiddenKeys;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.schema.ColumnRules;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableColumn;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlUnresolvedFunction;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;

/** What writes may do with the columns whose values come from sequences, and with hidden keys. */
final class GeneratedValues {
  private GeneratedValues() {}

  /** Returns the call that gives a column of a hidden key its value. */
  static SqlNode hiddenKey(TableColumn column) {
    String function =
        column.role() == TableColumn.Role.PARTITION_KEY ? HiddenKeys.GROUP : HiddenKeys.ROW;
    return new SqlUnresolvedFunction(
            new SqlIdentifier(function, ZERO), null, null, null, null, SqlFunctionCategory.SYSTEM)
        .createCall(ZERO);
  }

  /**
   * Checks what an INSERT gives to its columns, and returns its rows with DEFAULT for each value
   * that is to be ignored.
   *
   * @param rows those of VALUES, or none for a query
   */
  static List<List<SqlNode>> overridden(
      Overriding overriding, List<TableColumn> columns, List<List<SqlNode>> rows) {
    List<List<SqlNode>> result = rows.stream().<List<SqlNode>>map(ArrayList::new).toList();
    for (int i = 0; i < columns.size(); i++) {
      int place = i;
      TableColumn column = columns.get(place);
      List<List<SqlNode>> giving =
          result.stream()
              .filter(row -> place < row.size() && row.get(place).getKind() != SqlKind.DEFAULT)
              .toList();
      if (column.rules().identity() != null && overriding == Overriding.USER_VALUE) {
        if (rows.isEmpty()) {
          throw SqlState.UNSUPPORTED.error(
              "OVERRIDING USER VALUE takes only VALUES. Leave column '%s' out of the query",
              column.name());
        }
        giving.forEach(row -> row.set(place, SqlStdOperatorTable.DEFAULT.createCall(ZERO)));
      } else if ((rows.isEmpty() || !giving.isEmpty())
          && (overriding != Overriding.SYSTEM_VALUE || column.rules().hiddenKey())) {
        checkAssignable(column, "Leave it out, or write OVERRIDING SYSTEM VALUE");
      }
    }
    return result;
  }

  /** Fails if a statement may not give a column any value but DEFAULT. */
  static void checkAssignable(TableColumn column, String advice) {
    ColumnRules.Identity identity = column.rules().identity();
    if (column.rules().hiddenKey()) {
      throw SqlState.NO_SUCH_COLUMN.error(
          "Column '%s' is hidden, so it takes no value", column.name());
    } else if (identity != null && identity.always()) {
      throw SqlState.GENERATED_ALWAYS.error(
          "Column '%s' is GENERATED ALWAYS, so it takes only DEFAULT. %s", column.name(), advice);
    }
  }

  /**
   * Says whether a sequence may give some row a part of its key. Such a row must not overwrite
   * another, whose key may have been given by hand.
   *
   * @param rows those of VALUES, or none for a query, of which any part may give the key
   */
  static boolean numbersKey(
      SqlStatement.Insert insert, List<List<SqlNode>> rows, WritePlan.Insert plan) {
    Table table = plan.layout().table();
    for (TableColumn key : table.primaryKey()) {
      int place = plan.layout().columns().indexOf(key);
      boolean byDefault = !ColumnSequences.of(table.keyspace(), key).isEmpty();
      List<SqlNode> values =
          rows.isEmpty()
              ? List.of(insert.source())
              : rows.stream()
                  .filter(row -> place >= 0 && place < row.size())
                  .map(row -> row.get(place))
                  .toList();
      if (plan.defaulted().contains(key)
          ? byDefault
          : values.stream()
              .anyMatch(
                  value -> value.getKind() == SqlKind.DEFAULT ? byDefault : drawsNumber(value))) {
        return true;
      }
    }
    return false;
  }

  private static boolean drawsNumber(SqlNode node) {
    return SequenceSyntax.callsIn(node).stream()
        .anyMatch(call -> "NEXTVAL".equals(SequenceSyntax.functionOf(call)));
  }
}
