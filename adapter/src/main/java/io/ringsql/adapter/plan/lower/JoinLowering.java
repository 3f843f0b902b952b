package io.ringsql.adapter.plan.lower;

import io.ringsql.adapter.analyze.algebra.Dependence;
import io.ringsql.adapter.analyze.algebra.JoinComparison;
import io.ringsql.adapter.analyze.algebra.LookupJoin;
import io.ringsql.adapter.analyze.algebra.Probe;
import io.ringsql.adapter.analyze.algebra.Relations;
import io.ringsql.adapter.analyze.algebra.SizedJoin;
import io.ringsql.adapter.plan.physical.JoinSpec;
import io.ringsql.adapter.plan.physical.JoinType;
import io.ringsql.adapter.plan.physical.PlanNode;
import io.ringsql.adapter.plan.physical.Scalar;
import io.ringsql.adapter.plan.read.KeyBatch;
import io.ringsql.adapter.type.Orderings;
import io.ringsql.storage.error.SqlState;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.core.AsofJoin;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;

/** Lowers joins: it splits each condition into the equalities that can be hashed, and the rest. */
record JoinLowering(RexBuilder rexBuilder, ScalarLowering scalars) {
  PlanNode lower(Join join, PlanNode left, PlanNode right) {
    PlanNode.Join plain = new PlanNode.Join(left, right, spec(join, join.getCondition()));
    if (join instanceof LookupJoin batched) {
      LookupJoin.Lookup lookup = batched.lookup();
      return new PlanNode.BatchedJoin(
          plain,
          scalars.lower(join.getCondition()),
          spec(join, lookup.condition()),
          lookup.leftFields(),
          KeyBatch.of(lookup.batchVariable(), join.getRight()));
    }
    return join instanceof AsofJoin asof ? nearest(asof, plain) : plain;
  }

  PlanNode lower(Probe probe, PlanNode input) {
    List<Scalar> rowKey = new ArrayList<>();
    List<Scalar> wantedKey = new ArrayList<>();
    for (RexNode conjunct : RelOptUtil.conjunctions(probe.condition())) {
      if (isEquality(conjunct)) {
        List<RexNode> sides = ((RexCall) conjunct).getOperands();
        int outer = Dependence.of(sides.get(0)) == Dependence.ROW ? 1 : 0;
        RexNode inner = sides.get(1 - outer);
        if (Dependence.of(sides.get(outer)) != Dependence.ROW
            && !Dependence.usesOuterValues(inner)
            && !Dependence.isVolatile(inner)) {
          rowKey.add(scalars.lower(inner));
          wantedKey.add(scalars.lower(sides.get(outer)));
        }
      }
    }
    return new PlanNode.Search(
        input, rowKey, wantedKey, scalars.lower(probe.condition()), KeyBatch.of(probe));
  }

  private PlanNode nearest(AsofJoin join, PlanNode.Join plain) {
    JoinComparison match =
        JoinComparison.of(join.getMatchCondition(), plain.spec().leftWidth(), rexBuilder);
    if (match == null || plain.spec().residual() != null) {
      throw SqlState.UNSUPPORTED.error(
          "ASOF JOIN supports only conditions that compare a column of each side");
    }
    return new PlanNode.Nearest(
        plain,
        scalars.lower(match.left()),
        Relations.of(match.kind()),
        scalars.lower(match.right()),
        Orderings.of(match.left().getType()));
  }

  private JoinSpec spec(Join join, RexNode condition) {
    int leftWidth = join.getLeft().getRowType().getFieldCount();
    List<JoinSpec.KeyPair> equalities = new ArrayList<>();
    List<RexNode> residual = new ArrayList<>();
    for (RexNode conjunct : RelOptUtil.conjunctions(RexUtil.pullFactors(rexBuilder, condition))) {
      RexNode collapsed =
          conjunct instanceof RexCall call
              ? RelOptUtil.collapseExpandedIsNotDistinctFromExpr(call, rexBuilder)
              : conjunct;
      JoinComparison equality =
          isEquality(collapsed) ? JoinComparison.of(collapsed, leftWidth, rexBuilder) : null;
      if (equality == null) {
        residual.add(conjunct);
      } else {
        equalities.add(
            new JoinSpec.KeyPair(
                scalars.lower(equality.left()),
                scalars.lower(equality.right()),
                equality.kind() == SqlKind.IS_NOT_DISTINCT_FROM));
      }
    }
    return new JoinSpec(
        type(join),
        leftWidth,
        join.getRight().getRowType().getFieldCount(),
        equalities,
        new Inequalities(rexBuilder, leftWidth).in(residual, scalars),
        buildSide(join),
        residual.isEmpty()
            ? null
            : scalars.lower(RexUtil.composeConjunction(rexBuilder, residual)));
  }

  private static JoinSpec.BuildSide buildSide(Join join) {
    if (!(join instanceof SizedJoin sized)) {
      return JoinSpec.BuildSide.SMALLER;
    }
    return sized.sizes().buildsLeft() ? JoinSpec.BuildSide.LEFT : JoinSpec.BuildSide.RIGHT;
  }

  private static JoinType type(Join join) {
    return switch (join.getJoinType()) {
      case INNER, LEFT, RIGHT, FULL, SEMI, ANTI -> JoinType.valueOf(join.getJoinType().name());
      case ASOF -> JoinType.INNER;
      case LEFT_ASOF -> JoinType.LEFT;
      default -> throw SqlState.UNSUPPORTED.error("A %s join is not supported", join.getJoinType());
    };
  }

  private static boolean isEquality(RexNode node) {
    return node.isA(SqlKind.EQUALS) || node.isA(SqlKind.IS_NOT_DISTINCT_FROM);
  }
}
