package io.ringsql.adapter.session.advice;

import static java.util.Objects.requireNonNull;

import io.ringsql.adapter.execute.query.QueryRun;
import io.ringsql.adapter.plan.access.MissingIndex;
import io.ringsql.adapter.plan.access.ScanCause;
import io.ringsql.adapter.plan.advice.SummaryDraft;
import io.ringsql.adapter.plan.guard.IndexRemedy;
import io.ringsql.adapter.plan.guard.ScanSizes;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.read.TableSize;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.type.ScalarType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Chooses remedies for some queries. Each query first gets the cheapest that works for it alone.
 * Then each remedy goes that the others can make up for.
 */
final class Advisor {
  private final Trials trials;

  /** What each query was given, in the order in which the statements are to run. */
  private final Map<Remedy, Set<AdvisedQuery>> chosen = new LinkedHashMap<>();

  Advisor(Trials trials) {
    this.trials = trials;
  }

  List<Advice> adviseOn(List<AdvisedQuery> queries) {
    List<Advice> refusals = new ArrayList<>();
    for (AdvisedQuery query : queries) {
      List<Remedy> remedies = new ArrayList<>();
      Table unsolved = solve(query, remedies);
      if (unsolved == null) {
        remedies.forEach(each -> chosen.computeIfAbsent(each, any -> new HashSet<>()).add(query));
      } else {
        refusals.add(
            new Advice(
                null,
                List.of(query.number()),
                ("No index or summary would spare its scan of %s. Name a partition key, or allow the"
                        + " scan with the hint FULL_SCAN.")
                    .formatted(unsolved.qualifiedName())));
      }
    }
    // Summaries with few keys go first, since those with more can serve their queries.
    chosen.keySet().stream()
        .sorted(Comparator.comparingInt(Advisor::keyCount))
        .toList()
        .forEach(this::spare);
    List<Advice> advice = new ArrayList<>();
    List<String> statements = trials.statements(List.copyOf(chosen.keySet()));
    chosen.forEach(
        (remedy, served) ->
            advice.add(
                new Advice(
                    statements.get(advice.size()),
                    served.stream().map(AdvisedQuery::number).sorted().toList(),
                    RemedyText.cost(
                        remedy, trials.size(remedy.table()), trials.invocation().settings()))));
    advice.addAll(refusals);
    return advice;
  }

  /** Adds remedies until the query passes. Returns a table for which there is none, or null. */
  private @Nullable Table solve(AdvisedQuery query, List<Remedy> remedies) {
    for (List<QueryRun.PlannedRead> scans = trials.scans(query, remedies);
        !scans.isEmpty();
        scans = trials.scans(query, remedies)) {
      int count = scans.size();
      Optional<Remedy> remedy =
          candidates(query, scans, remedies).stream()
              .filter(each -> scansLeft(query, with(remedies, each)) < count)
              .findFirst();
      if (remedy.isEmpty()) {
        return scans.get(0).table();
      }
      remedies.add(remedy.get());
    }
    return null;
  }

  /** Lists what might help, exact answers and low costs first. */
  private List<Remedy> candidates(
      AdvisedQuery query, List<QueryRun.PlannedRead> scans, List<Remedy> remedies) {
    List<Table> tables = scans.stream().map(QueryRun.PlannedRead::table).distinct().toList();
    List<Remedy> candidates = new ArrayList<>();
    // A table with clustering columns is made to grow, whatever it holds today.
    tables.stream()
        .filter(table -> table.clustering().isEmpty() && isSmall(table))
        .forEach(table -> candidates.add(new Remedy.Scannable(table)));
    List<Remedy.Drafted> drafts = new ArrayList<>();
    for (Table table : tables) {
      trials.drafts(query, table, remedies).forEach(draft -> drafts.add(new Remedy.Drafted(draft)));
    }
    for (QueryRun.PlannedRead scan : scans) {
      ScanCause cause = scan.access().cause();
      if (cause.indexes().stream().allMatch(Advisor::mayReadMuch)) {
        drafts.stream().filter(each -> !each.draft().groupsByInstant()).forEach(candidates::add);
      }
      IndexRemedy.statement(trials.invocation().store(), scan.table(), cause)
          .ifPresent(statement -> candidates.add(new Remedy.NewIndex(scan.table(), statement)));
    }
    candidates.addAll(drafts);
    trials.storedResult(query, tables.get(0)).ifPresent(candidates::add);
    return candidates.stream().distinct().toList();
  }

  /** A range, or one value of a boolean, can be most of a table. */
  private static boolean mayReadMuch(MissingIndex index) {
    return index.byRange() || index.column().type() == ScalarType.BOOLEAN;
  }

  /** An empty table says nothing of how large it will be. */
  private boolean isSmall(Table table) {
    TableSize size = trials.size(table);
    return trials.invocation().settings().mayDeclareScannable()
        && size.rowsSeen() > 0
        && ScanSizes.isSmall(size);
  }

  /** Drops a remedy if a summary that is chosen anyway can serve its queries, with more columns. */
  private void spare(Remedy remedy) {
    if (!chosen.containsKey(remedy) || remedy instanceof Remedy.Scannable) {
      return;
    }
    Set<AdvisedQuery> served = requireNonNull(chosen.get(remedy));
    List<SummaryDraft> needs =
        remedy instanceof Remedy.Drafted drafted
            ? List.of(drafted.draft())
            : served.stream()
                .flatMap(query -> trials.drafts(query, remedy.table(), List.of()).stream().limit(1))
                .toList();
    for (Remedy other :
        chosen.keySet().stream().sorted(Comparator.comparingInt(Advisor::keyCount)).toList()) {
      if (other instanceof Remedy.Drafted host
          && !host.equals(remedy)
          && !needs.isEmpty()
          && needs.stream().allMatch(host.draft()::mightReplace)) {
        Remedy wider =
            new Remedy.Drafted(needs.stream().reduce(host.draft(), SummaryDraft::withColumnsOf));
        if (served.stream().allMatch(query -> passes(query, Set.of(remedy, host), wider))) {
          Set<AdvisedQuery> both = new HashSet<>(served);
          both.addAll(requireNonNull(chosen.remove(host)));
          chosen.remove(remedy);
          chosen.computeIfAbsent(wider, any -> new HashSet<>()).addAll(both);
          spare(wider);
          return;
        }
      }
    }
  }

  private boolean passes(AdvisedQuery query, Set<Remedy> replaced, Remedy replacement) {
    List<Remedy> kept =
        chosen.keySet().stream()
            .filter(
                each ->
                    !replaced.contains(each) && requireNonNull(chosen.get(each)).contains(query))
            .toList();
    return scansLeft(query, with(kept, replacement)) == 0;
  }

  /** A statement that would fail is no remedy. */
  private int scansLeft(AdvisedQuery query, List<Remedy> remedies) {
    try {
      return trials.scans(query, remedies).size();
    } catch (RingSqlException e) {
      trials.invocation().cancellation().check();
      return Integer.MAX_VALUE;
    }
  }

  private static int keyCount(Remedy remedy) {
    return remedy instanceof Remedy.Drafted drafted ? drafted.draft().keys().size() : 0;
  }

  private static List<Remedy> with(List<Remedy> remedies, Remedy added) {
    return Stream.concat(remedies.stream(), Stream.of(added)).distinct().toList();
  }
}
