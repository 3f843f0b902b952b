package io.ringsql.adapter.execute.operator;

import io.ringsql.adapter.analyze.algebra.Dependence;
import io.ringsql.adapter.analyze.algebra.LookupJoin;
import io.ringsql.adapter.analyze.algebra.LookupKeys;
import io.ringsql.adapter.analyze.algebra.Probe;
import io.ringsql.adapter.analyze.algebra.Trees;
import io.ringsql.adapter.execute.Execution;
import io.ringsql.adapter.execute.Expression;
import io.ringsql.adapter.execute.Filtering;
import io.ringsql.adapter.execute.Operator;
import io.ringsql.adapter.execute.expression.ExpressionCompiler;
import io.ringsql.adapter.execute.join.BatchedLookup;
import io.ringsql.adapter.execute.join.JoinCondition;
import io.ringsql.adapter.execute.join.Joins;
import io.ringsql.adapter.execute.join.LookupCache;
import io.ringsql.adapter.execute.subquery.KeptRows;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;

/** Compiles the nodes that read one input by the values of another: lookup joins and probes. */
public final class LookupCompiler {
  private LookupCompiler() {}

  static Operator join(
      LookupJoin join, Operator left, Operator right, ExpressionCompiler expressions) {
    LookupJoin.Lookup lookup = join.lookup();
    int leftWidth = join.getLeft().getRowType().getFieldCount();
    UnaryOperator<Operator> hashJoin = Joins.hashingAgainst(join, right, expressions);
    Operator batched =
        new BatchedLookup(
            left,
            new LookupCache.Source(
                right,
                JoinCondition.compile(
                    lookup.condition(), leftWidth, join.getCluster().getRexBuilder(), expressions),
                lookup.leftFields(),
                lookup.batchVariable()),
            expressions.compile(join.getCondition()),
            join.getJoinType(),
            leftWidth + join.getRight().getRowType().getFieldCount(),
            hashJoin);
    Operator hashed = hashJoin.apply(left);
    Predicate<Execution> scans = scansAnyway(lookup.batchVariable(), join.getRight());
    return execution -> (scans.test(execution) ? hashed : batched).open(execution);
  }

  static Operator probe(Probe probe, Operator rows, ExpressionCompiler expressions) {
    List<Expression> rowKey = new ArrayList<>();
    List<Expression> wantedKey = new ArrayList<>();
    for (RexNode conjunct : RelOptUtil.conjunctions(probe.condition())) {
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
    Operator kept = new KeptRows(rows, rowKey, wantedKey);
    Expression condition = expressions.compile(probe.condition());
    LookupKeys keys = probe.keys();
    if (keys == null) {
      return new Filtering(kept, condition);
    }
    Predicate<Execution> scans = scansAnyway(keys.batchVariable(), probe.getInput());
    return new Filtering(
        execution -> {
          if (scans.test(execution)) {
            return kept.open(execution);
          }
          // The outer values are in the subquery's own variables, so the batch's one item is empty.
          execution.setVariable(keys.batchVariable(), List.of(List.of()));
          return rows.open(execution);
        },
        condition);
  }

  /** Says whether an execution reads a probe's input only once, and not by key for each row. */
  public static boolean keepsRows(Probe probe, Execution execution) {
    LookupKeys keys = probe.keys();
    return keys == null || scansAnyway(keys.batchVariable(), probe.getInput()).test(execution);
  }

  /** Returns a test of whether the keys in a variable spare no read of {@code plan} its scan. */
  private static Predicate<Execution> scansAnyway(int batchVariable, RelNode plan) {
    List<PlannedRead> reads =
        Trees.nodes(plan)
            .filter(PlannedRead.class::isInstance)
            .map(PlannedRead.class::cast)
            .filter(
                planned ->
                    planned.read().conjuncts().stream()
                        .map(LookupKeys::of)
                        .anyMatch(keys -> keys != null && keys.batchVariable() == batchVariable))
            .toList();
    return execution -> reads.stream().allMatch(read -> read.lacksKey(execution));
  }
}
