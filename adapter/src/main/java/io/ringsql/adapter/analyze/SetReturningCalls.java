package io.ringsql.adapter.analyze;

import com.google.common.collect.Sets;
import io.ringsql.adapter.type.Domain;
import io.ringsql.adapter.type.function.CatalogFunctions;
import io.ringsql.adapter.type.function.Library;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUnnestOperator;
import org.apache.calcite.sql.SqlUnresolvedFunction;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/**
 * Normalizes UNNEST and the functions that return rows. In FROM, such a function becomes the
 * operand of an UNNEST. In an expression, a call stands for one element, until {@link ElementRows}
 * gives each element its row.
 */
final class SetReturningCalls {
  private static final String UNNEST = "UNNEST";

  /** These compute their operands only at times, or over other rows. */
  private static final Set<SqlKind> CLOSED_KINDS =
      EnumSet.of(SqlKind.CASE, SqlKind.OVER, SqlKind.FILTER, SqlKind.WITHIN_GROUP);

  private static final Set<String> CLOSED_FUNCTIONS = Set.of("COALESCE", "IFNULL", "NVL");

  private final UnaryOperator<SqlNode> normalizer;
  private final Set<SqlNode> allowed = Sets.newIdentityHashSet();

  SetReturningCalls(UnaryOperator<SqlNode> normalizer) {
    this.normalizer = normalizer;
  }

  /** Must see a query before its parts. Returns null for any call but its own. */
  @Nullable SqlNode normalize(SqlCall call) {
    // The queries that stand for a write's clauses have no place in the text.
    if (call instanceof SqlSelect select && !call.getParserPosition().equals(SqlParserPos.ZERO)) {
      allowIn(select.getSelectList());
      allowIn(select.getGroup());
      allowIn(select.getOrderList());
    } else if (call instanceof SqlOrderBy ordered && ordered.query instanceof SqlSelect) {
      allowIn(ordered.orderList);
    } else if (calls(call, name -> Library.returnsRows(name) || name.equals(UNNEST))) {
      return element(call);
    }
    return call.getKind() == SqlKind.AS
        ? table(call.operand(0), Util.skip(call.getOperandList()))
        : table(call, List.of());
  }

  static RingSqlException misplaced(SqlCall call, String name) {
    return Errors.at(
        call,
        SqlState.UNSUPPORTED.error(
            "%s returns rows, so it cannot be used here. Put it in FROM, or in a select list outside CASE, COALESCE, aggregates and windows",
            name));
  }

  private void allowIn(@Nullable SqlNode expression) {
    Deque<SqlNode> pending = new ArrayDeque<>();
    Stream.ofNullable(expression).forEach(pending::add);
    while (!pending.isEmpty()) {
      SqlNode node = pending.pop();
      if (node instanceof SqlNodeList list) {
        list.stream().filter(Objects::nonNull).forEach(pending::add);
      } else if (node instanceof SqlCall call && !isClosed(call)) {
        allowed.add(call);
        call.getOperandList().stream().filter(Objects::nonNull).forEach(pending::add);
      }
    }
  }

  private static boolean isClosed(SqlCall call) {
    return call.isA(SqlKind.QUERY)
        || call.isA(CLOSED_KINDS)
        || CLOSED_FUNCTIONS.contains(nameOf(call))
        || AggregateCalls.isAggregate(call);
  }

  private SqlNode element(SqlCall call) {
    String name = nameOf(call);
    if (!allowed.contains(call)) {
      throw misplaced(call, name);
    }
    return new Construct(
            name,
            name.toLowerCase(Locale.ROOT),
            (builder, operands) ->
                ElementRows.elementOf(
                    builder,
                    name.equals(UNNEST)
                        ? onlyArray(operands)
                        : builder.apply(name, operands.toArray(RexNode[]::new))))
        .createCall(call.getParserPosition(), operands(call));
  }

  private static RexNode onlyArray(List<RexNode> operands) {
    if (operands.size() != 1 || Domain.of(operands.get(0).getType()) != Domain.LIST) {
      throw SqlState.TYPE_MISMATCH.error(
          "Outside FROM, UNNEST takes one array, list or set. For a map, put it in FROM");
    }
    return operands.get(0);
  }

  /**
   * Returns null unless {@code source} is such a function in FROM. As in PostgreSQL, its column has
   * the table's name by default, and the table has the function's.
   */
  private @Nullable SqlNode table(SqlNode source, List<SqlNode> aliases) {
    if (source.getKind() == SqlKind.LATERAL) {
      return table(((SqlCall) source).operand(0), aliases);
    }
    if (!(source instanceof SqlCall from)) {
      return null;
    }
    boolean numbered =
        from.getOperator() instanceof SqlUnnestOperator unnest && unnest.withOrdinality;
    if (!(numbered || from.getKind() == SqlKind.COLLECTION_TABLE)
        || from.operandCount() != 1
        || !(from.operand(0) instanceof SqlCall function && isSource(function))) {
      return numbered && aliases.size() == 1 + from.operandCount()
          ? namingOrdinality(from, aliases)
          : null;
    }
    SqlParserPos position = from.getParserPosition();
    SqlOperator unnest =
        numbered ? SqlStdOperatorTable.UNNEST_WITH_ORDINALITY : SqlStdOperatorTable.UNNEST;
    List<SqlNode> parts = new ArrayList<>();
    // Any other function gives one row.
    SqlNode array =
        Library.returnsRows(nameOf(function))
            ? FunctionCalls.routine(nameOf(function), position, operands(function))
            : FunctionCalls.routine("ARRAY", position, List.of(normalizer.apply(function)));
    parts.add(unnest.createCall(position, array));
    aliases.forEach(alias -> parts.add(SqlNode.clone(alias)));
    if (aliases.isEmpty()) {
      parts.add(new SqlIdentifier(nameOf(function).toLowerCase(Locale.ROOT), position));
    }
    if (aliases.size() < 2 && nameOf(function).equals("_PG_EXPANDARRAY")) {
      parts.addAll(List.of(new SqlIdentifier("x", position), new SqlIdentifier("n", position)));
    } else if (aliases.size() < 2) {
      boolean isValue = aliases.isEmpty() && nameOf(function).contains("_ARRAY_ELEMENTS");
      parts.add(isValue ? new SqlIdentifier("value", position) : SqlNode.clone(parts.get(1)));
    }
    if (numbered && aliases.size() < 3) {
      parts.add(new SqlIdentifier("ordinality", position));
    }
    return SqlStdOperatorTable.AS.createCall(position, parts);
  }

  private List<SqlNode> operands(SqlCall call) {
    if (call.getFunctionQuantifier() != null
        || !call.getOperandList().stream().allMatch(FunctionCalls::isValue)) {
      throw Errors.at(call, SqlState.INVALID_STATEMENT.error("%s takes only values", nameOf(call)));
    }
    return call.getOperandList().stream().map(normalizer).toList();
  }

  private static boolean calls(SqlCall call, Predicate<String> name) {
    return call.getOperator() instanceof SqlUnresolvedFunction function
        && name.test(nameOf(call))
        && !FunctionCalls.isQualified(function);
  }

  /** In {@code UNNEST(a) WITH ORDINALITY t (x)}, the last column needs no alias. */
  private SqlNode namingOrdinality(SqlCall unnest, List<SqlNode> aliases) {
    List<SqlNode> parts = new ArrayList<>(List.of(normalizer.apply(unnest)));
    aliases.forEach(alias -> parts.add(SqlNode.clone(alias)));
    parts.add(new SqlIdentifier("ordinality", unnest.getParserPosition()));
    return SqlStdOperatorTable.AS.createCall(unnest.getParserPosition(), parts);
  }

  /** Tells a function in FROM from one that only computes the array of an UNNEST. */
  private static boolean isSource(SqlCall call) {
    return calls(call, Library::returnsRows)
        || (calls(
                call,
                name ->
                    Library.find(name) != null
                        || Library.find(CatalogFunctions.PREFIX + name) != null)
            && ((SqlFunction) call.getOperator()).getFunctionType().isTableFunction());
  }

  private static String nameOf(SqlCall call) {
    return call.getOperator().getName().toUpperCase(Locale.ROOT);
  }
}
