package io.ringsql.adapter.session;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.adapter.execute.Cursor;
import io.ringsql.adapter.execute.result.Result;
import io.ringsql.adapter.plan.access.AccessKind;
import io.ringsql.adapter.session.history.FinishedStatement;
import io.ringsql.adapter.session.settings.ConnectionUrl;
import io.ringsql.adapter.session.settings.Settings;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HistoryTest extends SessionFixture {
  private static final String LAST =
      "SELECT access_kind, tables, row_count, verdict, sql_state FROM system.queries"
          + " ORDER BY id DESC LIMIT 1";
  private static final String INSERT = "INSERT INTO t VALUES (2, ?, ?)";

  private final List<FinishedStatement> seen = new ArrayList<>();

  @BeforeEach
  void fill() {
    run("CREATE TABLE t (k INT, c INT, v INT, PRIMARY KEY (k, c))");
    run("INSERT INTO t VALUES (1, 1, 1), (1, 2, 1), (1, 3, 0)");
    session.observe(seen::add);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          SELECT * FROM t WHERE k = 1; PARTITIONS|public.t PARTITIONS|3|passed|NULL
          SELECT /*+ FULL_SCAN */ SUM(v) FROM t; FULL_SCAN|public.t FULL_SCAN|1|flagged|NULL
          SELECT SUM(v) FROM t; FULL_SCAN|public.t FULL_SCAN|0|rejected|54R01
          SELECT 1 / v FROM t WHERE k = 1; PARTITIONS|public.t PARTITIONS|2|passed|22012
          SELECT nothing FROM t; NULL|NULL|0|passed|42703
          SELECT "open; NULL|NULL|0|passed|42601
          EXPLAIN ANALYZE SELECT SUM(v) FROM t; FULL_SCAN|public.t FULL_SCAN|0|rejected|54R01
          INSERT INTO t VALUES (5, 5, 5), (6, 6, 6); NULL|public.t WRITE|2|passed|NULL
          INSERT INTO t VALUES (1, 1, 5) IF NOT EXISTS; NULL|public.t WRITE|0|passed|NULL
          UPDATE t SET v = 2 WHERE k = 1; PARTITIONS|public.t PARTITIONS, public.t WRITE|3|passed|NULL
          DELETE FROM t WHERE v = 1; FULL_SCAN|public.t FULL_SCAN, public.t WRITE|0|rejected|54R01
          """)
  void aStatementIsRecordedOnceWithItsOutcome(String sql, String expected) {
    String state = "NULL";
    try {
      if (session.prepare(sql).returnsRows()) {
        rows(sql);
      } else {
        run(sql);
      }
    } catch (RingSqlException e) {
      state = e.state().code();
    }
    assertThat(seen).extracting(FinishedStatement::text).containsExactly(sql);
    assertThat(rows(LAST)).isEqualTo(expected).endsWith(state);
  }

  @Test
  void aScanThatIsStoppedAtItsBudgetIsRejected() {
    session = connect("fullScan=warn&maxScanRows=1");
    assertFails(SqlState.SCAN_BUDGET_EXCEEDED, "maxScanRows", () -> rows("SELECT SUM(v) FROM t"));
    assertThat(rows(LAST)).isEqualTo("FULL_SCAN|public.t FULL_SCAN|0|rejected|54R02");
  }

  @Test
  void aQueryEndsWhenItsRowsAreClosed() {
    Cursor rows = ((Result.Rows) run("SELECT * FROM t WHERE k = 1")).cursor();
    rows.next();
    rows.next();
    assertThat(seen).isEmpty();
    rows.close();
    rows.close();
    assertThat(seen).extracting(FinishedStatement::rows).containsExactly(2L);
  }

  @Test
  void describingIsRecordedOnlyIfItFails() {
    session.prepare("SELECT v FROM t").describe(request().cancellation());
    assertFails(
        SqlState.NO_SUCH_TABLE,
        "u",
        () -> session.prepare("SELECT v FROM u").describe(request().cancellation()));
    assertThat(seen).extracting(FinishedStatement::failure).containsExactly(SqlState.NO_SUCH_TABLE);
  }

  @Test
  void aBatchIsOneEntry() {
    session
        .prepare(INSERT)
        .executeBatch(List.of(List.of(1, 1), List.of(2, 2), Arrays.asList(null, 3)), request());
    assertThat(rows(LAST)).isEqualTo("NULL|public.t WRITE|2|passed|23502");
    session
        .prepare("UPDATE t SET v = 9 WHERE k = ?")
        .executeBatch(List.of(List.of(1), List.of(2)), request());
    assertThat(rows(LAST))
        .isEqualTo("PARTITIONS|public.t PARTITIONS, public.t WRITE|5|passed|NULL");
    assertThat(seen).hasSize(4);
  }

  @Test
  void aUserSeesAllOfTheirSessionsAndNobodyElses() {
    String texts = "SELECT statement FROM system.queries ORDER BY id";
    session = connectAs("ann");
    rows("SELECT 'first'");
    session.close();
    session = connectAs("bob");
    rows("SELECT 'other'");
    assertThat(rows(texts)).isEqualTo("SELECT 'other'");
    session = connectAs("ann");
    rows("SELECT 'second'");
    assertThat(rows(texts)).isEqualTo("SELECT 'first' / SELECT 'second'");
  }

  @Test
  void fastTrafficDoesNotPushOutScans() {
    rows("SELECT /*+ FULL_SCAN */ SUM(v) FROM t");
    assertFails(SqlState.FULL_SCAN_REJECTED, "t", () -> run("SELECT SUM(v) FROM t"));
    for (int i = 0; i < 600; i++) {
      rows("SELECT v FROM t WHERE k = ?", i);
    }
    assertThat(rows("SELECT verdict, COUNT(*), MAX(id) FROM system.queries GROUP BY 1 ORDER BY 1"))
        .isEqualTo("flagged|1|3 / passed|250|604 / rejected|1|4");
  }

  @Test
  void onlyUsersWhoLeftLongAgoAreForgotten() {
    Session staying = session;
    for (int i = 0; i <= 32; i++) {
      session = connectAs("u" + i);
      rows("SELECT 1");
      session.close();
    }
    String count = "SELECT COUNT(*) FROM system.queries";
    session = connectAs("u0");
    assertThat(rows(count)).isEqualTo("0");
    session = connectAs("u1");
    assertThat(rows(count)).isEqualTo("1");
    session = connect("");
    assertThat(rows(count)).isEqualTo("2");
    session = staying;
    assertThat(rows(count)).isEqualTo("3");
  }

  @Test
  void longTextIsCutBetweenCharacters() {
    String face = Character.toString(0x1F600);
    rows("SELECT '" + face.repeat(2000) + "'");
    assertThat(seen.get(0).text()).isEqualTo("SELECT '" + face.repeat(494) + "...");
  }

  @Test
  void aScanShowsHoweverManyReadsCameBeforeIt() {
    for (int i = 0; i < 25; i++) {
      run("CREATE TABLE t" + i + " (k INT PRIMARY KEY)");
    }
    String keyed = list(25, i -> "SELECT k FROM t" + i + " WHERE k = 1", " UNION ALL ");
    assertFails(SqlState.FULL_SCAN_REJECTED, "t", () -> run(keyed + " UNION ALL SELECT v FROM t"));
    FinishedStatement last = seen.get(seen.size() - 1);
    assertThat(last.reads()).hasSize(21);
    assertThat(last.widestAccess()).contains(AccessKind.FULL_SCAN);
  }

  @Test
  void anObserverThatFailsDoesNotFailTheStatement() {
    session.observe(
        statement -> {
          throw new IllegalStateException("Expected by the test");
        });
    assertThat(count(INSERT, 1, 1)).isEqualTo(1);
    assertThat(seen).hasSize(1);
  }

  /** Connects as a server does, which has one store client for all of its users. */
  private Session connectAs(String user) {
    String url = "jdbc:ringsql:embedded:" + folder;
    Settings settings = ConnectionUrl.parse(url + "?user=" + user, new Properties()).settings();
    ConnectionUrl shared = ConnectionUrl.parse(url, new Properties());
    return connect(new ConnectionUrl(shared.target(), settings, url, Map.of()));
  }
}
