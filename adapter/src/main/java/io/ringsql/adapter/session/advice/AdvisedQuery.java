package io.ringsql.adapter.session.advice;

import io.ringsql.adapter.analyze.algebra.Trees;
import io.ringsql.adapter.parse.shape.Shape;
import java.util.List;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/**
 * A query that advice is asked for.
 *
 * @param number its place in the list, from 1
 * @param text without comments or hints
 * @param arguments those of its shape
 */
record AdvisedQuery(
    int number,
    String text,
    Shape shape,
    @Nullable String keyspace,
    List<@Nullable Object> arguments) {
  static AdvisedQuery of(
      int number, String sql, @Nullable String keyspace, List<@Nullable Object> parameters) {
    return of(number, sql, Shape.of(sql), keyspace, parameters);
  }

  static AdvisedQuery of(
      int number,
      String sql,
      Shape shape,
      @Nullable String keyspace,
      List<@Nullable Object> parameters) {
    return new AdvisedQuery(
        number, Shape.verbatim(sql).text().strip(), shape, keyspace, shape.bind(parameters));
  }

  /** Says whether an expression has a {@code ?} of the user's, whose value may change. */
  boolean hasParameterIn(RexNode expression) {
    return Trees.contains(
        expression,
        part ->
            part instanceof RexDynamicParam argument
                && shape.arguments().get(argument.getIndex()).parameterCount() > 0);
  }
}
