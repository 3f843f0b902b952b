package io.ringsql.adapter.session;

import static io.ringsql.storage.Eventually.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.ringsql.adapter.type.runtime.PlanningThread;
import io.ringsql.storage.error.SqlState;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Planning ends when its statement is stopped, and what cannot be stopped is refused first. */
class PlanningStopTest extends SessionFixture {
  @BeforeEach
  void createTable() {
    run("CREATE TABLE t (k INT PRIMARY KEY, v INT)");
    run("INSERT INTO t VALUES (1, 0)");
  }

  /** Each names a class on the planner's stack, and a statement that keeps it there for long. */
  static Stream<Arguments> phases() {
    return Stream.of(
        arguments("RingSqlParser", "SELECT " + list(100_000, i -> "v + k * " + i, ",") + " FROM t"),
        arguments("RingValidator", "SELECT " + list(5000, i -> "v + k * " + i, ",") + " FROM t"),
        arguments("RingConverter", doublingWith(40, "SELECT 1 AS k")),
        arguments("Optimizer", doublingWith(11, "SELECT k FROM t WHERE k = 1")));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("phases")
  void aStopEndsEachPhase(String phase, String sql) throws InterruptedException {
    ExecutionOptions request = request();
    long plans = session.plansMade();
    CompletableFuture<Void> failed =
        CompletableFuture.runAsync(
            () ->
                assertFails(
                    SqlState.TIMEOUT,
                    "Time is up",
                    () -> session.prepare(sql).execute(List.of(), request)));
    AtomicReference<Optional<Thread>> planner = new AtomicReference<>();
    await(
        Duration.ofMillis(1),
        () -> {
          planner.set(plannerIn(phase));
          return planner.get().isPresent() || failed.isDone();
        });

    request.cancellation().stop(SqlState.TIMEOUT.error("Time is up"));

    failed.join();
    planner.get().orElseThrow().join();
    assertThat(session.plansMade()).isEqualTo(plans);
  }

  @Test
  void whatDoublesAtEachLevelIsRefused() {
    assertTooComplex(
        "terms", "SELECT " + nest("v > 0", "(%s) BETWEEN (k > 1) AND (k > 2)") + " FROM t");
    assertTooComplex(
        "terms", "SELECT " + nest("v", "CASE %s WHEN 1 THEN 2 WHEN 3 THEN 4 END") + " FROM t");
    assertTooComplex(
        "grouping sets", "SELECT 1 FROM t GROUP BY CUBE (" + list(30, i -> "v + " + i, ",") + ")");
    assertTooComplex(
        "grouping sets",
        "SELECT 1 FROM t GROUP BY " + list(30, i -> "ROLLUP (v + " + i + ")", ","));
  }

  @Test
  void aConditionThatWouldDoubleOnItsWayDownStaysAbove() {
    String rows = nest("t", "(SELECT k, v + v AS v FROM %s)");

    assertThat(rows("SELECT k FROM " + rows + " WHERE k = 1 AND v = 0")).isEqualTo("1");
  }

  private void assertTooComplex(String limit, String sql) {
    assertFails(SqlState.TOO_COMPLEX, limit, () -> run(sql));
  }

  private static Optional<Thread> plannerIn(String phase) {
    return Thread.getAllStackTraces().entrySet().stream()
        .filter(thread -> thread.getKey() instanceof PlanningThread)
        .filter(
            thread ->
                Arrays.stream(thread.getValue())
                    .anyMatch(frame -> frame.getClassName().endsWith(phase)))
        .map(Map.Entry::getKey)
        .findFirst();
  }

  private static String doublingWith(int levels, String first) {
    String step = "w%2$d AS (SELECT k FROM w%1$d UNION ALL SELECT k FROM w%1$d)";
    return "WITH w0 AS (%s), %s SELECT k FROM w%s"
        .formatted(first, list(levels, i -> step.formatted(i, i + 1), ","), levels);
  }

  private static String nest(String innermost, String level) {
    String text = innermost;
    for (int i = 0; i < 40; i++) {
      text = level.formatted(text);
    }
    return text;
  }
}
