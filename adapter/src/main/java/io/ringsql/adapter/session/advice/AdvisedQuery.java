package io.ringsql.adapter.session.advice;

import io.ringsql.adapter.analyze.algebra.Trees;
import io.ringsql.adapter.execute.query.Invocation;
import io.ringsql.adapter.parse.shape.Shape;
import io.ringsql.adapter.session.settings.Protocol;
import java.util.List;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/**
 * A query that advice is asked for.
 *
 * @param number its place in the list, from 1
 * @param text without comments or hints
 * @param protocol whose forms and catalog it is read with
 * @param arguments those of its shape
 */
record AdvisedQuery(
    int number,
    String text,
    Shape shape,
    Protocol protocol,
    @Nullable String keyspace,
    List<@Nullable Object> arguments) {

  /** Takes the text of a statement as a client wrote it. */
  static AdvisedQuery ofWritten(
      int number,
      String sql,
      Protocol protocol,
      @Nullable String keyspace,
      List<@Nullable Object> parameters) {
    Shape shape = Shape.of(sql, protocol);
    return new AdvisedQuery(
        number,
        Shape.verbatim(sql, protocol).text().strip(),
        shape,
        protocol,
        keyspace,
        shape.bind(parameters));
  }

  /** Takes the query of EXPLAIN ADVICE, whose parameters are each a {@code ?} by now. */
  static AdvisedQuery ofExplained(String sql, Invocation invocation) {
    Shape shape = Shape.of(sql);
    return new AdvisedQuery(
        1,
        Shape.verbatim(sql).text().strip(),
        shape,
        invocation.settings().protocol(),
        invocation.keyspace(),
        shape.bind(invocation.arguments()));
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
