package io.ringsql.adapter.plan.write;

import static java.util.Objects.requireNonNull;

import io.ringsql.adapter.analyze.AggregateCalls;
import io.ringsql.adapter.analyze.CqlTerms;
import io.ringsql.adapter.analyze.ddl.RuleText;
import io.ringsql.adapter.analyze.rights.VisibleSchema;
import io.ringsql.adapter.parse.statement.SequenceSyntax;
import io.ringsql.adapter.parse.statement.TableName;
import io.ringsql.adapter.plan.PlannedQuery;
import io.ringsql.adapter.plan.QueryPlanner;
import io.ringsql.adapter.plan.physical.Scalar;
import io.ringsql.adapter.session.settings.Settings;
import io.ringsql.adapter.type.function.Library;
import io.ringsql.adapter.type.function.Routine;
import io.ringsql.adapter.type.runtime.Expression;
import io.ringsql.adapter.type.value.ValueText;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.schema.ColumnRules;
import io.ringsql.storage.schema.Schema;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableColumn;
import io.ringsql.storage.type.Identifiers;
import io.ringsql.storage.type.ScalarType;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.util.SqlShuttle;
import org.jspecify.annotations.Nullable;

/** Plans the expressions that a table's definition gives its columns: defaults and checks. */
public final class ColumnExpressions {
  private ColumnExpressions() {}

  /** Says whether a column gets a value that an INSERT does not give. */
  public static boolean hasDefault(TableColumn column) {
    return column.rules().defaultValue() != null
        || column.rules().identity() != null
        || column.rules().hiddenKey();
  }

  /** Returns a value that is written to a column, with DEFAULT spelled out. */
  static SqlNode spelledOut(QueryPlanner queries, SqlNode value, Table table, TableColumn column) {
    return value.getKind() == SqlKind.DEFAULT
        ? defaultOf(queries, table.keyspace(), column)
        : value;
  }

  /**
   * Plans a query whose one row has the defaults of these columns of a table in {@code keyspace}.
   */
  public static PlannedQuery defaults(
      QueryPlanner queries, String keyspace, List<TableColumn> columns) {
    List<SqlNode> values =
        columns.stream()
            .map(column -> CqlTerms.assigned(defaultOf(queries, keyspace, column), column.type()))
            .toList();
    return queries.plan(QuerySyntax.select(values, null, null));
  }

  /** Says whether the rows of one statement can get different values from a column's default. */
  static boolean defaultVaries(TableColumn column) {
    String text = column.rules().defaultValue();
    // NOW() gives a UUID column a new TIMEUUID each time.
    return text == null
        || column.type() == ScalarType.UUID
        || column.type() == ScalarType.TIMEUUID
        || RuleText.usesSequence(text)
        || varies(parse(text));
  }

  private static boolean varies(@Nullable SqlNode node) {
    if (node instanceof SqlNodeList list) {
      return list.stream().anyMatch(ColumnExpressions::varies);
    }
    if (!(node instanceof SqlCall call)) {
      return false;
    }
    Routine routine = Library.find(call.getOperator().getName().toUpperCase(Locale.ROOT));
    return (routine != null && !routine.isDeterministic())
        || call.getOperandList().stream().anyMatch(ColumnExpressions::varies);
  }

  /** A sequence's name is looked up in the table's keyspace, whichever one the client uses. */
  private static SqlNode defaultOf(QueryPlanner queries, String keyspace, TableColumn column) {
    ColumnRules rules = column.rules();
    if (VisibleSchema.hidesDefault(keyspace, column, queries.wholeSchema(), queries.rights())) {
      throw SqlState.NOT_PERMITTED.error(
          "The default of column '%s' uses a sequence that this user has no right to write",
          column.name());
    } else if (rules.identity() != null) {
      return nextValue(new TableName(keyspace, rules.identity().sequence()));
    } else if (rules.hiddenKey()) {
      return GeneratedValues.hiddenKey(column);
    } else if (rules.defaultValue() == null) {
      return SqlLiteral.createNull(SqlParserPos.ZERO);
    }
    SqlShuttle qualifying =
        new SqlShuttle() {
          @Override
          public @Nullable SqlNode visit(SqlCall call) {
            TableName name =
                "NEXTVAL".equals(SequenceSyntax.functionOf(call))
                    ? SequenceSyntax.sequenceOf(call).orElse(null)
                    : null;
            return name == null
                ? super.visit(call)
                : nextValue(new TableName(name.keyspaceOr(keyspace), name.name()));
          }
        };
    return requireNonNull(parse(rules.defaultValue()).accept(qualifying));
  }

  private static SqlNode nextValue(TableName sequence) {
    return parse("NEXTVAL(" + ValueText.literal(sequence.text(), ZoneOffset.UTC) + ")");
  }

  /** Plans a query that takes a value of the column, and gives a row if that breaks the check. */
  public static PlannedQuery violation(
      TableColumn column, ColumnRules.Check check, Function<Scalar, Expression> compiler) {
    QueryPlanner queries =
        new QueryPlanner(Schema.initial(), null, Settings.DEFAULTS, List.of(), compiler);
    SqlNode condition = parse(check.condition(Identifiers.quote(column.name())));
    SqlNode value =
        QuerySyntax.select(
            List.of(QuerySyntax.as(queries.addArgument(column), column.name())), null, null);
    return queries.plan(
        QuerySyntax.select(
            List.of(SqlLiteral.createBoolean(true, SqlParserPos.ZERO)),
            QuerySyntax.as(value, "checked"),
            SqlStdOperatorTable.NOT.createCall(SqlParserPos.ZERO, condition)));
  }

  private static SqlNode parse(String text) {
    SqlNode expression = RuleText.parse(text);
    if (AggregateCalls.occurIn(expression)) {
      throw SqlState.INVALID_STATEMENT.error(
          "DEFAULT and CHECK are about one row, so they take no aggregate");
    }
    return expression;
  }
}
