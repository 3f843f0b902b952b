package io.ringsql.adapter.plan;

import io.ringsql.adapter.analyze.algebra.Terms;
import io.ringsql.adapter.type.runtime.PlanningThread;
import io.ringsql.storage.error.Limit;
import io.ringsql.storage.error.SqlState;
import java.util.List;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.util.SqlBasicVisitor;
import org.jspecify.annotations.Nullable;

/**
 * Refuses a query that is too large, before Calcite spends time and memory on it in loops that
 * cannot be stopped.
 */
final class SizeCheck extends SqlBasicVisitor<@Nullable Void> {
  private static final int MAX_GROUPING_SETS = 4096;

  private int terms;

  private SizeCheck() {}

  static void check(SqlNode query) {
    query.accept(new SizeCheck());
  }

  /** The parser repeats the operand of a simple CASE for each WHEN, so nesting multiplies terms. */
  @Override
  public @Nullable Void visit(SqlCall call) {
    PlanningThread.checkpoint();
    Terms.check(++terms);
    Limit.JOINED_TABLES.check(tables(call));
    if (call instanceof SqlSelect select
        && select.getGroup() != null
        && combinations(select.getGroup()) > MAX_GROUPING_SETS) {
      throw SqlState.TOO_COMPLEX.error("Over the limit of %,d grouping sets", MAX_GROUPING_SETS);
    }
    return super.visit(call);
  }

  private static int tables(SqlNode from) {
    return from instanceof SqlJoin join ? tables(join.getLeft()) + tables(join.getRight()) : 1;
  }

  private static double combinations(List<SqlNode> groupItems) {
    return groupItems.stream().mapToDouble(SizeCheck::groupingSets).reduce(1, (a, b) -> a * b);
  }

  private static double groupingSets(SqlNode item) {
    if (!(item instanceof SqlCall call)) {
      return 1;
    }
    List<SqlNode> parts = call.getOperandList();
    return switch (call.getKind()) {
      case CUBE -> Math.pow(2, parts.size());
      case ROLLUP -> parts.size() + 1;
      case GROUPING_SETS -> parts.stream().mapToDouble(SizeCheck::groupingSets).sum();
      case GROUP_BY_DISTINCT -> combinations(parts);
      default -> 1;
    };
  }
}
