package io.ringsql.adapter.plan.algebra;

import io.ringsql.adapter.execute.Execution;
import io.ringsql.adapter.execute.Expression;
import io.ringsql.adapter.execute.Filtering;
import io.ringsql.adapter.execute.Operator;
import io.ringsql.adapter.execute.expression.ExpressionCompiler;
import io.ringsql.adapter.execute.operator.CompiledByRel;
import io.ringsql.adapter.execute.operator.OperatorCompiler;
import io.ringsql.adapter.execute.subquery.KeptRows;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.apache.calcite.plan.Convention;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.SingleRel;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/**
 * A filter inside a correlated subquery, over an input that is the same for every outer row. The
 * input is read once, and its rows are then found by hashing, so the subquery costs what a hash
 * join would.
 */
public final class Probe extends SingleRel implements CompiledByRel {
  private final RexNode condition;

  private final @Nullable LookupKeys keys;

  public Probe(RelNode input, RexNode condition) {
    this(input, condition, null);
  }

  /**
   * Makes one whose input is narrowed by {@code keys}. In an execution whose arguments complete
   * those, the input is read by key for each outer row instead.
   */
  public Probe(RelNode input, RexNode condition, @Nullable LookupKeys keys) {
    super(input.getCluster(), input.getCluster().traitSetOf(Convention.NONE), input);
    this.condition = condition;
    this.keys = keys;
  }

  public Probe with(RelNode newInput, RexNode newCondition) {
    return new Probe(newInput, newCondition, keys);
  }

  /** Says whether this execution reads the input only once. */
  public boolean keepsRows(Execution execution) {
    return keys == null || LookupKeys.areUseless(keys.batchVariable(), getInput()).test(execution);
  }

  public RexNode condition() {
    return condition;
  }

  @Override
  public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
    return with(sole(inputs), condition);
  }

  @Override
  public RelNode accept(RexShuttle shuttle) {
    RexNode changed = shuttle.apply(condition);
    return changed.equals(condition) ? this : with(getInput(), changed);
  }

  @Override
  public RelWriter explainTerms(RelWriter writer) {
    return super.explainTerms(writer).item("condition", condition);
  }

  @Override
  public Operator compile(OperatorCompiler compiler) {
    ExpressionCompiler expressions = compiler.expressions();
    List<Expression> rowKey = new ArrayList<>();
    List<Expression> wantedKey = new ArrayList<>();
    for (RexNode conjunct : RelOptUtil.conjunctions(condition)) {
      if (conjunct.isA(SqlKind.EQUALS) || conjunct.isA(SqlKind.IS_NOT_DISTINCT_FROM)) {
        List<RexNode> sides = ((RexCall) conjunct).getOperands();
        int outer = Dependence.of(sides.get(0)) == Dependence.ROW ? 1 : 0;
        RexNode inner = sides.get(1 - outer);
        if (Dependence.of(sides.get(outer)) != Dependence.ROW
            && !Dependence.usesOuterValues(inner)
            && !Dependence.isVolatile(inner)) {
          rowKey.add(expressions.compile(inner));
          wantedKey.add(expressions.compile(sides.get(outer)));
        }
      }
    }
    Operator rows = compiler.compile(getInput());
    Operator kept = new KeptRows(rows, rowKey, wantedKey);
    return new Filtering(
        keys == null ? kept : byKeyOr(kept, rows, keys.batchVariable()),
        expressions.compile(condition));
  }

  private Operator byKeyOr(Operator kept, Operator rows, int batchVariable) {
    Predicate<Execution> scans = LookupKeys.areUseless(batchVariable, getInput());
    return execution -> {
      if (scans.test(execution)) {
        return kept.open(execution);
      }
      // The outer values are in the subquery's own variables, so the batch's one item is empty.
      execution.setVariable(batchVariable, List.of(List.of()));
      return rows.open(execution);
    };
  }
}
