package io.ringsql.adapter.execute.aggregate;

import com.google.common.base.Enums;
import com.google.common.primitives.Ints;
import io.ringsql.adapter.execute.buffer.RowOrder;
import io.ringsql.adapter.type.Domain;
import io.ringsql.adapter.type.Orderings;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import java.util.Comparator;
import java.util.List;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeUtil;

/** Chooses the accumulator of one call, and wraps it in the call's clauses. */
final class AggregationCompiler {
  /** Enough for any one accumulator's own fields. */
  private static final int ACCUMULATOR_BYTES = 64;

  private static final Comparator<Object> ALL_TIE = Comparator.comparingInt(value -> 0);

  private final AggregateCall call;
  private final List<RexNode> columns;
  private final List<RelDataType> columnTypes;
  private final int[] arguments;

  AggregationCompiler(AggregateCall call, List<RexNode> columns) {
    this.call = call;
    this.columns = columns;
    this.columnTypes = RexUtil.types(columns);
    this.arguments = Ints.toArray(call.getArgList());
  }

  Aggregation compile() {
    Aggregation function = isPercentile() ? percentile() : ordered(function());
    Aggregation complete = filtered(distinct(function));
    return (memory, execution) -> {
      memory.reserve(ACCUMULATOR_BYTES);
      return complete.start(memory, execution);
    };
  }

  private Aggregation function() {
    SqlKind kind = call.getAggregation().getKind();
    return switch (kind) {
      case COUNT, REGR_COUNT -> (memory, execution) -> new Count(arguments);
      case SUM, SUM0, AVG -> sum(kind);
      case VAR_POP, VAR_SAMP, STDDEV_POP, STDDEV_SAMP -> variance(kind);
      case COVAR_POP, COVAR_SAMP, REGR_SXX, REGR_SYY -> moments(kind, arguments[0], arguments[1]);
      case MIN, MAX -> extreme(arguments[0], kind == SqlKind.MAX);
      case ARG_MIN, ARG_MAX -> extreme(arguments[1], kind == SqlKind.ARG_MAX);
      case ANY_VALUE ->
          (memory, execution) -> new Extreme(arguments[0], arguments[0], ALL_TIE, memory);
      case SINGLE_VALUE -> (memory, execution) -> new SingleValue(arguments[0], memory);
      case BIT_AND, BIT_OR, BIT_XOR ->
          (memory, execution) -> new Bitwise(kind, arguments[0], memory);
      case MODE -> {
        Comparator<Object> order = Orderings.of(columnTypes.get(arguments[0]));
        yield (memory, execution) -> new Mode(arguments[0], order, memory);
      }
      case LISTAGG, STRING_AGG -> {
        boolean binary = Domain.of(call.getType()) == Domain.BLOB;
        yield (memory, execution) -> new Concatenation(arguments, binary, memory, execution.zone());
      }
      case ARRAY_AGG -> elements(call.ignoreNulls() ? Elements.Kind.NON_NULL : Elements.Kind.ALL);
      case COLLECT -> elements(Elements.Kind.NON_NULL);
      case ARRAY_CONCAT_AGG, FUSION -> elements(Elements.Kind.FLATTENED);
      case INTERSECTION -> (memory, execution) -> new Intersection(arguments[0], memory);
      case JSON_ARRAYAGG, JSON_OBJECTAGG ->
          JsonMembers.aggregation(call.getAggregation(), arguments, columns);
      default -> regression();
    };
  }

  private Aggregation sum(SqlKind kind) {
    if (Domain.of(columnTypes.get(arguments[0])) == Domain.INTERVAL) {
      return (memory, execution) -> new IntervalSum(kind, arguments[0]);
    }
    Class<?> resultClass = resultClass();
    return isExact(arguments[0])
        ? (memory, execution) -> new ExactSum(kind, arguments, resultClass, memory)
        : (memory, execution) -> new FloatSum(kind, arguments[0], resultClass);
  }

  private Aggregation variance(SqlKind kind) {
    Class<?> resultClass = resultClass();
    return isExact(arguments[0])
        ? (memory, execution) -> new ExactVariance(kind, arguments[0], resultClass, memory)
        : moments(kind, arguments[0], arguments[0]);
  }

  private Aggregation moments(SqlKind kind, int y, int x) {
    Class<?> resultClass = resultClass();
    return (memory, execution) -> new Moments(kind, y, x, resultClass);
  }

  private Aggregation regression() {
    Regression.Statistic statistic =
        Enums.getIfPresent(Regression.Statistic.class, call.getAggregation().getName())
            .toJavaUtil()
            .orElseThrow(this::unsupported);
    return (memory, execution) -> new Regression(statistic, arguments[0], arguments[1]);
  }

  private Aggregation extreme(int comparedColumn, boolean greatest) {
    Comparator<Object> ascending = Orderings.of(columnTypes.get(comparedColumn));
    Comparator<Object> order = greatest ? ascending.reversed() : ascending;
    return (memory, execution) -> new Extreme(arguments[0], comparedColumn, order, memory);
  }

  private Aggregation elements(Elements.Kind kind) {
    boolean nullIfNoRows = SqlTypeUtil.isArray(call.getType());
    return (memory, execution) -> new Elements(kind, arguments[0], nullIfNoRows, memory);
  }

  private boolean isPercentile() {
    return call.getAggregation().isPercentile();
  }

  private Aggregation percentile() {
    if (call.getCollation().getFieldCollations().size() != 1) {
      throw SqlState.INVALID_STATEMENT.error(
          "%s needs WITHIN GROUP (ORDER BY ...) with one key", call.getAggregation().getName());
    }
    RelFieldCollation key = call.getCollation().getFieldCollations().get(0);
    Comparator<Object> ascending = Orderings.of(columnTypes.get(key.getFieldIndex()));
    Percentile.Definition definition =
        new Percentile.Definition(
            arguments[0],
            key.getFieldIndex(),
            key.getDirection().isDescending() ? ascending.reversed() : ascending,
            call.getAggregation().getKind() == SqlKind.PERCENTILE_CONT,
            resultClass());
    return (memory, execution) -> new Percentile(definition, memory, execution.cancellation());
  }

  private Aggregation ordered(Aggregation function) {
    if (call.getCollation().getFieldCollations().isEmpty()) {
      return function;
    }
    RowOrder order = new RowOrder(call.getCollation().getFieldCollations(), columnTypes);
    return (memory, execution) -> new InOrder(function, order, memory, execution);
  }

  private Aggregation distinct(Aggregation function) {
    Aggregation ofValues =
        call.isDistinct()
            ? (memory, execution) ->
                new Distinct(function.start(memory, execution), arguments, memory)
            : function;
    if (call.distinctKeys == null) {
      return ofValues;
    }
    int[] keys = call.distinctKeys.toArray();
    return (memory, execution) ->
        new WithinDistinct(ofValues.start(memory, execution), keys, arguments, memory);
  }

  private Aggregation filtered(Aggregation function) {
    return call.hasFilter()
        ? (memory, execution) -> new Filtered(function.start(memory, execution), call.filterArg)
        : function;
  }

  private boolean isExact(int column) {
    Domain domain = Domain.of(columnTypes.get(column));
    if (!domain.isNumber() && domain != Domain.NULL) {
      throw SqlState.TYPE_MISMATCH.error(
          "%s takes numbers, not %s", call.getAggregation().getName(), columnTypes.get(column));
    }
    return domain.isExact();
  }

  private Class<?> resultClass() {
    return Domain.of(call.getType()).javaClass();
  }

  private RingSqlException unsupported() {
    return SqlState.UNSUPPORTED.error(
        "The aggregate function %s is not supported here", call.getAggregation().getName());
  }
}
