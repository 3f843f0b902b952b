package io.ringsql.adapter.plan.read;

import io.ringsql.adapter.analyze.algebra.Dependence;
import io.ringsql.adapter.analyze.algebra.LateralJoin;
import io.ringsql.adapter.analyze.algebra.LookupJoin;
import io.ringsql.adapter.analyze.algebra.Subquery;
import io.ringsql.adapter.analyze.algebra.TableRead;
import io.ringsql.adapter.analyze.algebra.Trees;
import io.ringsql.adapter.plan.access.OperandCompiler;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Replaces each {@link TableRead} of an optimized plan by a {@link BoundRead}, which knows the
 * limits above it. Every read passes through here, subqueries included, so the guard sees them all.
 */
public final class ReadBinder {
  private final OperandCompiler expressions;
  private final boolean pushdown;
  private final List<BoundRead> reads = new ArrayList<>();

  public ReadBinder(OperandCompiler expressions, boolean pushdown) {
    this.expressions = expressions;
    this.pushdown = pushdown;
  }

  public RelNode bind(RelNode plan) {
    RelNode bound = bind(plan, Demand.CALLERS);
    if (reads.stream().anyMatch(read -> read.plan().isDeferred())) {
      Lineage.trace(bound, expressions);
    }
    return bound;
  }

  public List<BoundRead> reads() {
    return List.copyOf(reads);
  }

  private RelNode bind(RelNode rel, Demand above) {
    Demand wanted = above;
    if (!(rel instanceof TableRead)) {
      for (RexNode gate : rel instanceof Join ? gates(rel).toList() : ownGates(rel).toList()) {
        wanted = wanted.onlyIf(expressions.compile(gate));
      }
    }
    Demand whole = wanted.allOrNothing();
    RelNode node =
        bindSubqueries(rel, rel instanceof LateralJoin ? whole.stoppingAt(wanted) : whole);
    if (node instanceof TableRead read) {
      BoundRead bound = new BoundRead(read, pushdown ? wanted : Demand.UNLIMITED, expressions);
      reads.add(bound);
      return bound;
    }
    if (node instanceof LookupJoin join && join.getJoinType() == JoinRelType.LEFT) {
      // Each left row gives at least one row, so a limit holds for that side too.
      return join.copy(
          join.getTraitSet(), List.of(bind(join.getLeft(), wanted), bind(join.getRight(), whole)));
    }
    if (node instanceof LookupJoin join && join.returnsEachRightRow()) {
      return join.copy(
          join.getTraitSet(),
          List.of(bind(join.getLeft(), whole), bind(join.getRight(), whole.stoppingAt(wanted))));
    }
    Demand below = below(node, wanted);
    return Trees.mapInputs(node, input -> bind(input, below));
  }

  private Demand below(RelNode node, Demand wanted) {
    if (node instanceof Sort sort) {
      Demand limited = wanted.through(RowLimit.compile(sort.offset, sort.fetch, expressions));
      return sort.getCollation().getKeys().isEmpty() ? limited : limited.allOrNothing();
    }
    boolean passesEachRow =
        (node instanceof Project project && !project.containsOver())
            || (node instanceof Union union && union.all)
            || (node instanceof Filter filter && isGate(filter.getCondition()));
    return passesEachRow ? wanted : wanted.allOrNothing();
  }

  private RelNode bindSubqueries(RelNode rel, Demand wanted) {
    return rel.accept(
        new RexShuttle() {
          @Override
          public RexNode visitCall(RexCall call) {
            Subquery subquery = Subquery.of(call);
            if (subquery == null) {
              return super.visitCall(call);
            }
            Demand rows =
                switch (subquery.use().getKind()) {
                  case EXISTS -> execution -> Math.min(1, wanted.rows(execution));
                  // A second row is an error.
                  case SCALAR_QUERY -> wanted.stoppingAt(execution -> 2);
                  default -> wanted;
                };
            Subquery bound = subquery.withBody(bind(subquery.body(), rows));
            return rel.getCluster()
                .getRexBuilder()
                .makeCall(call.getType(), bound, apply(call.getOperands()));
          }
        });
  }

  /**
   * Returns conditions on the arguments alone without which {@code rel} has no rows. The rules move
   * {@code WHERE 1 = 0} to one side of a join, and the other side must not be scanned for it.
   */
  private static Stream<RexNode> gates(RelNode rel) {
    Stream<RelNode> needed;
    if (rel instanceof Join join) {
      needed =
          switch (join.getJoinType()) {
            case INNER, SEMI -> join.getInputs().stream();
            case RIGHT -> Stream.of(join.getRight());
            case FULL -> Stream.empty();
            default -> Stream.of(join.getLeft());
          };
    } else if (rel instanceof Aggregate aggregate) {
      boolean hasTotal = aggregate.getGroupSets().contains(ImmutableBitSet.of());
      needed = hasTotal ? Stream.empty() : Stream.of(aggregate.getInput());
    } else {
      boolean onlyPassesRowsOn =
          rel instanceof Project
              || rel instanceof Filter
              || rel instanceof Sort
              || rel instanceof LateralJoin;
      needed = onlyPassesRowsOn ? rel.getInputs().stream() : Stream.empty();
    }
    return Stream.concat(needed.flatMap(ReadBinder::gates), ownGates(rel));
  }

  private static Stream<RexNode> ownGates(RelNode rel) {
    List<RexNode> conjuncts = List.of();
    if (rel instanceof TableRead read) {
      conjuncts = read.conjuncts();
    } else if (rel instanceof Filter filter) {
      conjuncts = RelOptUtil.conjunctions(filter.getCondition());
    } else if (rel instanceof Join join && join.getJoinType() == JoinRelType.INNER) {
      conjuncts = RelOptUtil.conjunctions(join.getCondition());
    }
    return conjuncts.stream().filter(ReadBinder::isGate);
  }

  private static boolean isGate(RexNode condition) {
    return Dependence.of(condition) == Dependence.NOTHING;
  }
}
