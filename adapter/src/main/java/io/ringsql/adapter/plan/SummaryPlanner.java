package io.ringsql.adapter.plan;

import static java.util.stream.Collectors.toSet;

import io.ringsql.adapter.analyze.Analysis;
import io.ringsql.adapter.analyze.QueryReferences;
import io.ringsql.adapter.parse.StatementParser;
import io.ringsql.adapter.plan.summary.Candidate;
import io.ringsql.adapter.plan.summary.Occasion;
import io.ringsql.adapter.plan.summary.Premises;
import io.ringsql.adapter.plan.summary.SummaryRewriter;
import io.ringsql.adapter.type.runtime.PlanningThread;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.schema.SavedView;
import io.ringsql.storage.schema.Schema;
import io.ringsql.storage.schema.Summary;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.sql.SqlNode;

/** Plans a query in the ways that read summaries with a grace period. */
public final class SummaryPlanner {
  /** Plans for one query, and a test of whether they serve another of its executions. */
  public record Alternatives(List<PlannedQuery> plans, Predicate<Occasion> serve) {}

  private SummaryPlanner() {}

  /** Returns the summaries that may answer queries, and that read any of a plan's tables. */
  public static List<Summary> over(PlannedQuery query, Schema schema) {
    Set<String> read =
        query.reads().stream().map(each -> each.read().table().qualifiedName()).collect(toSet());
    return schema
        .summaries()
        .filter(each -> each.gracePeriod() != null)
        .filter(each -> !Collections.disjoint(read, SummaryRewriter.tablesUnder(each, schema)))
        .sorted(Comparator.comparingLong(Summary::rowCount))
        .toList();
  }

  /** Plans a query for one execution. */
  public static Alternatives plan(
      QueryPlanner queries, SqlNode query, List<Summary> summaries, Occasion occasion) {
    Analysis analysis = queries.analyze(query);
    RelNode rows = analysis.root().project();
    List<Candidate> candidates = new ArrayList<>();
    for (Summary summary : summaries) {
      SqlNode everyRow = StatementParser.parseQuery(summary.definition().selectAll());
      Supplier<RelNode> read =
          () -> queries.analyzerOfAll().analyzeIn(rows.getCluster(), everyRow).root().project();
      definitionOf(summary, queries)
          .ifPresent(definition -> candidates.add(Candidate.of(summary, definition, read)));
    }
    Premises premises = new Premises(occasion, queries::compile);
    List<PlannedQuery> plans =
        SummaryRewriter.alternatives(rows, candidates, queries.wholeSchema(), premises).stream()
            .map(each -> queries.plan(analysis, each.plan(), true, each.uses()))
            .toList();
    return new Alternatives(plans, premises.holdOn());
  }

  /**
   * The definition must see all columns, as the query does, for the two to look alike. It is of no
   * use if a column that was added since then gives one of its names another meaning.
   */
  private static Optional<RelNode> definitionOf(Summary summary, QueryPlanner queries) {
    SavedView definition = summary.definition();
    QueryReferences references = new QueryReferences();
    try {
      SqlNode query = StatementParser.parseQuery(definition.query());
      Analysis analysis =
          queries.rights().mayReadSources(definition)
              ? queries.analyze(query, references)
              : queries.analyzerOfAll().analyze(query, references);
      RelNode rows = analysis.root().project();
      return Optional.of(rows).filter(any -> references.sources().equals(definition.sources()));
    } catch (RingSqlException e) {
      PlanningThread.checkpoint();
      return Optional.empty();
    }
  }
}
