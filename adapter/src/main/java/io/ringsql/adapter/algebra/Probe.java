package io.ringsql.adapter.algebra;

import io.ringsql.adapter.expression.ExpressionCompiler;
import io.ringsql.adapter.operator.CompiledByRel;
import io.ringsql.adapter.operator.OperatorCompiler;
import io.ringsql.adapter.runtime.Expression;
import io.ringsql.adapter.runtime.Operator;
import io.ringsql.adapter.runtime.Selection;
import io.ringsql.adapter.subquery.KeptRows;
import java.util.ArrayList;
import java.util.List;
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

/**
 * A filter inside a correlated subquery, over an input that is the same for every outer row. The
 * input is read once, and its rows are then found by hashing, so the subquery costs what a hash
 * join would.
 */
public final class Probe extends SingleRel implements CompiledByRel {
  private final RexNode condition;

  public Probe(RelNode input, RexNode condition) {
    super(input.getCluster(), input.getCluster().traitSetOf(Convention.NONE), input);
    this.condition = condition;
  }

  public RexNode condition() {
    return condition;
  }

  @Override
  public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
    return new Probe(sole(inputs), condition);
  }

  @Override
  public RelNode accept(RexShuttle shuttle) {
    RexNode changed = shuttle.apply(condition);
    return changed.equals(condition) ? this : new Probe(getInput(), changed);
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
    return new Selection(
        new KeptRows(compiler.compile(getInput()), rowKey, wantedKey),
        expressions.compile(condition));
  }
}
