package io.ringsql.tools.copy;

import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.key.TokenRange;
import io.ringsql.storage.schema.Index;
import io.ringsql.storage.schema.Keyspace;
import io.ringsql.storage.schema.Schema;
import io.ringsql.storage.schema.Summary;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.write.Mutation;
import io.ringsql.tools.cells.ParallelPass;
import io.ringsql.tools.cells.Progress;
import io.ringsql.tools.cells.SavedPosition;
import io.ringsql.tools.cells.SchemaCreator;
import io.ringsql.tools.cells.SummaryLoad;
import io.ringsql.tools.cells.UnfinishedMark;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Checks that a keyspace can be copied, then creates it, writes its rows and verifies them. */
public final class Copy {
  private static final List<TokenRange> PARTS = TokenRange.ALL.split(8);

  private final Endpoint from;
  private final Endpoint to;
  private final Consumer<String> report;
  private final Retries retries;

  /**
   * How a copy went.
   *
   * @param rows the rows that were verified in the target
   */
  public record Outcome(int tables, int indexes, int views, int types, int sequences, long rows) {}

  /** The work on one token range of a table. */
  private interface Task<T, R> {
    R run(T table, TokenRange range, Progress progress);
  }

  private record Part<T>(T table, TokenRange range) {}

  /** Makes a copy that tells {@code report} how far it is, from any thread. */
  public Copy(Endpoint from, Endpoint to, Consumer<String> report) {
    this.from = from;
    this.to = to;
    this.report = report;
    this.retries = new Retries(report);
  }

  /** Copies the named {@code tables} of a keyspace, or all of it if there are none. */
  public Outcome run(String name, Set<String> tables) throws IOException, InterruptedException {
    UnfinishedMark mark = UnfinishedMark.ofCopy(name, tables);
    checkEndpoints(name);
    Keyspace keyspace = PickedTables.of(from.schema(), name, tables);
    Keyspace existing = to.schema().keyspaces().get(name);
    TargetSchema definitions = new TargetSchema(to, keyspace, existing);
    List<RowCheck> rowChecks = check(keyspace, existing, definitions);
    try {
      retries.run(() -> mark.set(to.store(), to.options().timeout()));
      retries.run(() -> definitions.create(report));
      Outcome outcome = fill(keyspace, rowChecks, to.schema().keyspace(name));
      // A copy of the whole keyspace also finishes any that picked tables of it.
      for (UnfinishedMark each : UnfinishedMark.allIn(to.schema()).toList()) {
        if (each.equals(mark) || (tables.isEmpty() && each.isOfCopy(name))) {
          retries.run(() -> each.clear(to.store(), to.options().timeout()));
        }
      }
      return outcome;
    } catch (RingSqlException e) {
      throw e.state().error(e, "The copy is unfinished, and can be run again: %s", e.getMessage());
    }
  }

  private void checkEndpoints(String keyspace) throws IOException {
    if (!from.exists()) {
      throw SqlState.CANNOT_CONNECT.error(
          "Data folder %s does not exist, or is empty", from.location());
    } else if (from.isSameAs(to)) {
      throw SqlState.INVALID_ARGUMENT.error("Both URLs name the same store");
    }
    UnfinishedMark.checkNone(from.schema(), any -> any.isOfRestore() || any.isOfCopy(keyspace));
    UnfinishedMark.checkNone(to.schema(), UnfinishedMark::isOfRestore);
  }

  /** Refuses the copy, listing every problem that was found, or returns each table's check. */
  private List<RowCheck> check(
      Keyspace keyspace, @Nullable Keyspace existing, TargetSchema definitions)
      throws IOException, InterruptedException {
    SchemaCheck schema = new SchemaCheck(from, to, keyspace, existing);
    Optional<String> noQuorum = definitions.problem();
    List<String> problems = new ArrayList<>(schema.ofKeyspace());
    noQuorum.ifPresent(problems::add);
    List<RowCheck> rowChecks = new ArrayList<>();
    for (Table table : SchemaCreator.withRows(keyspace)) {
      List<String> its = schema.of(table);
      problems.addAll(its);
      if (its.isEmpty()) {
        List<Index> indexes = keyspace.indexesOf(table.name());
        Consumer<Mutation> limits =
            to.isCassandra() ? row -> CassandraLimits.check(row, indexes) : row -> {};
        rowChecks.add(new RowCheck(from, table, limits, to.clock()));
      }
    }
    pass(
        "Checked",
        rowChecks,
        (rowCheck, range, progress) -> {
          rowCheck.read(range, progress);
          return range;
        });
    rowChecks.forEach(rowCheck -> problems.addAll(rowCheck.problems()));
    if (existing != null && noQuorum.isEmpty()) {
      problems.addAll(extraRows(comparisons(rowChecks, existing)));
    }
    if (!problems.isEmpty()) {
      throw SqlState.UNSUPPORTED.error(
          "Nothing was copied:%s", "\n  " + String.join("\n  ", problems));
    }
    return rowChecks;
  }

  private Outcome fill(Keyspace keyspace, List<RowCheck> rowChecks, Keyspace created)
      throws IOException, InterruptedException {
    List<TableComparison> comparisons = comparisons(rowChecks, created);
    pass("Wrote", comparisons, (pair, range, progress) -> transfer(pair).write(range, progress));
    List<Long> counts = pass("Verified", comparisons, TableComparison::verify);
    for (String summary : keyspace.summaries().keySet()) {
      copySummary(keyspace.name(), summary);
    }
    for (SavedPosition position :
        retries.get(
            () ->
                SavedPosition.readAll(from.store(), List.of(keyspace), from.options().timeout()))) {
      retries.run(() -> position.advance(to.store(), to.options().timeout()));
    }
    long rows = counts.stream().mapToLong(Long::longValue).sum();
    int tables = comparisons.size();
    return new Outcome(
        tables,
        keyspace.indexes().size(),
        keyspace.relations().size() - tables,
        keyspace.types().size(),
        keyspace.sequences().size(),
        rows);
  }

  /** Takes the rows that the summary has now, since a schedule may have refreshed it meanwhile. */
  private void copySummary(String keyspace, String name) throws IOException, InterruptedException {
    Schema schema = from.store().refreshSchema(from.options().timeout());
    Summary summary = schema.summary(keyspace, name);
    if (!summary.isFilled()) {
      return;
    }
    // The target's tables in other keyspaces may hold anything.
    boolean intact =
        summary.isIntactIn(schema)
            && schema.sourcesUnder(summary.definition()).stream()
                .allMatch(source -> source.keyspace().equals(keyspace));
    SummaryLoad load =
        retries.get(() -> new SummaryLoad(to.store(), summary, intact, to.options().timeout()));
    List<TableComparison> rows =
        List.of(new TableComparison(from, summary.table(), to, load.table()));
    pass("Wrote", rows, (pair, range, progress) -> transfer(pair).write(range, progress));
    pass("Verified", rows, TableComparison::verify);
    retries.run(load::finish);
  }

  private Transfer transfer(TableComparison pair) {
    return new Transfer(from, pair.source(), to, pair.target(), retries);
  }

  /** Pairs each table with the table of the same name in {@code target}, if there is one. */
  private List<TableComparison> comparisons(List<RowCheck> rowChecks, Keyspace target) {
    List<TableComparison> comparisons = new ArrayList<>();
    for (RowCheck rowCheck : rowChecks) {
      Table like = target.tables().get(rowCheck.table().name());
      if (like != null) {
        comparisons.add(new TableComparison(from, rowCheck.table(), to, like));
      }
    }
    return comparisons;
  }

  /** Returns a cause for each table in which the target has data that is not the source's. */
  private List<String> extraRows(List<TableComparison> comparisons)
      throws IOException, InterruptedException {
    Map<String, String> examples = new TreeMap<>();
    pass(
            "Compared",
            comparisons,
            (pair, range, progress) ->
                pair.findExtraRow(range, progress).map(key -> Map.entry(pair.source().name(), key)))
        .forEach(
            extraRow ->
                extraRow.ifPresent(row -> examples.putIfAbsent(row.getKey(), row.getValue())));
    return examples.entrySet().stream()
        .map(
            row ->
                "Table %s: The target has data that the source has not, as in row %s. To replace it, TRUNCATE the table there"
                    .formatted(row.getKey(), row.getValue()))
        .toList();
  }

  private <T, R> List<R> pass(String verb, List<T> tables, Task<T, R> task)
      throws IOException, InterruptedException {
    List<Part<T>> parts =
        tables.stream()
            .flatMap(table -> PARTS.stream().map(range -> new Part<>(table, range)))
            .toList();
    return new ParallelPass(verb, report)
        .run(
            parts,
            (part, progress) -> retries.get(() -> task.run(part.table(), part.range(), progress)));
  }
}
