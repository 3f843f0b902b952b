package io.ringsql.server.copy;

import static java.util.stream.Collectors.joining;

import io.ringsql.server.backup.RestoreTarget;
import io.ringsql.server.cells.Progress;
import io.ringsql.server.cells.Stage;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.key.TokenRange;
import io.ringsql.storage.schema.Index;
import io.ringsql.storage.schema.Keyspace;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.write.Mutation;
import java.io.IOException;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Checks that a keyspace can be copied, then creates it, writes its rows and counts them. */
public final class Copy {
  private static final List<TokenRange> PARTS = TokenRange.ALL.split(8);

  private final Endpoint from;
  private final Endpoint to;
  private final Clock clock;
  private final Consumer<String> report;
  private final Retries retries;

  /**
   * How a copy went.
   *
   * @param rows the rows that were counted in the target
   * @param guessedRows those that have only a key, and whose TTL the source could not show
   */
  public record Outcome(int tables, int indexes, long rows, long guessedRows) {}

  /** The work on one token range of a table. */
  private interface Task<T, R> {
    R run(T table, TokenRange range, Progress progress);
  }

  private record Part<T>(T table, TokenRange range) {}

  /** Makes a copy that tells {@code report} how far it is, from any thread. */
  public Copy(Endpoint from, Endpoint to, Clock clock, Consumer<String> report) {
    this.from = from;
    this.to = to;
    this.clock = clock;
    this.report = report;
    this.retries = new Retries(report);
  }

  public Outcome run(String name) throws IOException, InterruptedException {
    checkEndpoints();
    Keyspace keyspace = from.schema().keyspace(name);
    Keyspace existing = to.schema().keyspaces().get(name);
    TargetSchema definitions = new TargetSchema(to, keyspace, existing);
    List<Survey> surveys = check(keyspace, existing, definitions);
    try {
      retries.run(() -> definitions.create(report));
      return fill(keyspace, surveys, to.schema().keyspace(name));
    } catch (RingSqlException e) {
      throw e.state().error(e, "The copy is unfinished, and can be run again: %s", e.getMessage());
    }
  }

  private void checkEndpoints() throws IOException {
    if (!from.exists()) {
      throw SqlState.CANNOT_CONNECT.error(
          "Data folder %s does not exist, or is empty", from.location());
    } else if (from.isSameAs(to)) {
      throw SqlState.INVALID_ARGUMENT.error("Both URLs name the same store");
    }
    RestoreTarget.checkNoneUnfinished(from.schema());
    RestoreTarget.checkNoneUnfinished(to.schema());
  }

  /** Refuses the copy with every cause there is, or returns what was learnt of each table. */
  private List<Survey> check(
      Keyspace keyspace, @Nullable Keyspace existing, TargetSchema definitions)
      throws IOException, InterruptedException {
    SchemaCheck schema = new SchemaCheck(from, to, keyspace, existing);
    Optional<String> noQuorum = definitions.obstacle();
    List<String> obstacles = new ArrayList<>(schema.ofKeyspace());
    noQuorum.ifPresent(obstacles::add);
    List<Survey> surveys = new ArrayList<>();
    for (Table table : keyspace.tables().values()) {
      List<String> its = schema.of(table);
      obstacles.addAll(its);
      if (its.isEmpty()) {
        List<Index> indexes = keyspace.indexesOf(table.name());
        Consumer<Mutation> limits =
            to.isCassandra() ? row -> CassandraLimits.check(row, indexes) : row -> {};
        surveys.add(new Survey(from, table, limits, clock));
      }
    }
    stage(
        "Checked",
        surveys,
        (survey, range, progress) -> {
          survey.read(range, progress);
          return range;
        });
    surveys.forEach(survey -> obstacles.addAll(survey.obstacles()));
    if (existing != null && noQuorum.isEmpty()) {
      obstacles.addAll(strays(comparisons(surveys, existing)));
    }
    if (!obstacles.isEmpty()) {
      throw SqlState.UNSUPPORTED.error("Nothing was copied:%s", lines(obstacles));
    }
    return surveys;
  }

  private Outcome fill(Keyspace keyspace, List<Survey> surveys, Keyspace created)
      throws IOException, InterruptedException {
    List<Comparison> comparisons = comparisons(surveys, created);
    List<Long> guessed =
        stage(
            "Wrote", comparisons, (pair, range, progress) -> transfer(pair).write(range, progress));
    List<Long> counts = stage("Counted", comparisons, Comparison::checkCount);
    // A write that timed out can land after its repeat, which no count would show.
    List<String> doubled =
        strays(comparisons.stream().filter(pair -> transfer(pair).doublesLists()).toList());
    if (!doubled.isEmpty()) {
      throw SqlState.WRONG_STATE.error("The target differs from the source:%s", lines(doubled));
    }
    return new Outcome(
        keyspace.tables().size(), keyspace.indexes().size(), sum(counts), sum(guessed));
  }

  private Transfer transfer(Comparison pair) {
    return new Transfer(from, pair.source(), to, pair.target(), retries);
  }

  /** Pairs each table with its like in {@code target}, if it has one. */
  private List<Comparison> comparisons(List<Survey> surveys, Keyspace target) {
    List<Comparison> comparisons = new ArrayList<>();
    for (Survey survey : surveys) {
      Table like = target.tables().get(survey.table().name());
      if (like != null) {
        comparisons.add(new Comparison(from, survey.table(), to, like, survey.expires(), clock));
      }
    }
    return comparisons;
  }

  /** Returns a cause for each table in which the target has data that is not the source's. */
  private List<String> strays(List<Comparison> comparisons)
      throws IOException, InterruptedException {
    Map<String, String> examples = new TreeMap<>();
    stage(
            "Compared",
            comparisons,
            (pair, range, progress) ->
                pair.findStray(range, progress).map(key -> Map.entry(pair.source().name(), key)))
        .forEach(
            stray -> stray.ifPresent(row -> examples.putIfAbsent(row.getKey(), row.getValue())));
    return examples.entrySet().stream()
        .map(
            row ->
                "Table %s: The target has data that the source has not, as in row %s. To replace it, TRUNCATE the table there"
                    .formatted(row.getKey(), row.getValue()))
        .toList();
  }

  private <T, R> List<R> stage(String verb, List<T> tables, Task<T, R> task)
      throws IOException, InterruptedException {
    List<Part<T>> parts =
        tables.stream()
            .flatMap(table -> PARTS.stream().map(range -> new Part<>(table, range)))
            .toList();
    return new Stage(verb, report)
        .run(
            parts,
            (part, progress) -> retries.get(() -> task.run(part.table(), part.range(), progress)));
  }

  private static String lines(List<String> causes) {
    return causes.stream().map(cause -> "\n  " + cause).collect(joining());
  }

  private static long sum(List<Long> numbers) {
    return numbers.stream().mapToLong(Long::longValue).sum();
  }
}
