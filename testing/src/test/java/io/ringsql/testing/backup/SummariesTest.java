package io.ringsql.testing.backup;

import static io.ringsql.storage.Failures.assertFails;
import static io.ringsql.storage.contract.Sandbox.QUORUM;
import static io.ringsql.storage.contract.Sandbox.TIMEOUT;
import static io.ringsql.testing.backup.SavedViewsTest.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.ringsql.adapter.execute.Cursor;
import io.ringsql.adapter.execute.result.Result;
import io.ringsql.adapter.session.ExecutionOptions;
import io.ringsql.adapter.session.Session;
import io.ringsql.adapter.session.settings.Property;
import io.ringsql.adapter.session.settings.Settings;
import io.ringsql.adapter.type.runtime.Cancellation;
import io.ringsql.storage.Store;
import io.ringsql.storage.StoreTarget;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.schema.Schema;
import io.ringsql.storage.schema.Summary;
import io.ringsql.storage.schema.SummaryChange;
import io.ringsql.storage.schema.Table;
import io.ringsql.tools.backup.Backup;
import io.ringsql.tools.backup.Restore;
import io.ringsql.tools.copy.Copy;
import io.ringsql.tools.copy.Endpoint;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A summary stays whole when refreshes are killed or meet, and when it moves to another store. */
final class SummariesTest {
  private static final StoreTarget SOURCE = new StoreTarget("memory", "summaries");
  private static final StoreTarget TARGET = new StoreTarget("memory", "moved summaries");
  private static final Settings UTC = Settings.DEFAULTS.with(Property.TIME_ZONE, "UTC");
  private static final String REFRESH = "REFRESH MATERIALIZED VIEW s";

  private final Store store = SOURCE.open(TIMEOUT);
  private final Store target = TARGET.open(TIMEOUT);
  private final Session here = Session.on(store, UTC);
  private final Session there = Session.on(target, UTC);

  @BeforeEach
  void create() {
    run(here, "CREATE TABLE t (k INT PRIMARY KEY, n INT) WITH scannable = true");
    run(here, "INSERT INTO t VALUES (1, 1), (2, 1)");
    run(here, "CREATE VIEW v AS SELECT k, n FROM t");
    run(here, "CREATE MATERIALIZED VIEW s PRIMARY KEY (k) GRACE PERIOD 1h AS SELECT * FROM v");
  }

  @AfterEach
  void close() {
    store.close();
    target.close();
  }

  @Test
  void aRefreshThatIsKilledAtAnyStepLeavesWholeRowsAndTheNextCleansUp() {
    int step = 0;
    for (boolean killed = true; killed; step++) {
      List<Object> before = values(here);
      run(here, "INSERT INTO t VALUES (1, %1$s), (2, %1$s)".formatted(step + 10));
      AtomicInteger left = new AtomicInteger(step);
      Session dying =
          watched(
              (call, argument) -> {
                if (Set.of("changeSchema", "read", "write").contains(call)
                    && left.getAndDecrement() <= 0) {
                  throw SqlState.CONNECTION_LOST.error("Killed");
                }
              });
      killed = catchThrowable(() -> run(dying, REFRESH)) != null;
      assertThat(values(here)).isEqualTo(killed ? before : List.of(step + 10, step + 10));
      assertThat(summary("s").storedTables()).hasSize(killed && step > 0 ? 2 : 1);
      run(here, REFRESH);
      assertThat(summary("s").storedTables()).hasSize(1);
    }
    assertThat(step).isGreaterThan(4);
  }

  @Test
  void anOlderReadingNeverReplacesANewerOne() {
    run(beforeFinish("INSERT INTO t VALUES (1, 2), (2, 2)", REFRESH), REFRESH);
    assertThat(values(here)).containsExactly(2, 2);
    assertThat(summary("s").storedTables()).hasSize(1);
  }

  @Test
  void twoPartialRefreshesBothCount() {
    run(here, "INSERT INTO t VALUES (1, 2), (2, 3)");
    Instant asOf = summary("s").asOf();
    run(beforeFinish(REFRESH + " WHERE k = 2"), REFRESH + " WHERE k = 1");
    assertThat(values(here)).containsExactly(2, 3);
    assertThat(summary("s").asOf()).isEqualTo(asOf);
  }

  @Test
  void aPartialRefreshTakesParametersAndRemovesWhatIsGone() {
    run(here, "DELETE FROM t WHERE k IN (1, 2)");
    here.prepare(REFRESH + " WHERE k = ?")
        .execute(List.of(1), new ExecutionOptions(0, 0, new Cancellation()));
    assertThat(run(here, "SELECT k FROM s LIMIT 5")).containsExactly(List.of(2));
  }

  @Test
  void aReaderKeepsItsRowsThroughARefresh() {
    run(here, "INSERT INTO t SELECT i, 1 FROM GENERATE_SERIES(1, 50) g (i)");
    run(here, REFRESH);
    Result result =
        here.prepare("SELECT n FROM s LIMIT 100")
            .execute(List.of(), new ExecutionOptions(0, 1, new Cancellation()));
    try (Cursor rows = ((Result.Rows) result).cursor()) {
      run(here, "TRUNCATE t");
      run(here, REFRESH);
      assertThat(rows.next(100)).hasSize(50);
    }
  }

  @Test
  void aRefreshIsNeverAnsweredFromASummary() {
    run(here, "ALTER TABLE t WITH scannable = false");
    String create =
        "CREATE MATERIALIZED VIEW %s GRACE PERIOD 1h AS SELECT /*+ FULL_SCAN */ SUM(n) AS n FROM t";
    run(here, create.formatted("older"));
    run(here, "INSERT INTO t VALUES (3, 1)");
    run(here, create.formatted("newer"));
    assertThat(run(here, "SELECT n::int FROM newer")).containsExactly(List.of(3));
    run(here, "INSERT INTO t VALUES (4, 1)");
    run(here, "REFRESH MATERIALIZED VIEW older");
    assertThat(run(here, "SELECT n::int FROM older")).containsExactly(List.of(4));
  }

  @Test
  void itStandsInOnlyWhileItIsYoungAndInItsZone() {
    Summary summary = summary("s");
    Instant asOf = summary.asOf();
    Schema schema = store.schema();
    assertThat(summary.standsIn(schema, asOf.plusSeconds(3600), ZoneId.of("Etc/UTC"))).isTrue();
    assertThat(summary.standsIn(schema, asOf.plusSeconds(3601), ZoneOffset.UTC)).isFalse();
    assertThat(summary.standsIn(schema, asOf.minusSeconds(60), ZoneOffset.UTC)).isFalse();
    assertThat(summary.standsIn(schema, asOf, ZoneId.of("Europe/London"))).isFalse();
  }

  @ParameterizedTest
  @ValueSource(strings = {"TRUNCATE t", "CREATE OR REPLACE VIEW v AS SELECT k, -n AS n FROM t"})
  void aChangeBelowEndsItsUseUntilAFullRefresh(String change) {
    run(here, "CREATE MATERIALIZED VIEW top GRACE PERIOD '1 day' AS SELECT n FROM s WHERE k = 1");
    assertThat(summary("top").asOf()).isEqualTo(summary("s").asOf());
    assertThat(standingIn(store)).containsExactly("s", "top");

    run(beforeFinish(change), REFRESH);
    assertThat(standingIn(store)).isEmpty();
    run(here, REFRESH + " WHERE k = 1");
    run(here, "REFRESH MATERIALIZED VIEW top");
    assertThat(standingIn(store)).isEmpty();
    run(here, REFRESH);
    assertThat(standingIn(store)).containsExactly("s");
  }

  @Test
  void itFollowsAUserTypeAndHoldsOnToIt() {
    run(here, "CREATE TYPE spot (x INT)");
    run(here, "CREATE TABLE places (k INT PRIMARY KEY, at FROZEN<spot>)");
    run(here, "CREATE MATERIALIZED VIEW first_place AS SELECT at FROM places WHERE k = 1");
    run(here, "ALTER TYPE spot ADD y INT");
    run(here, "INSERT INTO places VALUES (1, {x: 1, y: 2})");
    run(here, "REFRESH MATERIALIZED VIEW first_place");
    assertThat(run(here, "SELECT f.at.y FROM first_place f")).containsExactly(List.of(2));
    assertFails(SqlState.DEPENDED_ON, () -> run(here, "ALTER TYPE spot RENAME x TO z"));
  }

  @Test
  void aScanThatTheCreatorWasAllowedIsAllowedInEachRefresh() {
    run(here, "ALTER TABLE t WITH scannable = false");
    assertFails(SqlState.FULL_SCAN_REJECTED, () -> run(here, REFRESH));
    run(
        Session.on(store, UTC.with(Property.FULL_SCAN, "allow")),
        "CREATE MATERIALIZED VIEW copied AS TABLE t");
    run(here, "INSERT INTO t VALUES (3, 1)");
    run(here, "REFRESH MATERIALIZED VIEW copied");
    assertThat(summary("copied").rowCount()).isEqualTo(3);
    Session bounded = Session.on(store, UTC.with(Property.MAX_READ_ROWS, "2"));
    assertFails(
        SqlState.SCAN_BUDGET_EXCEEDED, () -> run(bounded, "REFRESH MATERIALIZED VIEW copied"));
  }

  @Test
  void systemTablesEstimatesOnlyTheTablesAskedFor() {
    List<String> estimated = new ArrayList<>();
    Session session =
        watched(
            (call, argument) -> {
              if (call.equals("estimateSize")) {
                estimated.add(((Table) argument).name());
              }
            });
    assertThat(
            run(
                session,
                "SELECT estimated_rows FROM system.tables WHERE table_name = 's' AND estimated_rows > 0"))
        .containsExactly(List.of(2L));
    assertThat(estimated).containsExactly("s");
  }

  @Test
  void aRestoreHasItsRows(@TempDir Path folder) throws Exception {
    diverge();
    new Backup(folder, QUORUM, line -> {}).take(scratch -> SOURCE.open(TIMEOUT), new Random(1));
    new Restore(folder, QUORUM, line -> {}).into(() -> TARGET.open(TIMEOUT));
    assertMoved();
  }

  @Test
  void aCopyHasItsRowsAndCanBeRunAgain() throws Exception {
    diverge();
    for (int i = 0; i < 2; i++) {
      try (Endpoint from = new Endpoint(SOURCE, QUORUM);
          Endpoint to = new Endpoint(TARGET, QUORUM)) {
        new Copy(from, to, line -> {}).run("public", Set.of());
      }
    }
    assertMoved();
  }

  @Test
  void theDescribedSchemaRunsAgain() {
    diverge();
    run(here, "COMMENT ON MATERIALIZED VIEW s IS 'Sums'");
    run(here, "COMMENT ON COLUMN s.n IS 'A sum'");
    run(here, "DESCRIBE SCHEMA").forEach(row -> run(there, (String) row.get(3)));
    assertThat(run(there, "DESCRIBE SCHEMA")).isEqualTo(run(here, "DESCRIBE SCHEMA"));
    assertThat(target.schema().summary("public", "s").isLike(summary("s"))).isTrue();
  }

  private void diverge() {
    run(here, "INSERT INTO t VALUES (1, 5)");
    run(here, "CREATE VIEW above AS SELECT n FROM s WHERE k = 1");
    run(here, "CREATE MATERIALIZED VIEW a_last REFRESH EVERY '1 day' AS TABLE above WITH NO DATA");
  }

  private void assertMoved() {
    assertThat(values(there)).containsExactly(1, 1);
    assertThat(target.schema().table("public", "t").options().scannable()).isTrue();
    Summary moved = target.schema().summary("public", "s");
    assertThat(moved.asOf()).isEqualTo(summary("s").asOf());
    assertThat(moved.storedTables()).hasSize(1);
    assertThat(standingIn(target)).containsExactly("s");
    assertFails(SqlState.WRONG_STATE, () -> run(there, "TABLE a_last"));
    run(there, REFRESH);
    assertThat(values(there)).containsExactly(5, 1);
  }

  private Summary summary(String name) {
    return store.schema().summary("public", name);
  }

  private static List<String> standingIn(Store store) {
    return store
        .schema()
        .summaries()
        .filter(each -> each.standsIn(store.schema(), store.clock().now(), ZoneOffset.UTC))
        .map(Summary::name)
        .toList();
  }

  private static List<Object> values(Session session) {
    return run(session, "SELECT n FROM s WHERE k IN (1, 2) ORDER BY k").stream()
        .map(row -> row.get(0))
        .toList();
  }

  /** Returns a session whose first refresh lets another client run statements before its switch. */
  private Session beforeFinish(String... statements) {
    AtomicBoolean done = new AtomicBoolean();
    return watched(
        (call, argument) -> {
          if (argument instanceof SummaryChange.Finish && !done.getAndSet(true)) {
            Arrays.stream(statements).forEach(each -> run(here, each));
          }
        });
  }

  /**
   * Returns a session that tells of each call to the store, with its first argument, beforehand.
   */
  private Session watched(BiConsumer<String, Object> watcher) {
    Object proxy =
        Proxy.newProxyInstance(
            Store.class.getClassLoader(),
            new Class<?>[] {Store.class},
            (self, method, arguments) -> {
              watcher.accept(method.getName(), arguments == null ? null : arguments[0]);
              try {
                return method.invoke(store, arguments);
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
            });
    return Session.on((Store) proxy, UTC);
  }
}
