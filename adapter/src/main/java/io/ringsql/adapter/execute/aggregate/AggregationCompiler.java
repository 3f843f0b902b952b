package io.ringsql.adapter.execute.aggregate;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Ints;
import io.ringsql.adapter.execute.buffer.RowOrder;
import io.ringsql.adapter.plan.physical.AggregateFunction;
import io.ringsql.adapter.plan.physical.AggregateSpec;
import io.ringsql.adapter.type.Domain;
import java.util.Comparator;
import java.util.List;

/** Chooses the accumulator of one call, and wraps it in the call's clauses. */
final class AggregationCompiler {
  /** Enough for any one accumulator's own fields. */
  static final int ACCUMULATOR_BYTES = 64;

  private static final Comparator<Object> ALL_TIE = Comparator.comparingInt(value -> 0);

  private final AggregateSpec call;
  private final AggregateFunction function;
  private final int[] arguments;
  private final Class<?> resultClass;

  AggregationCompiler(AggregateSpec call) {
    this.call = call;
    this.function = call.function();
    this.arguments = Ints.toArray(call.arguments());
    this.resultClass = call.resultDomain().javaClass();
  }

  Aggregation compile(boolean distinct) {
    Aggregation complete = filtered(withinDistinct(distinct ? distinct(function()) : function()));
    return (memory, execution) -> {
      memory.reserve(ACCUMULATOR_BYTES);
      return complete.start(memory, execution);
    };
  }

  /** Compiles the bare function, for rows that have passed its clauses and are in its order. */
  Aggregation ofSortedRows() {
    return unordered();
  }

  private Aggregation function() {
    boolean isPercentile =
        function == AggregateFunction.PERCENTILE_CONT
            || function == AggregateFunction.PERCENTILE_DISC;
    if (isPercentile || call.order().isEmpty()) {
      return unordered();
    }
    Aggregation unordered = unordered();
    RowOrder order = new RowOrder(call.order());
    return (memory, execution) -> new InOrder(unordered, order, memory, execution);
  }

  private Aggregation unordered() {
    return switch (function) {
      case COUNT -> (memory, execution) -> new Count(arguments);
      case SUM, SUM0, AVG -> sum();
      case VAR_POP, VAR_SAMP, STDDEV_POP, STDDEV_SAMP ->
          call.argumentDomain().isExact()
              ? (memory, execution) ->
                  new ExactVariance(function, arguments[0], resultClass, memory)
              : (memory, execution) ->
                  new Moments(function, arguments[0], arguments[0], resultClass);
      case COVAR_POP, COVAR_SAMP, REGR_SXX, REGR_SYY ->
          (memory, execution) -> new Moments(function, arguments[0], arguments[1], resultClass);
      case CORR, REGR_AVGX, REGR_AVGY, REGR_INTERCEPT, REGR_R2, REGR_SLOPE, REGR_SXY ->
          (memory, execution) -> new Regression(function, arguments[0], arguments[1]);
      case MIN -> extreme(arguments[0], ranking());
      case MAX -> extreme(arguments[0], ranking().reversed());
      case ARG_MIN -> extreme(arguments[1], ranking());
      case ARG_MAX -> extreme(arguments[1], ranking().reversed());
      case ANY_VALUE -> extreme(arguments[0], ALL_TIE);
      case SINGLE_VALUE -> (memory, execution) -> new SingleValue(arguments[0], memory);
      case MODE -> (memory, execution) -> new Mode(arguments[0], ranking(), memory);
      case MEDIAN, PERCENTILE_CONT, PERCENTILE_DISC -> percentile();
      case BIT_AND, BIT_OR, BIT_XOR ->
          (memory, execution) -> new Bitwise(function, arguments[0], memory);
      case STRING_AGG ->
          (memory, execution) ->
              new Concatenation(
                  arguments, call.resultDomain() == Domain.BLOB, memory, execution.zone());
      case ARRAY_AGG ->
          elements(call.keepsNulls() ? Elements.Kind.ALL : Elements.Kind.NON_NULL, true);
      case ARRAY_CONCAT_AGG -> elements(Elements.Kind.FLATTENED, true);
      case COLLECT -> elements(Elements.Kind.NON_NULL, false);
      case FUSION -> elements(Elements.Kind.FLATTENED, false);
      case INTERSECTION -> (memory, execution) -> new Intersection(arguments[0], memory);
      case JSON_ARRAYAGG, JSON_OBJECTAGG ->
          (memory, execution) ->
              new JsonMembers(
                  arguments, call.keepsNulls(), call.takesJson(), memory, execution.zone());
    };
  }

  private Aggregation sum() {
    if (call.argumentDomain() == Domain.INTERVAL) {
      return (memory, execution) -> new IntervalSum(function, arguments[0]);
    }
    return call.argumentDomain().isExact()
        ? (memory, execution) -> new ExactSum(function, arguments, resultClass, memory)
        : (memory, execution) -> new FloatSum(function, arguments[0], resultClass);
  }

  private Comparator<Object> ranking() {
    return requireNonNull(call.ranking());
  }

  private Aggregation extreme(int comparedColumn, Comparator<Object> order) {
    return (memory, execution) -> new Extreme(arguments[0], comparedColumn, order, memory);
  }

  private Aggregation elements(Elements.Kind kind, boolean nullIfNoRows) {
    return (memory, execution) -> new Elements(kind, arguments[0], nullIfNoRows, memory);
  }

  private Aggregation percentile() {
    Percentile.Definition definition = requireNonNull(Percentile.Definition.of(call));
    return (memory, execution) -> new Percentile(definition, memory, execution.cancellation());
  }

  private Aggregation distinct(Aggregation inner) {
    return (memory, execution) -> new Distinct(inner.start(memory, execution), arguments, memory);
  }

  private Aggregation withinDistinct(Aggregation inner) {
    List<Integer> distinctKeys = call.distinctKeys();
    if (distinctKeys == null) {
      return inner;
    }
    int[] keys = Ints.toArray(distinctKeys);
    return (memory, execution) ->
        new WithinDistinct(inner.start(memory, execution), keys, arguments, memory);
  }

  private Aggregation filtered(Aggregation inner) {
    return call.filter() < 0
        ? inner
        : (memory, execution) -> new Filtered(inner.start(memory, execution), call.filter());
  }
}
