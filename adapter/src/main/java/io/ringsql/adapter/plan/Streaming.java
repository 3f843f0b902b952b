package io.ringsql.adapter.plan;

import io.ringsql.adapter.analyze.algebra.Subquery;
import io.ringsql.adapter.analyze.algebra.Trees;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.Union;

/** Tells whether a plan's joins and subqueries still run while it returns rows. */
final class Streaming {
  private Streaming() {}

  /** Says whether a plan has a join or a subquery. */
  static boolean combinesRows(RelNode plan) {
    return Trees.nodes(plan).anyMatch(Streaming::isJoin);
  }

  /** Says whether the rows of a join or subquery reach the result as they are found. */
  static boolean streamsFromJoin(RelNode plan) {
    return streamed(plan).anyMatch(Streaming::isJoin);
  }

  /** Says whether a plan may return its first row before its joins and subqueries have ended. */
  static boolean joinsAfterFirstRow(RelNode plan) {
    return streamsFromJoin(plan)
        // A UNION returns the rows of one input before it starts the next.
        || streamed(plan)
            .filter(Union.class::isInstance)
            .flatMap(union -> union.getInputs().stream().skip(1))
            .anyMatch(Streaming::combinesRows);
  }

  /** Says whether a limit ends a join early, which is faster than the best way to run all of it. */
  static boolean limitsJoin(RelNode plan) {
    return Trees.nodes(plan)
        .anyMatch(node -> node instanceof Sort sort && sort.fetch != null && streamsFromJoin(sort));
  }

  /** Returns the nodes whose rows do not wait for a sort or an aggregate above them. */
  private static Stream<RelNode> streamed(RelNode plan) {
    // DISTINCT passes on each new row at once.
    boolean readsAllFirst =
        (plan instanceof Aggregate aggregate && !aggregate.getAggCallList().isEmpty())
            || (plan instanceof Sort sort && !sort.getCollation().getKeys().isEmpty());
    return readsAllFirst
        ? Stream.of(plan)
        : Stream.concat(Stream.of(plan), plan.getInputs().stream().flatMap(Streaming::streamed));
  }

  private static boolean isJoin(RelNode node) {

    return node instanceof Join
        || Trees.callsAndParameters(node).stream().anyMatch(part -> Subquery.of(part) != null);
  }
}
