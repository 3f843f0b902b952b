package io.ringsql.adapter.analyze;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Sets;
import io.ringsql.adapter.type.Domain;
import io.ringsql.adapter.type.RingTypeFactory;
import io.ringsql.adapter.type.runtime.PlanningThread;
import io.ringsql.storage.error.SqlState;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlAsofJoin;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlIntervalLiteral;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlTimestampLiteral;
import org.apache.calcite.sql.SqlUnknownLiteral;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.util.SqlShuttle;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** Copies a parsed query, replacing each scalar operator with the {@link Construct} it means. */
final class Normalizer extends SqlShuttle {
  /** Evaluation recurses this deep on the user's thread. AND and OR chains count as one level. */
  private static final int MAX_DEPTH = 1000;

  private static final Set<String> CONTEXT_VARIABLES =
      Set.of(
          "current_catalog",
          "current_date",
          "current_role",
          "current_schema",
          "current_time",
          "current_timestamp",
          "current_user",
          "localtime",
          "localtimestamp",
          "session_user",
          "system_user");

  private final RingTypeFactory types;
  private final Parameters parameters;
  private final FunctionCalls functions;
  private final SequenceCalls sequences;
  private final CatalogCalls catalog;
  private final SetReturningCalls sets = new SetReturningCalls(this::normalize);
  private final ConditionCalls conditions = new ConditionCalls(this::normalize);
  private final Set<String> writtenAliases = new HashSet<>();
  private final Set<SqlNode> sorted = Sets.newIdentityHashSet();
  private int depth;

  Normalizer(RingTypeFactory types, Parameters parameters, SqlNode query) {
    this.sequences = new SequenceCalls(query, this::normalize);
    this.catalog = new CatalogCalls(types, this::normalize);
    this.types = types;
    this.parameters = parameters;
    this.functions = new FunctionCalls(new CastCalls(types), this::normalize);
  }

  SqlNode normalize(SqlNode node) {
    return requireNonNull(node.accept(this));
  }

  /** Returns the names that follow AS anywhere in what was normalized. */
  Set<String> writtenAliases() {
    return writtenAliases;
  }

  @Override
  public SqlNode visit(SqlIdentifier name) {
    if (name.isSimple()
        && !name.isComponentQuoted(0)
        && CONTEXT_VARIABLES.contains(name.getSimple())) {
      return catalog.variable(name.getSimple(), name.getParserPosition());
    }
    return SqlNode.clone(name);
  }

  @Override
  public SqlNode visit(SqlDynamicParam parameter) {
    RelDataType type = parameters.known(parameter.getIndex());
    return type != null && Domain.of(type) == Domain.NULL
        ? SqlLiteral.createNull(parameter.getParserPosition())
        : parameter;
  }

  @Override
  public SqlNode visit(SqlLiteral literal) {
    if (literal instanceof SqlUnknownLiteral typed) {
      return functions.casts().typedLiteral(typed);
    } else if (literal instanceof SqlIntervalLiteral interval) {
      return functions.casts().intervalLiteral(interval);
    } else if (literal instanceof SqlTimestampLiteral timestamp) {
      return functions.casts().timestampLiteral(timestamp);
    }
    return SqlNode.clone(literal);
  }

  @Override
  public SqlNode visit(SqlNodeList list) {
    return new SqlNodeList(normalizeAll(list), list.getParserPosition());
  }

  @Override
  public SqlNode visit(SqlCall call) {
    PlanningThread.checkpoint();
    if (++depth > MAX_DEPTH) {
      throw Errors.at(
          call, SqlState.TOO_COMPLEX.error("Over the limit of %,d nested operators", MAX_DEPTH));
    }
    SqlNode normal = catalog.normalize(call);
    normal = normal == null ? sets.normalize(call) : normal;
    normal = normal == null ? conditions.normalize(call) : normal;
    normal = normal == null ? normalizeCall(call) : normal;
    depth--;
    return normal;
  }

  private SqlNode normalizeCall(SqlCall call) {
    return switch (call.getKind()) {
      case PLUS_PREFIX ->
          new Construct(call.getOperator().getName(), (builder, operands) -> operands.get(0))
              .createCall(call.getParserPosition(), normalizeAll(call.getOperandList()));
      case IN, NOT_IN, SOME, ALL -> copy(call);
      case JOIN -> call instanceof SqlAsofJoin join ? asofJoin(join) : copy(call);
      case SELECT ->
          select((SqlSelect) copy(call), sorted.contains(call) || ((SqlSelect) call).hasOrderBy());
      case ROLLUP, CUBE -> withDistinctKeys(copy(call));

      case EXPLICIT_TABLE -> SelectForms.everyRow(normalize(call.operand(0)));
      case VALUES -> SelectForms.ofValues(copy(call));
      case ARRAY_QUERY_CONSTRUCTOR, MULTISET_QUERY_CONSTRUCTOR, MAP_QUERY_CONSTRUCTOR ->
          SelectForms.collected(copy(call));
      case ORDER_BY -> {
        SqlNode query = ((SqlOrderBy) call).query;
        sorted.add(query instanceof SqlWith with ? with.body : query);
        yield orderBy(RankedRows.gather((SqlOrderBy) copy(call)));
      }
      case ARRAY_CONCAT_AGG -> AggregateCalls.overPlainArrays(copy(call));
      case WITHIN_GROUP -> copy(AggregateCalls.withPlainMode(call));
      case FILTER -> copy(AggregateCalls.withoutPercentileFilter(call));
      case OVER -> copy(WindowCalls.withoutFilter(call));
      case AS -> {
        List<SqlNode> parts = new ArrayList<>(List.of(normalize(call.operand(0))));
        for (SqlNode alias : Util.skip(call.getOperandList())) {
          writtenAliases.add(alias.toString());
          parts.add(SqlNode.clone(alias));
        }
        yield call.getOperator().createCall(call.getParserPosition(), parts);
      }
      case MATCH_RECOGNIZE,
          LAMBDA,
          CURSOR,
          SNAPSHOT,
          EXTEND,
          MEASURE,
          DEFAULT,
          CONVERT,
          CONVERT_ORACLE,
          TRANSLATE ->
          throw Errors.at(
              call, SqlState.UNSUPPORTED.error("%s is not supported here", call.getKind()));
      default -> {
        SqlNode function = sequences.normalize(call);
        function = function == null ? functions.normalize(call) : function;
        yield function == null ? copy(call) : function;
      }
    };
  }

  /** Calcite accepts only its own comparisons of bare columns here, so they stay as written. */
  private SqlCall asofJoin(SqlAsofJoin join) {
    SqlAsofJoin copy = (SqlAsofJoin) join.clone(join.getParserPosition());
    copy.setLeft(normalize(join.getLeft()));
    copy.setRight(normalize(join.getRight()));
    return copy;
  }

  /** A repeated key should repeat grouping sets and their rows, but Calcite drops them. */
  private static SqlCall withDistinctKeys(SqlCall grouping) {
    List<SqlNode> keys = grouping.getOperandList();
    if (keys.stream().map(SqlNode::toString).distinct().count() < keys.size()) {
      throw Errors.at(
          grouping, SqlState.UNSUPPORTED.error("%s cannot name a key twice", grouping.getKind()));
    }
    return grouping;
  }

  private SqlCall copy(SqlCall call) {
    return call.getOperator()
        .createCall(
            call.getFunctionQuantifier(),
            call.getParserPosition(),
            normalizeAll(call.getOperandList()));
  }

  private List<@Nullable SqlNode> normalizeAll(List<? extends @Nullable SqlNode> nodes) {
    List<@Nullable SqlNode> normal = new ArrayList<>(nodes.size());
    for (SqlNode node : nodes) {
      normal.add(node == null ? null : normalize(node));
    }
    return normal;
  }

  /**
   * In a query that {@code isSorted}, the name {@code k} beside {@code k::text} stays the table's,
   * except in PostgreSQL's sessions.
   */
  private SqlNode select(SqlSelect select, boolean isSorted) {
    select.setOffset(rowCount(select.getOffset()));
    select.setFetch(rowCount(select.getFetch()));
    // Hints belong to the statement, and mean nothing to Calcite.
    select.setHints(null);
    Labels.nameFunctionColumns(select.getSelectList(), !isSorted || types.isPostgres());
    return select;
  }

  private SqlNode orderBy(SqlOrderBy ordered) {
    return new SqlOrderBy(
        ordered.getParserPosition(),
        ordered.query,
        ordered.orderList,
        rowCount(ordered.offset),
        rowCount(ordered.fetch));
  }

  /** Checks the operand of LIMIT or OFFSET. NULL is the same as leaving the clause out. */
  private @Nullable SqlNode rowCount(@Nullable SqlNode count) {
    if (count instanceof SqlDynamicParam parameter) {
      parameters.suggest(parameter.getIndex(), types.typeFor(Domain.BIGINT, true));
      RelDataType type = parameters.settle(parameter.getIndex());
      if (!Domain.of(type).isExact()) {
        throw Errors.at(
            count,
            SqlState.TYPE_MISMATCH.error(
                "LIMIT and OFFSET take an integer, not %s", RingTypeFactory.nameOf(type)));
      }
    }
    return SqlUtil.isNullLiteral(count, false) ? null : count;
  }
}
