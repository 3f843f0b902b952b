package io.ringsql.adapter.plan.summary;

import io.ringsql.adapter.analyze.algebra.Trees;
import io.ringsql.adapter.analyze.builtin.BuiltInRead;
import io.ringsql.adapter.type.function.CatalogFunctions;
import io.ringsql.adapter.type.function.Library;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Sample;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;

/** Tells whether a query gives the same rows each time that its tables hold the same. */
public final class Repeatability {
  /** Any other function without operands reads the clock or the connection. */
  private static final Set<String> CONSTANTS = Set.of("PI", "ARRAY", "MAP", "MULTISET");

  private Repeatability() {}

  /** Returns the name of something else that a plan's rows depend on, if there is one. */
  public static Optional<String> obstacleIn(RelNode plan) {
    return Trees.withSubqueries(plan).flatMap(Repeatability::obstacles).findFirst();
  }

  public static boolean holdsFor(RexNode expression) {
    return !Trees.contains(expression, part -> part instanceof RexCall call && varies(call));
  }

  /** Says whether a node's own expressions, or the subqueries in them, draw values. */
  static boolean isRandom(RelNode rel) {
    return Trees.withOwnSubqueries(rel)
        .anyMatch(
            each ->
                each instanceof Sample
                    || Trees.callsAndParameters(each).stream().anyMatch(Repeatability::draws));
  }

  private static Stream<String> obstacles(RelNode rel) {
    if (rel instanceof BuiltInRead read) {
      return Stream.of(read.tableName());
    } else if (rel instanceof Sample) {
      return Stream.of("TABLESAMPLE");
    }
    return Trees.callsAndParameters(rel).stream()
        .filter(each -> each instanceof RexCall call && varies(call))
        .map(each -> ((RexCall) each).getOperator().getName());
  }

  private static boolean varies(RexCall call) {
    String name = call.getOperator().getName();
    int operands = call.getOperands().size();
    return draws(call)
        || name.equals("TTL")
        || name.equals("CURRENT_SETTING")
        || name.startsWith(CatalogFunctions.PREFIX)
        || (name.equals("AGE") && operands == 1)
        || (operands == 0 && Library.find(name) != null && !CONSTANTS.contains(name));
  }

  private static boolean draws(RexNode node) {
    return node instanceof RexCall call && !call.getOperator().isDeterministic();
  }
}
