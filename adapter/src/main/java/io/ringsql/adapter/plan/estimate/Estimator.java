package io.ringsql.adapter.plan.estimate;

import io.ringsql.adapter.analyze.algebra.Dependence;
import io.ringsql.adapter.analyze.algebra.TableRead;
import io.ringsql.adapter.analyze.algebra.ViewBarrier;
import io.ringsql.adapter.plan.access.OperandCompiler;
import io.ringsql.adapter.type.runtime.PlanningThread;
import io.ringsql.storage.schema.Table;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.Uncollect;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.util.ImmutableBitSet;

/** Estimates the rows of each node of one plan. */
public final class Estimator {
  /** For what is not a stored table, such as the rows of UNNEST. */
  private static final double DEFAULT_ROWS = 100;

  /** A condition on an aggregate usually looks for the few groups that stand out. */
  private static final double HAVING_SHARE = 0.05;

  private final Statistics statistics;
  private final OperandCompiler expressions;
  private final IdentityHashMap<RelNode, Estimate> known = new IdentityHashMap<>();

  /** By table and conditions, which outlast the copies that rules make of a read. */
  private final Map<List<Object>, Double> shares = new HashMap<>();

  public Estimator(Statistics statistics, OperandCompiler expressions) {
    this.statistics = statistics;
    this.expressions = expressions;
  }

  public Statistics statistics() {
    return statistics;
  }

  public Estimate of(RelNode rel) {
    Estimate estimate = known.get(rel);
    if (estimate == null) {
      PlanningThread.checkpoint();
      estimate = estimate(rel);
      known.put(rel, estimate);
    }
    return estimate;
  }

  private Estimate estimate(RelNode rel) {
    int width = rel.getRowType().getFieldCount();
    JoinGraph graph = JoinGraph.of(rel);
    if (graph != null) {
      return new JoinSizes(graph, this).ofResult();
    } else if (rel instanceof TableRead read) {
      return ofRead(read);
    } else if (rel instanceof Values values) {
      return Estimate.ofDistinct(values.getTuples().size(), width);
    } else if (rel.getInputs().isEmpty() || rel instanceof Uncollect) {
      return Estimate.ofDistinct(DEFAULT_ROWS, width);
    }
    Estimate input = of(rel.getInput(0));
    Guesses guesses = new Guesses(input.domains());
    if (rel instanceof Project project) {
      return new Estimate(
          input.rows(),
          input.unfiltered(),
          project.getProjects().stream().map(guesses::domain).toList());
    } else if (rel instanceof Filter filter) {
      double share = guesses.share(filter.getCondition());
      return input.withRows(
          input.rows()
              * (filter.getInput() instanceof Aggregate ? Math.min(share, HAVING_SHARE) : share));
    } else if (rel instanceof Aggregate aggregate) {
      return ofAggregate(aggregate, input);
    } else if (rel instanceof Sort sort) {
      // The limit is an argument, and is usually small.
      return sort.fetch == null ? input : input.withRows(Math.min(input.rows(), DEFAULT_ROWS));
    } else if (rel instanceof ViewBarrier) {
      return input;
    }
    return ofSum(rel, width);
  }

  private Estimate ofSum(RelNode rel, int width) {
    List<Estimate> inputs = rel.getInputs().stream().map(this::of).toList();
    double rows = inputs.stream().mapToDouble(Estimate::rows).sum();
    List<Double> domains = new ArrayList<>();
    inputs.forEach(input -> domains.addAll(input.domains()));
    domains.addAll(Collections.nCopies(width, rows));
    return new Estimate(
        rows, inputs.stream().mapToDouble(Estimate::unfiltered).sum(), domains.subList(0, width));
  }

  private static Estimate ofAggregate(Aggregate aggregate, Estimate input) {
    double groups = aggregate.getGroupSets().stream().mapToDouble(input::groups).sum();
    List<Double> domains = new ArrayList<>();
    aggregate.getGroupSet().forEach(key -> domains.add(input.domains().get(key)));
    domains.addAll(Collections.nCopies(aggregate.getAggCallList().size(), groups));
    return new Estimate(
        groups, input.withRows(input.unfiltered()).groups(aggregate.getGroupSet()), domains);
  }

  private Estimate ofRead(TableRead read) {
    Table table = read.table();
    double rows = statistics.count(table).rows();
    double share = shares.computeIfAbsent(List.of(table, read.conjuncts()), any -> share(read));
    List<Double> domains =
        read.selectors().stream()
            .map(each -> statistics.distinctValues(table, table.columns().indexOf(each.column())))
            .toList();
    return new Estimate(rows * share, rows, domains);
  }

  /** Tries the conditions on the sample where it can, and guesses where it cannot. */
  private double share(TableRead read) {
    Table table = read.table();
    TableSample sample = statistics.sample(table);
    ImmutableBitSet tested = RelOptUtil.InputFinder.bits(read.conjuncts(), null);
    Guesses guesses =
        new Guesses(
            IntStream.range(0, tested.length())
                .mapToObj(place -> tested.get(place) ? statistics.distinctValues(table, place) : 1)
                .toList());
    List<RexNode> tried = new ArrayList<>();
    List<RexNode> guessed = new ArrayList<>();
    for (RexNode conjunct : read.conjuncts()) {
      boolean canTry =
          !Dependence.usesOuterValues(conjunct)
              && sample.shows(RelOptUtil.InputFinder.bits(conjunct));
      (canTry ? tried : guessed).add(conjunct);
    }
    double share = guesses.shareOfAll(guessed);
    if (tried.isEmpty()) {
      return share;
    }
    RexNode all = RexUtil.composeConjunction(read.getCluster().getRexBuilder(), tried);
    double rows = statistics.measure(table, expressions.compile(all));
    return share
        * (rows > 0
            ? rows / sample.size()
            : Math.min(0.5 / sample.size(), guesses.shareOfAll(tried)));
  }
}
