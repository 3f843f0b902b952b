package io.ringsql.testing.backup;

import static io.ringsql.storage.Failures.assertFails;
import static io.ringsql.storage.contract.Sandbox.QUORUM;
import static io.ringsql.storage.contract.Sandbox.TIMEOUT;
import static org.assertj.core.api.Assertions.assertThat;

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
import io.ringsql.storage.schema.SavedView;
import io.ringsql.tools.backup.Backup;
import io.ringsql.tools.backup.Restore;
import io.ringsql.tools.copy.Copy;
import io.ringsql.tools.copy.Endpoint;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A view keeps its meaning while its tables grow, and when it moves to another store. */
final class SavedViewsTest {
  private static final StoreTarget SOURCE = new StoreTarget("memory", "views");
  private static final StoreTarget TARGET = new StoreTarget("memory", "moved views");
  private static final Settings SCANS = Settings.DEFAULTS.with(Property.FULL_SCAN, "allow");

  private final Store store = SOURCE.open(TIMEOUT);
  private final Store target = TARGET.open(TIMEOUT);
  private final Session here = Session.on(store, SCANS);
  private final Session there = Session.on(target, SCANS);

  @BeforeEach
  void create() {
    run(here, "CREATE TABLE a (k INT, c INT, v INT, at TIMESTAMP, PRIMARY KEY (k, c))");
    run(here, "CREATE TABLE b (v INT, w TEXT)");
    run(
        here,
        "INSERT INTO a VALUES (1, 1, 5, '2024-01-01 20:00Z'), (1, 2, 6, '2024-01-02 02:00Z'), (2, 1, 5, NULL)");
    run(here, "INSERT INTO b VALUES (5, 'x'), (5, 'y'), (7, 'z')");
  }

  @AfterEach
  void close() {
    store.close();
    target.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "TABLE a",
        "SELECT*FROM b",
        "SELECT COUNT(*) FROM b",
        "SELECT COUNT(*) FROM (SELECT DISTINCT * FROM b) d",
        "SELECT * FROM a NATURAL JOIN b",
        "SELECT k FROM a JOIN b USING (v)",
        "SELECT x.*, w FROM a x LEFT JOIN public.b ON x.v = b.v",
        "SELECT q FROM b AS t (p, q)",
        "SELECT k FROM a ORDER BY v DESC, at LIMIT 1",
        "SELECT k FROM a GROUP BY k, v HAVING MAX(at) IS NOT NULL",
        "SELECT v FROM a PER PARTITION LIMIT 1",
        "SELECT DISTINCT ON (v) k FROM a ORDER BY v, at",
        "SELECT RANK() OVER w FROM a WINDOW w AS (PARTITION BY v ORDER BY at)",
        "SELECT WRITETIME(v) > 0 AS written FROM a",
        "WITH a AS (SELECT * FROM b), unused AS (SELECT at FROM public.a) SELECT * FROM a",
        "WITH RECURSIVE r (n) AS (VALUES (1) UNION ALL SELECT n + 1 FROM r WHERE n < 3) SELECT * FROM r",
        "SELECT v FROM a UNION SELECT v FROM b ORDER BY 1",
        "SELECT w FROM b WHERE EXISTS (SELECT 1 FROM a WHERE a.v = b.v AND w = 'x')",
        "SELECT (SELECT MAX(w) FROM b WHERE b.v = a.v) FROM a",
        "SELECT v FROM a GROUP BY v HAVING COUNT(*) = (SELECT COUNT(*) FROM b WHERE b.v = a.v)",
        "SELECT c FROM a WHERE v IN (SELECT v FROM a WHERE at IS NULL)",
        "SELECT v FROM a TABLESAMPLE BERNOULLI (100)",
        "SELECT k, w FROM a, LATERAL (SELECT w FROM b WHERE b.v = a.v) l",
        "SELECT k FROM a JOIN b ON a.v = b.v AND EXISTS (SELECT 1 FROM a z WHERE z.k = a.c)",
        "SELECT c FROM a WHERE at BETWEEN '2024-01-02' AND TIMESTAMPTZ '2024-01-02 03:00'",
        "SELECT c FROM a WHERE at IN ('2024-01-02 02:00', '2024-01-03'::timestamptz)",
        "SELECT at > '2024-01-02' AS late, COUNT(*) FROM a GROUP BY at > '2024-01-02'",
        "VALUES (NULL, INTERVAL '1 day', TIMESTAMP '2024-01-02 03:00', ARRAY[1], $$it's$$)"
      })
  void aViewGivesWhatItsQueryGave(String query) {
    run(here, "SET TIME ZONE 'UTC'");
    List<List<Object>> expected = run(here, query);
    run(here, "CREATE VIEW saved AS " + query);
    run(here, "SET TIME ZONE 'America/New_York'");
    run(here, "ALTER TABLE a ADD w TEXT");
    run(here, "ALTER TABLE b ADD k INT");
    run(here, "USE information_schema");

    assertThat(run(here, "SELECT * FROM public.saved"))
        .isNotEmpty()
        .containsExactlyInAnyOrderElementsOf(expected);
    assertThat(
            run(
                here,
                "SELECT (SELECT COUNT(*) FROM public.saved WHERE o.w = 'z') FROM public.b o WHERE v = 7"))
        .containsExactly(List.of((long) expected.size()));
  }

  @Test
  void onlyTheColumnsThatAViewUsesAreHeld() {
    run(here, "CREATE VIEW saved AS SELECT k FROM a WHERE v = 6");
    run(here, "ALTER TABLE a DROP COLUMN at");
    assertThat(run(here, "TABLE saved")).containsExactly(List.of(1));
    assertFails(SqlState.DEPENDED_ON, () -> run(here, "ALTER TABLE a RENAME TO z"));
    run(here, "ALTER TABLE a DROP COLUMN v CASCADE");
    assertThat(store.schema().savedViews()).isEmpty();
  }

  @Test
  void dependenciesCrossKeyspaces() {
    createViews();
    assertFails(SqlState.DEPENDED_ON, () -> run(here, "DROP SCHEMA other"));
    assertFails(SqlState.DEPENDED_ON, () -> run(here, "DROP VIEW inner_view, other.middle"));
    run(here, "DROP KEYSPACE other");
    assertThat(store.schema().savedViews().map(SavedView::name)).containsExactly("inner_view");
  }

  @Test
  void aRestoreHasTheViews(@TempDir Path folder) throws Exception {
    createViews();
    new Backup(folder, QUORUM, line -> {}).take(scratch -> SOURCE.open(TIMEOUT), new Random(1));
    new Restore(folder, QUORUM, line -> {}).into(() -> TARGET.open(TIMEOUT));
    assertThat(run(there, "TABLE a_last")).containsExactly(List.of("z"));
  }

  @Test
  void theDescribedSchemaRunsAgain() {
    createViews();
    run(here, "ALTER TABLE b ADD later INT");
    run(here, "DESCRIBE SCHEMA").forEach(row -> run(there, (String) row.get(3)));
    assertThat(target.schema().savedViews().toList())
        .isEqualTo(store.schema().savedViews().toList());
  }

  @Test
  void aCopyHasTheViewsOnceTheirSourcesAreThere() {
    createViews();
    run(here, "DROP VIEW a_last");
    assertFails(SqlState.UNSUPPORTED, () -> copy("other"))
        .hasMessageContaining("public.inner_view");
    assertThat(copy("public").views()).isOne();
    copy("other");
    assertThat(run(there, "TABLE other.middle")).containsExactly(List.of("z"));

    run(there, "CREATE OR REPLACE VIEW other.middle AS SELECT 'y' AS w");
    assertFails(SqlState.UNSUPPORTED, () -> copy("other")).hasMessageContaining("differently");
  }

  private void createViews() {
    run(here, "CREATE KEYSPACE other");
    run(here, "CREATE VIEW inner_view AS SELECT * FROM b");
    run(here, "CREATE VIEW other.middle AS SELECT w FROM inner_view WHERE v = 7");
    run(here, "CREATE VIEW a_last AS SELECT * FROM other.middle");
  }

  private static Copy.Outcome copy(String keyspace) {
    try (Endpoint from = new Endpoint(SOURCE, QUORUM);
        Endpoint to = new Endpoint(TARGET, QUORUM)) {
      return new Copy(from, to, line -> {}).run(keyspace, Set.of());
    } catch (IOException | InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  static List<List<Object>> run(Session session, String sql) {
    List<List<Object>> all = new ArrayList<>();
    if (session.prepare(sql).execute(List.of(), new ExecutionOptions(0, 0, new Cancellation()))
        instanceof Result.Rows result) {
      try (Cursor rows = result.cursor()) {
        for (Object[] row = rows.next(); row != null; row = rows.next()) {
          all.add(Arrays.asList(row));
        }
      }
    }
    return all;
  }
}
