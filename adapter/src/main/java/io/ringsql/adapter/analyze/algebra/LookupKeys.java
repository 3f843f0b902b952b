package io.ringsql.adapter.analyze.algebra;

import java.util.List;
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
public final class LookupKeys extends SqlSpecialOperator implements DeferredOperator {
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
}
