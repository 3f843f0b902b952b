package io.ringsql.adapter.plan.write;

import static org.apache.calcite.sql.parser.SqlParserPos.ZERO;

import com.google.common.collect.Iterables;
import io.ringsql.adapter.analyze.AggregateCalls;
import io.ringsql.adapter.analyze.CqlTerms;
import io.ringsql.adapter.parse.statement.Assignment;
import io.ringsql.adapter.parse.statement.OnConflict;
import io.ringsql.adapter.parse.statement.SqlStatement;
import io.ringsql.adapter.parse.statement.Using;
import io.ringsql.adapter.parse.statement.WriteTarget;
import io.ringsql.adapter.parse.syntax.JsonSyntax;
import io.ringsql.adapter.plan.QueryPlanner;
import io.ringsql.adapter.plan.write.CellEdit.Kind;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.schema.ColumnRules;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableColumn;
import io.ringsql.storage.type.DataType;
import io.ringsql.storage.type.MapType;
import io.ringsql.storage.type.ScalarType;
import io.ringsql.storage.type.SequenceType;
import io.ringsql.storage.type.StructType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;

/**
 * Reads the assignments of an UPDATE, or the columns of a DELETE. Those that only add, remove or
 * set elements become edits that do not use the column's stored value.
 */
final class SetClauseReader {
  private final QueryPlanner queries;
  private final Table table;
  private final String tableAlias;
  private final List<CellEdit> edits = new ArrayList<>();
  private final List<SetClause.Operand> operands = new ArrayList<>();
  private boolean isCql;

  private SetClauseReader(
      QueryPlanner queries, Table table, SqlStatement.Write change, boolean isCql) {
    this.queries = queries;
    this.table = table;
    this.tableAlias = Objects.requireNonNullElse(change.alias(), table.name());
    this.isCql = isCql;
  }

  static SetClause read(
      QueryPlanner queries, SqlStatement.Update update, Table table, boolean inBatch) {
    SetClauseReader reader = new SetClauseReader(queries, table, update, inBatch);
    // PostgreSQL has l[i] = v and u.f = v too, but neither USING nor IF.
    boolean hasCqlClause = update.ifClause() != null || !update.using().equals(Using.NOTHING);
    for (Assignment assignment : update.assignments()) {
      WriteTarget target = assignment.target().within(table, reader.tableAlias);
      reader.assign(target, assignment.value());
      reader.isCql |= hasCqlClause && !target.isWhole();
    }
    return reader.finish(false);
  }

  /** Reads the SET of an ON CONFLICT, in which a key column may be given the value that it has. */
  static SetClause read(
      QueryPlanner queries, SqlStatement.Insert insert, OnConflict conflict, Table table) {
    SetClauseReader reader = new SetClauseReader(queries, table, insert, false);
    for (Assignment assignment : conflict.assignments()) {
      WriteTarget target = assignment.target().within(table, reader.tableAlias);
      TableColumn column = table.column(target.column());
      SqlNode value = QuerySyntax.withoutKeyspace(assignment.value(), table);
      boolean isSame =
          reader.isColumn(value, column)
              || (value instanceof SqlIdentifier name
                  && name.names.equals(List.of(ConflictPlanner.EXCLUDED, column.name())));
      if (!(column.isKey() && target.isWhole() && isSame)) {
        reader.assign(target, value);
      }
    }
    return reader.finish(false);
  }

  static SetClause read(QueryPlanner queries, SqlStatement.Delete delete, Table table) {
    SetClauseReader reader = new SetClauseReader(queries, table, delete, true);
    SqlNode none = SqlLiteral.createNull(ZERO);
    for (WriteTarget written : delete.targets()) {
      WriteTarget target = written.within(table, reader.tableAlias);
      TableColumn column = table.column(target.column());
      if (column.isKey()) {
        throw SqlState.INVALID_STATEMENT.error(
            "Column '%s' is in the primary key. To delete the row, write DELETE FROM",
            column.name());
      } else if (target.isWhole()) {
        reader.add(column, Kind.WHOLE, none);
      } else {
        reader.setPart(column, target, none);
      }
    }
    return reader.finish(true);
  }

  private void assign(WriteTarget target, SqlNode value) {
    TableColumn column = table.column(target.column());
    if (column.isKey()) {
      throw SqlState.INVALID_STATEMENT.error(
          "Column '%s' is in the primary key, so UPDATE cannot change it."
              + " Insert the new row and delete the old one",
          column.name());
    }
    if (value.getKind() != SqlKind.DEFAULT) {
      GeneratedValues.checkAssignable(
          column, "To set it, first ALTER it with SET GENERATED BY DEFAULT");
    }
    if (!target.isWhole()) {
      if (column.type() instanceof SequenceType.SetOf) {
        throw notOfType(column);
      }
      setPart(column, target, value);
    } else if (column.isCounter()) {
      isCql = true;
      add(column, Kind.COUNT, amount(column, value));
    } else if (isSum(value) && !column.type().parts().isEmpty()) {
      isCql = true;
      addOrRemove(column, (SqlCall) value);
    } else if (!column.rules().checks().isEmpty() || !concatenates(column, value)) {
      add(column, Kind.WHOLE, ColumnExpressions.spelledOut(queries, value, table, column));
    }
  }

  private void setPart(TableColumn column, WriteTarget target, SqlNode value) {
    DataType type = column.type();
    SqlNode subscript = target.subscript();
    if (!type.isMultiCell() || (subscript == null) != (type instanceof StructType)) {
      throw notOfType(column);
    }
    if (type instanceof StructType struct) {
      int field = struct.fieldNames().indexOf(target.field());
      if (field < 0) {
        throw SqlState.NO_SUCH_COLUMN.error(
            "Column '%s' has no field '%s'. Its fields are %s",
            column.name(), target.field(), struct.fieldNames());
      }
      edits.add(new CellEdit(column, Kind.FIELD, operands.size(), field));
      addOperand(value, column, struct.parts().get(field));
      return;
    }
    boolean isList = type instanceof SequenceType.ListOf;
    isCql |= !isList;
    edits.add(new CellEdit(column, isList ? Kind.POSITION : Kind.ENTRY, operands.size(), 0));
    addOperand(
        Objects.requireNonNull(subscript),
        column.withRules(ColumnRules.NONE),
        isList ? ScalarType.INT : type.parts().get(0));
    addOperand(value, column, Iterables.getLast(type.parts()));
  }

  /** Reads CQL's {@code c = c + x}, {@code c = c - x} and {@code l = x + l}. */
  private void addOrRemove(TableColumn column, SqlCall sum) {
    DataType type = column.type();
    boolean isList = type instanceof SequenceType.ListOf;
    boolean adds = sum.getKind() == SqlKind.PLUS;
    if (!type.isMultiCell() || type instanceof StructType) {
      throw notOfType(column);
    } else if (isColumn(sum.operand(0), column) && adds) {
      add(column, isList ? Kind.APPEND : Kind.ADD, sum.operand(1));
    } else if (isColumn(sum.operand(0), column)) {
      edits.add(new CellEdit(column, Kind.REMOVE, operands.size(), 0));
      addOperand(
          sum.operand(1),
          column.withRules(ColumnRules.NONE),
          new SequenceType.SetOf(type.parts().get(0), false));
    } else if (isColumn(sum.operand(1), column) && adds && isList) {
      add(column, Kind.PREPEND, sum.operand(0));
    } else {
      throw notOfType(column);
    }
  }

  /** Reads SQL's {@code c = x || c || y}, and says whether the value is of that form. */
  private boolean concatenates(TableColumn column, SqlNode value) {
    DataType type = column.type();
    if (!type.isMultiCell() || type instanceof StructType) {
      return false;
    }
    List<SqlNode> terms = new ArrayList<>();
    addTerms(value, terms);
    int own = Iterables.indexOf(terms, term -> isColumnOrEmpty(term, column));
    // In x || m, the stored entries would win.
    if (own < 0 || terms.size() == 1 || (own > 0 && type instanceof MapType)) {
      return false;
    }
    boolean isList = type instanceof SequenceType.ListOf;
    joined(terms.subList(0, own))
        .ifPresent(before -> add(column, isList ? Kind.PREPEND : Kind.ADD, before));
    joined(terms.subList(own + 1, terms.size()))
        .ifPresent(after -> add(column, isList ? Kind.APPEND : Kind.ADD, after));
    return true;
  }

  private static void addTerms(SqlNode value, List<SqlNode> terms) {
    if (value instanceof SqlCall call && call.getOperator().equals(JsonSyntax.CONCAT)) {
      call.getOperandList().forEach(operand -> addTerms(operand, terms));
    } else {
      terms.add(value);
    }
  }

  private static Optional<SqlNode> joined(List<SqlNode> terms) {
    return terms.stream()
        .reduce(
            (left, right) -> JsonSyntax.CONCAT.createCall(right.getParserPosition(), left, right));
  }

  /** {@code COALESCE(c, ARRAY[])} is the same as the column, since an empty one is NULL. */
  private boolean isColumnOrEmpty(SqlNode term, TableColumn column) {
    return isColumn(term, column)
        || (term instanceof SqlCall call
            && call.getOperator().getName().equalsIgnoreCase("COALESCE")
            && call.operandCount() == 2
            && isColumn(call.operand(0), column)
            && call.operand(1) instanceof SqlCall otherwise
            && otherwise.getKind() == SqlKind.ARRAY_VALUE_CONSTRUCTOR
            && otherwise.operandCount() == 0);
  }

  /** Returns what {@code value} adds to its counter. */
  private SqlNode amount(TableColumn counter, SqlNode value) {
    if (isSum(value)) {
      SqlCall sum = (SqlCall) value;
      boolean adds = sum.getKind() == SqlKind.PLUS;
      if (adds && isColumn(sum.operand(1), counter)) {
        return sum.operand(0);
      } else if (isColumn(sum.operand(0), counter)) {
        SqlNode amount = sum.operand(1);
        return adds
            ? amount
            : SqlStdOperatorTable.UNARY_MINUS.createCall(
                sum.getParserPosition(), CqlTerms.as(ScalarType.BIGINT, amount));
      }
    }
    throw SqlState.INVALID_STATEMENT.error(
        "A counter can only be added to, as in SET %1$s = %1$s + 1", counter.name());
  }

  private static boolean isSum(SqlNode value) {
    return value.getKind() == SqlKind.PLUS || value.getKind() == SqlKind.MINUS;
  }

  private boolean isColumn(SqlNode node, TableColumn column) {
    return node instanceof SqlIdentifier name
        && (name.names.equals(List.of(column.name()))
            || name.names.equals(List.of(tableAlias, column.name()))
            || name.names.equals(List.of(table.keyspace(), tableAlias, column.name())));
  }

  private void add(TableColumn column, Kind kind, SqlNode value) {
    edits.add(new CellEdit(column, kind, operands.size(), 0));
    addOperand(value, column, column.type());
  }

  private void addOperand(SqlNode value, TableColumn column, DataType type) {
    if (AggregateCalls.occurIn(value)) {
      throw SqlState.INVALID_STATEMENT.error(
          "UPDATE changes each row alone, so SET takes an aggregate only in a subquery");
    }
    operands.add(
        new SetClause.Operand(
            value,
            new TableColumn(
                column.id(), column.name(), type, column.role(), false, column.rules())));
  }

  /** A column may have several edits of its elements. RowLayout refuses any other repeat. */
  private SetClause finish(boolean deletes) {
    List<TableColumn> columns = new ArrayList<>(table.primaryKey());
    Set<TableColumn> inParts = new HashSet<>();
    for (CellEdit edit : edits) {
      RowIntegrity.checkEdit(edit);
      if (edit.kind() == Kind.WHOLE || edit.kind() == Kind.COUNT || inParts.add(edit.column())) {
        columns.add(edit.column());
      }
    }
    return new SetClause(
        new RowLayout(table, columns), List.copyOf(edits), List.copyOf(operands), isCql, deletes);
  }

  /** Says how a column of this type is changed. */
  private static RingSqlException notOfType(TableColumn column) {
    DataType type = column.type();
    String forms;
    if (!type.isMultiCell()) {
      forms = "it is written only whole, as in SET @ = ?";
    } else if (type instanceof StructType struct) {
      forms = "change a field as in SET @." + struct.fieldNames().get(0) + " = ?";
    } else if (type instanceof MapType) {
      forms = "write SET @[key] = value, @ = @ + {key: value} or @ = @ - {key}";
    } else if (type instanceof SequenceType.SetOf) {
      forms = "write SET @ = @ + {element} or @ = @ - {element}";
    } else {
      forms = "write SET @ = @ + [element], @ = [element] + @, @ = @ - [element] or @[i] = element";
    }
    return SqlState.INVALID_STATEMENT.error(
        "Column '%s' has the type %s, so %s",
        column.name(), type.cqlName(), forms.replace("@", column.name()));
  }
}
