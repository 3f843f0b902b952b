package io.ringsql.adapter.plan.estimate;

import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Estimates the rows that any set of a {@link JoinGraph}'s inputs gives, in whatever order they are
 * joined. An equality is taken for a foreign key: the values of the smaller domain are all in the
 * larger one.
 */
public final class JoinSizes {
  /** An OR across inputs has had its parts moved to each, which leaves it little to rule out. */
  private static final double ALTERNATIVES_SHARE = 0.5;

  private static final double MIN_ANTI_SHARE = 0.1;

  /** The logarithm of a factor on the rows of each set that has all of some inputs. */
  private record Factor(long needs, double log) {}

  private final JoinGraph graph;
  private final List<Estimate> inputs;
  private final List<Double> domains = new ArrayList<>();
  private final Guesses guesses = new Guesses(domains);
  private final List<Factor> factors = new ArrayList<>();
  private final double[] matches;
  private final Map<Long, Double> known = new HashMap<>();

  public JoinSizes(JoinGraph graph, Estimator estimator) {
    this.graph = graph;
    this.inputs = graph.inputs().stream().map(input -> estimator.of(input.rel())).toList();
    this.matches = new double[inputs.size()];
    inputs.forEach(input -> domains.addAll(input.domains()));
    for (int i = 0; i < inputs.size(); i++) {
      if (graph.inputs().get(i).isInner()) {
        addFactor(1L << i, inputs.get(i).rows());
        addCompositeKey(i);
      } else {
        addOwnJoin(i);
      }
    }
    for (JoinGraph.Condition each : graph.conditions()) {
      addFactor(
          each.needs(),
          each.test().isA(SqlKind.OR) ? ALTERNATIVES_SHARE : guesses.share(each.test()));
    }
  }

  public Estimate ofInput(int input) {
    return inputs.get(input);
  }

  /** Returns how many rows of an input that is not an inner one match each row that it joins. */
  public double matches(int input) {
    return matches[input];
  }

  public double rows(long set) {
    return known.computeIfAbsent(set, this::estimate);
  }

  Estimate ofResult() {
    double rows = rows(graph.all());
    return new Estimate(
        rows, unfiltered(graph.all()), graph.result().stream().map(domains::get).toList());
  }

  private double estimate(long set) {
    double log = 0;
    for (Factor factor : factors) {
      log += JoinGraph.hasAll(set, factor.needs()) ? factor.log() : 0;
    }
    for (JoinGraph.EqualFields equal : graph.equalities()) {
      if (Long.bitCount(equal.inputs() & set) > 1) {
        DoubleSummaryStatistics logs =
            equal.fields().asList().stream()
                .filter(field -> JoinGraph.has(set, graph.ownerOf(field)))
                .mapToDouble(field -> Math.log(domains.get(field)))
                .summaryStatistics();
        log -= logs.getSum() - logs.getMin();
      }
    }
    return Estimate.ofDistinct(Math.exp(log), 0).rows();
  }

  private void addFactor(long needs, double factor) {
    factors.add(new Factor(needs, Math.log(Math.max(Double.MIN_NORMAL, factor))));
  }

  /** Several equalities with one earlier input are parts of one key, and not independent. */
  private void addCompositeKey(int input) {
    for (int other = 0; other < input; other++) {
      long pair = 1L << input | 1L << other;
      List<Double> own = new ArrayList<>();
      List<Double> others = new ArrayList<>();
      double independent = 1;
      for (JoinGraph.EqualFields equal : graph.equalities()) {
        if (JoinGraph.hasAll(equal.inputs(), pair)) {
          own.add(domainIn(equal, input));
          others.add(domainIn(equal, other));
          independent *= Math.max(domainIn(equal, input), domainIn(equal, other));
        }
      }
      if (own.size() > 1 && Double.isFinite(independent)) {
        addFactor(pair, independent / keyDomain(own, 1L << input, others, 1L << other));
        return;
      }
    }
  }

  private double domainIn(JoinGraph.EqualFields equal, int input) {
    return domains.get(equal.fields().intersect(graph.inputs().get(input).fields()).nth(0));
  }

  /** Adds what an outer, semi or anti join does to the rows on its left. */
  private void addOwnJoin(int index) {
    JoinGraph.Input input = graph.inputs().get(index);
    List<Double> left = new ArrayList<>();
    List<Double> right = new ArrayList<>();
    double share = 1;
    for (RexNode conjunct : input.on()) {
      ImmutableBitSet fields = RelOptUtil.InputFinder.bits(conjunct);
      if (conjunct.isA(SqlKind.EQUALS)
          && fields.intersects(input.fields())
          && !input.fields().contains(fields)) {
        left.add(domains.get(fields.except(input.fields()).nth(0)));
        right.add(domains.get(fields.intersect(input.fields()).nth(0)));
      } else {
        share *= guesses.share(conjunct);
      }
    }
    long own = 1L << index;
    double keys = keyDomain(left, graph.prerequisites(index), right, own);
    matches[index] = inputs.get(index).rows() / keys * share;
    double matched = Math.min(Math.min(1, matches[index]), combinations(right, own) / keys);
    addFactor(
        own,
        switch (input.type()) {
          case SEMI -> matched;
          case ANTI -> Math.max(MIN_ANTI_SHARE, 1 - matched);
          default -> Math.max(1, matches[index]);
        });
  }

  /** Returns one over the chance that two rows agree in a key, given its parts' domains. */
  private double keyDomain(List<Double> one, long oneSet, List<Double> other, long otherSet) {
    double widestPart = Stream.concat(one.stream(), other.stream()).reduce(1.0, Math::max);
    return Math.max(widestPart, Math.min(combinations(one, oneSet), combinations(other, otherSet)));
  }

  private double combinations(List<Double> parts, long set) {
    return Math.min(unfiltered(set), parts.stream().reduce(1.0, (one, other) -> one * other));
  }

  private double unfiltered(long set) {
    return IntStream.range(0, inputs.size())
        .filter(input -> JoinGraph.has(set, input))
        .mapToDouble(input -> inputs.get(input).unfiltered())
        .max()
        .orElse(1);
  }
}
