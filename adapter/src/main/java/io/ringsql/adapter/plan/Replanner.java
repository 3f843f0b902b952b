package io.ringsql.adapter.plan;

import static java.util.Objects.requireNonNull;

import io.ringsql.adapter.analyze.algebra.Trees;
import io.ringsql.adapter.plan.access.OperandCompiler;
import io.ringsql.adapter.plan.estimate.Estimator;
import io.ringsql.adapter.plan.estimate.Statistics;
import io.ringsql.adapter.plan.lower.PlanLowering;
import io.ringsql.adapter.plan.physical.Scalar;
import io.ringsql.adapter.plan.physical.Signature;
import io.ringsql.adapter.plan.read.ReadBinder;
import io.ringsql.adapter.plan.rule.Failures;
import io.ringsql.adapter.plan.rule.Optimizer;
import io.ringsql.adapter.plan.summary.SummaryUse;
import io.ringsql.adapter.type.runtime.Expression;
import java.util.List;
import java.util.function.Function;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.RepeatUnion;
import org.apache.calcite.rel.core.Sample;
import org.apache.calcite.rex.RexCall;
import org.jspecify.annotations.Nullable;

/** Plans one query's algebra, at first by keys alone, and later again by its tables' sizes. */
public final class Replanner {
  /** A query that can be planned again keeps its algebra too, and usually one further plan. */
  private static final int KEPT_PLANS = 3;

  private final RelNode rows;
  private final Signature signature;
  private final List<SummaryUse> summaries;
  private final boolean usesHiddenQuery;
  private final Function<@Nullable Estimator, Optimizer> optimizers;
  private final Function<Scalar, Expression> compiler;

  Replanner(
      RelNode rows,
      Signature signature,
      List<SummaryUse> summaries,
      boolean usesHiddenQuery,
      Function<@Nullable Estimator, Optimizer> optimizers,
      Function<Scalar, Expression> compiler) {
    this.rows = rows;
    this.signature = signature;
    this.summaries = summaries;
    this.usesHiddenQuery = usesHiddenQuery;
    this.optimizers = optimizers;
    this.compiler = compiler;
  }

  /** Returns a plan that can be made again, if sizes could give a better one. */
  PlannedQuery byKeys(boolean pushdown) {
    Optimizer optimizer = optimizers.apply(null);
    RelNode optimized = optimizer.optimize(rows);
    boolean mayGain =
        pushdown
            && Streaming.combinesRows(optimized)
            && isFreeToChange()
            && !Streaming.limitsJoin(optimized);
    return lower(
        optimized,
        optimizer,
        pushdown,
        mayGain
            ? new Replanning(
                this, Streaming.streamsFromJoin(optimized), optimizer.wholePartitions(optimized))
            : null);
  }

  /**
   * Returns null if the plan could fail after its first row, on a row that the plan by keys leaves
   * out. After an earlier failure, that plan can still be run in its place.
   */
  public @Nullable PlannedQuery bySize(Statistics statistics) {
    RelOptCluster cluster = rows.getCluster();
    // What Calcite keeps for a statement is not made for several threads.
    synchronized (cluster) {
      // It also keeps the provider in a variable of the thread that last set it.
      cluster.setMetadataProvider(requireNonNull(cluster.getMetadataProvider()));
      cluster.invalidateMetadataQuery();
      Optimizer optimizer = optimizers.apply(new Estimator(statistics, operands(lowering())));
      RelNode optimized = optimizer.optimize(rows);
      return Streaming.joinsAfterFirstRow(optimized) && Failures.mayFailOnTheWay(optimized)
          ? null
          : lower(optimized, optimizer, true, null);
    }
  }

  /** Says that no value depends on how often, or for which rows, an expression is computed. */
  private boolean isFreeToChange() {
    return Trees.withSubqueries(rows)
        .noneMatch(
            node ->
                node instanceof RepeatUnion
                    || node instanceof Sample
                    || Trees.callsAndParameters(node).stream()
                        .anyMatch(
                            part ->
                                part instanceof RexCall call
                                    && !call.getOperator().isDeterministic()));
  }

  private PlannedQuery lower(
      RelNode optimized, Optimizer optimizer, boolean pushdown, @Nullable Replanning replanning) {
    PlanLowering lowering = lowering();
    ReadBinder binder = new ReadBinder(operands(lowering), pushdown);
    RelNode root = binder.bind(optimized);
    long bytes = PlanSize.of(optimized);
    return new PlannedQuery(
        signature,
        lowering.lower(root),
        root,
        binder.reads(),
        optimizer.variableCount(),
        summaries,
        usesHiddenQuery,
        binder.reads().isEmpty() ? null : replanning,
        replanning == null ? bytes : KEPT_PLANS * bytes);
  }

  private PlanLowering lowering() {
    return new PlanLowering(rows.getCluster().getRexBuilder());
  }

  private OperandCompiler operands(PlanLowering lowering) {
    return operand -> compiler.apply(lowering.scalars().lower(operand));
  }
}
