package io.ringsql.adapter.plan.algebra;

import io.ringsql.adapter.execute.Execution;
import io.ringsql.adapter.execute.Expression;
import io.ringsql.adapter.execute.expression.CompiledByOperator;
import io.ringsql.adapter.execute.expression.ExpressionCompiler;
import java.util.List;
import java.util.function.Predicate;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlSpecialOperator;
import org.apache.calcite.sql.SqlSyntax;
import org.jspecify.annotations.Nullable;

/**
 * Tells a read which rows a {@link LookupJoin}'s current batch can match. Its one operand is the
 * join's condition, with a variable for each value of the other side. It only narrows what is read,
 * and is true of every row, since the join tests its condition itself.
 */
public final class LookupKeys extends SqlSpecialOperator implements CompiledByOperator {
  private final int batchVariable;
  private final List<Variable> variables;
  private final boolean firstRowSuffices;

  /**
   * Makes the operator for one join.
   *
   * @param batchVariable holds a list, each of whose items lists a value for each of the variables.
   *     While it is null, nothing is narrowed
   * @param firstRowSuffices whether the join asks only if a partition has a row
   */
  public LookupKeys(int batchVariable, List<Variable> variables, boolean firstRowSuffices) {
    super("$LOOKUP" + batchVariable, SqlKind.OTHER_FUNCTION);
    this.batchVariable = batchVariable;
    this.variables = List.copyOf(variables);
    this.firstRowSuffices = firstRowSuffices;
  }

  /** Returns the operator that {@code node} calls, if it is one of these. */
  public static @Nullable LookupKeys of(RexNode node) {
    return node instanceof RexCall call && call.getOperator() instanceof LookupKeys keys
        ? keys
        : null;
  }

  /** Returns what says if the keys in a variable would spare no read of {@code plan} its scan. */
  static Predicate<Execution> areUseless(int batchVariable, RelNode plan) {
    List<PlannedRead> reads =
        Trees.nodes(plan)
            .filter(PlannedRead.class::isInstance)
            .map(PlannedRead.class::cast)
            .filter(
                planned ->
                    planned.read().conjuncts().stream()
                        .map(LookupKeys::of)
                        .anyMatch(keys -> keys != null && keys.batchVariable == batchVariable))
            .toList();
    return execution -> {
      for (PlannedRead read : reads) {
        if (!read.lacksKey(execution)) {
          return false;
        }
      }
      return true;
    };
  }

  public int batchVariable() {
    return batchVariable;
  }

  public List<Variable> variables() {
    return variables;
  }

  public boolean firstRowSuffices() {
    return firstRowSuffices;
  }

  @Override
  public SqlSyntax getSyntax() {
    return SqlSyntax.FUNCTION;
  }

  @Override
  public Expression compile(RexCall call, ExpressionCompiler compiler) {
    return (row, execution) -> true;
  }
}
