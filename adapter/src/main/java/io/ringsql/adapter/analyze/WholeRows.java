package io.ringsql.adapter.analyze;

import io.ringsql.adapter.type.Domain;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.schema.Table;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.validate.IdentifierNamespace;
import org.apache.calcite.sql.validate.SqlValidatorNamespace;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.apache.calcite.sql.validate.SqlValidatorTable;

/** Reads a table's name as its row in the functions that make JSON, as in {@code JSON_AGG(t)}. */
final class WholeRows {
  /** JSON_AGG is parsed as a function of an ARRAY_AGG. */
  private static final Pattern FUNCTIONS =
      Pattern.compile(
          "ARRAY_AGG|ROW_TO_JSON|TO_JSONB?|JSONB?_BUILD_(OBJECT|ARRAY)", Pattern.CASE_INSENSITIVE);

  private WholeRows() {}

  static boolean areTakenBy(SqlCall call) {
    return FUNCTIONS.matcher(call.getOperator().getName()).matches();
  }

  static boolean isStarOfTable(SqlNode node) {
    return node instanceof SqlIdentifier name && name.isStar() && name.names.size() == 2;
  }

  /** Returns the call itself unless {@code rows} replaces one of its operands. */
  static SqlNode spellOut(SqlCall call, UnaryOperator<SqlNode> rows) {
    List<SqlNode> operands = call.getOperandList().stream().map(rows).toList();
    if (operands.equals(call.getOperandList())) {
      return call;
    }
    SqlParserPos position = call.getParserPosition();
    // CQL's function of this name takes no table, so PostgreSQL's is meant.
    return call.getOperator().getName().equals("TO_JSON")
        ? FunctionCalls.labelled("ROW_TO_JSON", "TO_JSON", position, operands)
        : call.getOperator().createCall(call.getFunctionQuantifier(), position, operands);
  }

  /** Returns the row of an item of FROM. It is null where an outer join found none. */
  static SqlNode of(SqlIdentifier alias, SqlValidatorScope.Resolve source) {
    List<String> names = Suggestions.columns(source.namespace);
    int key = source.rowType().isNullable() ? keyColumn(alias, source.namespace, names) : -1;
    SqlParserPos position = alias.getParserPosition();
    return new Construct("ROW OF " + alias, (builder, columns) -> row(builder, names, columns, key))
        .createCall(
            position,
            names.stream()
                .map(name -> new SqlIdentifier(List.of(alias.getSimple(), name), position))
                .toList());
  }

  /** Only a key tells a missing row from one that is all nulls. */
  private static int keyColumn(
      SqlIdentifier alias, SqlValidatorNamespace source, List<String> names) {
    SqlValidatorTable named = source instanceof IdentifierNamespace ? source.getTable() : null;
    Table table = named == null ? null : named.unwrap(Table.class);
    int key =
        table == null || table.partitionKey().isEmpty()
            ? -1
            : names.indexOf(table.partitionKey().get(0).name());
    if (key < 0) {
      throw Errors.at(
          alias,
          SqlState.UNSUPPORTED.error(
              "In an outer join, only a table with a key can be a value. Name the columns of '%s' in JSON_BUILD_OBJECT",
              alias));
    }
    return key;
  }

  private static RexNode row(
      RingRexBuilder builder, List<String> names, List<RexNode> columns, int key) {
    RelDataType type =
        builder
            .types()
            .createStructType(
                RexUtil.types(columns),
                names.stream()
                    .map(name -> SqlUtil.isGeneratedAlias(name) ? Construct.NO_LABEL : name)
                    .toList());
    RexNode row = builder.makeCall(type, SqlStdOperatorTable.ROW, columns);
    return key < 0
        ? row
        : Conditions.firstCase(
            builder,
            List.of(
                builder.plainCall(SqlStdOperatorTable.IS_NOT_NULL, List.of(columns.get(key))),
                row,
                builder.makeNullLiteral(builder.types().typeFor(Domain.NULL, true))));
  }
}
