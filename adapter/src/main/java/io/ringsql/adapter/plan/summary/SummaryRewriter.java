package io.ringsql.adapter.plan.summary;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import io.ringsql.adapter.analyze.algebra.Trees;
import io.ringsql.storage.schema.Schema;
import io.ringsql.storage.schema.Summary;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.logical.LogicalSort;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;
import org.jspecify.annotations.Nullable;

/** Finds the parts of a query that summaries can answer, largest first. */
public final class SummaryRewriter {
  /** A table that is joined to itself many times can be paired in very many ways. */
  private static final int MAX_PAIRINGS = 24;

  /** A query's plan that reads summaries. */
  public record Rewritten(RelNode plan, List<SummaryUse> uses) {}

  private final Schema schema;

  private final Sameness sameness;
  private final List<Candidate> candidates;
  private final Set<Candidate> used = new LinkedHashSet<>();

  private SummaryRewriter(Schema schema, Sameness sameness, List<Candidate> candidates) {
    this.schema = schema;
    this.sameness = sameness;
    this.candidates = candidates;
  }

  /**
   * Returns the ways to answer a query, with each summary tried first in turn. Which is best
   * depends on their keys, and so on each execution's arguments.
   */
  public static List<Rewritten> alternatives(
      RelNode query, List<Candidate> candidates, Schema schema, Premises premises) {
    Sameness sameness = new Sameness(premises, query.getCluster().getRexBuilder());
    Map<Set<Candidate>, Rewritten> found = new LinkedHashMap<>();
    for (Candidate first : candidates) {
      List<Candidate> order =
          Stream.concat(Stream.of(first), candidates.stream()).distinct().toList();
      SummaryRewriter rewriter = new SummaryRewriter(schema, sameness, order);
      RelNode plan = rewriter.rewrite(query);
      if (rewriter.used.isEmpty()) {
        break;
      }
      found.computeIfAbsent(
          rewriter.used, used -> new Rewritten(plan, used.stream().map(Candidate::use).toList()));
    }
    return List.copyOf(found.values());
  }

  /** Returns the qualified names of all that a summary reads, also through views. */
  public static Set<String> tablesUnder(Summary summary, Schema schema) {
    return schema.sourcesUnder(summary.definition()).stream()
        .map(source -> source.keyspace() + "." + source.name())
        .collect(toSet());
  }

  private RelNode rewrite(RelNode rel) {
    RelNode top = requireNonNullElse(answer(rel), rel);
    if (Trees.withOwnSubqueries(top)
        .flatMap(each -> Trees.callsAndParameters(each).stream())
        .anyMatch(Substitution::isOfCell)) {
      return top;
    }
    List<RelNode> sets = Block.setsUnder(top);
    UnaryOperator<RelNode> rewritePart =
        part -> sets.contains(part) ? rewriteSet(part) : rewrite(part);
    return Trees.mapInputs(top, rewritePart)
        .accept(
            new RexShuttle() {
              @Override
              public RexNode visitSubQuery(RexSubQuery subquery) {
                RelNode body = rewritePart.apply(subquery.rel);
                RexSubQuery visited = (RexSubQuery) super.visitSubQuery(subquery);
                return body.equals(subquery.rel) ? visited : visited.clone(body);
              }
            });
  }

  /** Where repeated rows do not matter, a summary's groups can stand for a table's rows. */
  private RelNode rewriteSet(RelNode rel) {
    return rewrite(requireNonNullElse(answer(Block.distinct(rel)), rel));
  }

  private @Nullable RelNode answer(RelNode rel) {
    Block query = Block.of(rel);
    for (Candidate candidate : candidates) {
      for (List<Block.Input> paired : pairings(query, candidate.block())) {
        // Rows come from a summary in no order, so the sort itself must be the one to be replaced.
        boolean losesOrder =
            !(rel instanceof Sort)
                && paired.stream().anyMatch(input -> input.rel() instanceof Sort);
        RelNode answer =
            losesOrder && !ignoresOrder(query)
                ? null
                : new Match(rel, query, candidate, paired, sameness).rewrite();
        if (answer != null && isUsable(candidate)) {
          used.add(candidate);
          return rel instanceof Sort sort && !sort.getCollation().getKeys().isEmpty()
              ? LogicalSort.create(answer, sort.getCollation(), null, null)
              : answer;
        }
      }
    }
    return null;
  }

  private static boolean ignoresOrder(Block query) {
    Block.Grouping grouping = query.grouping();
    return grouping != null
        && grouping.measures().stream().noneMatch(each -> each.parts().isEmpty());
  }

  /** Returns the ways to give each input of a definition its own equal among the query's. */
  private List<List<Block.Input>> pairings(Block query, Block defined) {
    List<List<Block.Input>> pairings = List.of(List.of());
    for (Block.Input input : defined.inputs()) {
      List<Block.Input> equals =
          query.inputs().stream()
              .filter(each -> sameness.ofPlans(each.rel(), input.rel()))
              .toList();
      pairings =
          pairings.stream()
              .flatMap(
                  start ->
                      equals.stream()
                          .filter(next -> !start.contains(next))
                          .map(next -> Stream.concat(start.stream(), Stream.of(next)).toList()))
              .limit(MAX_PAIRINGS)
              .toList();
    }
    return pairings;
  }

  private boolean isUsable(Candidate candidate) {
    Summary summary = candidate.summary();
    Set<String> tables = tablesUnder(summary, schema);
    Schema current = schema;
    return sameness
        .premises()
        .ask(
            occasion ->
                summary.standsIn(current, occasion.now(), occasion.values().zone())
                    && tables.stream().noneMatch(occasion.isWritten()));
  }
}
