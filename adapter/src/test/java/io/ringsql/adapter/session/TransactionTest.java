package io.ringsql.adapter.session;

import static java.util.concurrent.CompletableFuture.runAsync;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.mockito.AdditionalAnswers.delegatesTo;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.Mockito.doAnswer;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.verify;

import io.ringsql.adapter.execute.Cursor;
import io.ringsql.adapter.execute.result.BatchResult;
import io.ringsql.adapter.execute.result.Result;
import io.ringsql.adapter.type.runtime.Cancellation;
import io.ringsql.adapter.type.runtime.MemoryPool;
import io.ringsql.storage.Store;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.read.Filter;
import io.ringsql.storage.read.ReadRequest;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.type.Bytes;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.mockito.ArgumentCaptor;

/** What a script cannot show of transactions: other sessions, open results and memory. */
class TransactionTest extends SessionFixture {
  private static final String INCREMENT = "UPDATE t SET n = n + 1 WHERE k = 1";

  private Session other;

  @BeforeEach
  void createTable() {
    session = connect("fullScan=allow");
    other = connect("");
    run("CREATE TABLE t (k INT PRIMARY KEY, n INT, v TEXT, l LIST<INT>)");
    run("INSERT INTO t (k, n, l) VALUES (1, 0, [1, 2]), (2, 0, [1])");
    session.transactions().setAutoCommit(false);
  }

  @AfterEach
  void rollBack() {
    session.transactions().rollback();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          UPDATE t SET n = n + 1 WHERE k = 1           | UPDATE t SET n = 5 WHERE k = 1
          UPDATE t SET v = 'a' WHERE k = 1 IF n = 0    | UPDATE t SET n = 5 WHERE k = 1
          DELETE FROM t WHERE k = 1 AND n = 0          | UPDATE t SET n = 5 WHERE k = 1
          UPDATE t SET v = 'a' WHERE k = 1             | DELETE FROM t WHERE k = 1
          INSERT INTO t (k) VALUES (3) IF NOT EXISTS   | INSERT INTO t (k) VALUES (3)
          UPDATE t SET l[2] = 5 WHERE k = 1            | UPDATE t SET l = [1] WHERE k = 1
          SELECT k FROM t WHERE k IN (1, 2) FOR UPDATE | UPDATE t SET v = 'a' WHERE k = 2
          SELECT SUM(n) FROM t FOR SHARE               | DELETE FROM t WHERE k = 2
          """)
  void aChangeToWhatWasReadFailsTheWholeCommit(String ours, String theirs) {
    run("INSERT INTO t (k) VALUES (9)");
    run(ours);
    onOther(theirs);
    assertFails(SqlState.CONFLICT, "public.t", session.transactions()::commit);
    assertThat(session.transactions().inTransaction()).isFalse();
    assertThat(rows("SELECT k FROM t WHERE k = 9")).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          UPDATE t SET n = n + 1 WHERE k = 1                       | UPDATE t SET v = 'a' WHERE k = 1
          UPDATE t SET n = 1 WHERE k = 1                           | UPDATE t SET n = 5 WHERE k = 1
          UPDATE t SET l = l + [3] WHERE k = 1                     | UPDATE t SET l = l + [4] WHERE k = 1
          SELECT * FROM t WHERE k + 0 = 1 FOR UPDATE               | UPDATE t SET n = 5 WHERE k = 2
          SELECT * FROM t, u WHERE t.k = 1 FOR UPDATE OF t         | DELETE FROM u WHERE k = 1
          """)
  void aChangeToAnythingElseDoesNot(String ours, String theirs) {
    onOther("CREATE TABLE u (k INT PRIMARY KEY)");
    onOther("INSERT INTO u VALUES (1)");
    run("INSERT INTO t (k) VALUES (9)");
    run(ours);
    onOther(theirs);
    session.transactions().commit();
    assertThat(rows("SELECT k FROM t WHERE k = 9")).isEqualTo("9");
  }

  @Test
  void forUpdateIsCheckedWithoutWritesAndAcrossLaterReads() {
    run("SELECT n FROM t WHERE k = 1 FOR UPDATE");
    onOther(INCREMENT);
    assertFails(SqlState.CONFLICT, "run it again", session.transactions()::commit);

    run("SELECT n FROM t WHERE k = 1 FOR UPDATE");
    onOther(INCREMENT);
    run(INCREMENT);
    assertFails(SqlState.CONFLICT, "run it again", session.transactions()::commit);
    assertThat(rows("SELECT n FROM t WHERE k = 1")).isEqualTo("2");
  }

  @Test
  void rollingBackToASavepointDropsLaterConditions() {
    run("UPDATE t SET n = n + 1 WHERE k = 2");
    session.transactions().setSavepoint("a");
    run(INCREMENT);
    onOther("UPDATE t SET n = 7 WHERE k = 1");
    session.transactions().rollbackTo("a");
    session.transactions().commit();
    assertThat(rows("SELECT n FROM t WHERE k IN (1, 2) ORDER BY k")).isEqualTo("7 / 1");
  }

  @Test
  void commitsAndAutoCommitStatementsLoseNoUpdate() {
    CompletableFuture<Void> plain =
        runAsync(() -> IntStream.range(0, 100).forEach(i -> onOther(INCREMENT)));
    for (int committed = 0; committed < 100; ) {
      run(INCREMENT);
      try {
        session.transactions().commit();
        committed++;
      } catch (RingSqlException e) {
        assertThat(e.state()).isEqualTo(SqlState.CONFLICT);
      }
    }
    plain.join();
    assertThat(rows("SELECT n FROM t WHERE k = 1")).isEqualTo("200");
  }

  @Test
  void anAddedColumnOrIndexKeepsTheTransaction() {
    run(INCREMENT);
    onOther("ALTER TABLE t ADD a VARCHAR(5)");
    onOther("CREATE INDEX ON t (n)");
    run("UPDATE t SET a = 'x' WHERE n = 1");
    onOther("ALTER TABLE t ADD b INT");
    session.transactions().commit();
    assertThat(rows("SELECT k, a FROM t WHERE n = 1")).isEqualTo("1|x");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "TRUNCATE t",
        "DROP TABLE t",
        "ALTER TABLE t DROP v",
        "ALTER TABLE t ALTER n SET NOT NULL"
      })
  void anyOtherChangeOfATableFailsTheCommit(String change) {
    onOther("CREATE TABLE u (k INT PRIMARY KEY)");
    run("INSERT INTO u VALUES (1)");
    run("INSERT INTO t (k) VALUES (3)");
    onOther(change);
    assertFails(
        SqlState.CONFLICT,
        "public.t was dropped, truncated or altered",
        session.transactions()::commit);
    assertThat(rows("SELECT k FROM u")).isEmpty();
  }

  @Test
  void anOpenResultSeesNoLaterHeldWriteAndOutlastsTheCommit() {
    onOther("CREATE TABLE w (k INT, c INT, l LIST<INT>, PRIMARY KEY (k, c))");
    onOther(
        "INSERT INTO w (k, c, l) VALUES " + list(20, i -> "(1, %d, [1])".formatted(10 * i), ", "));
    run("UPDATE w SET l = l + [2] WHERE k = 1");
    Result result =
        session
            .prepare("SELECT c, l FROM w WHERE k = 1")
            .execute(List.of(), new ExecutionOptions(0, 1, new Cancellation()));
    try (Cursor open = ((Result.Rows) result).cursor()) {
      for (int i = 0; i < 20; i++) {
        assertThat(open.next()).containsExactly(10 * i, List.of(1, 2));
        run("INSERT INTO w (k, c) VALUES (1, ?)", 10 * i + 15);
        if (i == 0) {
          run("DELETE FROM w WHERE k = 1 AND c = 15");
          session.transactions().commit();
        }
      }
      assertThat(open.next()).isNull();
    }
  }

  @Test
  void aJdbcBatchKeepsItsEntriesBeforeABadOneAndABulkInsertNone() {
    List<List<Object>> entries = List.of(List.of(3), List.of("x"), List.of(4));
    BatchResult batch =
        session.prepare("INSERT INTO t (k) VALUES (?)").executeBatch(entries, request());
    assertThat(batch.counts()).containsExactly(1L);

    Table table = session.schema().table("public", "t");
    Stream<List<Object>> many =
        IntStream.range(10, 100_000).mapToObj(i -> List.of(i < 60_000 ? i : "x"));
    assertThatThrownBy(() -> session.insertAll(table, table.primaryKey(), many.iterator(), false))
        .hasMessageContaining("Column 'k'")
        .hasMessageNotContaining("applied");
    session.insertAll(table, table.primaryKey(), entries.subList(2, 3).iterator(), false);
    assertThat(rows("SELECT k FROM t ORDER BY k")).isEqualTo("1 / 2 / 3 / 4");
    session.transactions().rollback();
    assertThat(rows("SELECT k FROM t ORDER BY k")).isEqualTo("1 / 2");
  }

  @Test
  void pastTheLimitAStatementIsRefusedAndTheRestCommits() {
    onOther("CREATE TABLE w (k INT, c INT, v BLOB, PRIMARY KEY (k, c))");
    Bytes value = Bytes.copyOf(new byte[4_000_000]);
    for (int c = 0; c < 16; c++) {
      run("INSERT INTO w VALUES (1, ?, ?)", c, value);
    }
    assertFails(
        SqlState.LIMIT_EXCEEDED,
        "64 MiB",
        () -> run("INSERT INTO w VALUES (2, 0, NULL), (1, 16, ?)", value));
    run("INSERT INTO w VALUES (1, 0, ?)", value);
    session.transactions().commit();
    assertThat(rows("SELECT COUNT(*) FROM w")).isEqualTo("16");
  }

  @Test
  void heldWritesCountAsMemoryUntilNothingKeepsThem() {
    MemoryPool pool = MemoryPool.PROCESS.part(1 << 20, "the test's pool");
    session.drawOn(pool);
    String text = "x".repeat(100_000);
    for (int i = 0; i < 20; i++) {
      run("INSERT INTO t (k, v) VALUES (3, ?)", text);
    }
    assertThat(pool.used()).as("only the last of the overwrites").isBetween(200_000L, 500_000L);
    assertFails(
        SqlState.OUT_OF_MEMORY,
        "Commit sooner",
        () -> {
          for (int i = 0; i < 20; i++) {
            session.transactions().setSavepoint("s");
            run("INSERT INTO t (k, v) VALUES (3, ?)", text);
          }
        });
    session.transactions().rollbackTo("s");
    try (Cursor open = ((Result.Rows) run("SELECT k FROM t")).cursor()) {
      session.transactions().rollback();
      assertThat(pool.used()).isGreaterThan(200_000);
      assertThat(open.next()).isNotNull();
    }
    assertThat(pool.used()).isZero();
  }

  @Test
  void partitionsThatWereNotWrittenKeepTheirPushdown() {
    Store store = mock(Store.class, delegatesTo(session.store()));
    session = Session.on(store, session.settings());
    run("BEGIN");
    run("INSERT INTO t (k, n) VALUES (3, 1)");
    assertThat(rows("SELECT COUNT(*) FROM t WHERE k IN (1, 2) AND n = 0")).isEqualTo("2");
    ArgumentCaptor<ReadRequest> read = ArgumentCaptor.forClass(ReadRequest.class);
    verify(store).read(read.capture(), any());
    assertThat(read.getValue().aggregates()).isTrue();
    assertThat(read.getValue().filter()).isNotEqualTo(Filter.ALL);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "UPDATE t SET v = 'a' WHERE k = 1",
        "UPDATE t SET n = n + 1 WHERE k IN (1, 2)",
        "DELETE FROM t WHERE k = 1",
        "INSERT INTO t (k) VALUES (3), (4)",
        "INSERT INTO t (k) VALUES (1), (3) ON CONFLICT (k) DO UPDATE SET n = t.n + 1"
      })
  void aStrictWriteReadsItsRowsOnce(String sql) {
    run("SET writes = strict");
    Store store = mock(Store.class, delegatesTo(session.store()));
    session = Session.on(store, session.settings());
    run("BEGIN");
    run(sql);
    verify(store).read(any(), any());
    assertFails(SqlState.DUPLICATE_KEY, "already", () -> run("INSERT INTO t (k) VALUES (2)"));
  }

  @Test
  void anIndexFindsHeldRowsByTheirLatestTerms() {
    run("INSERT INTO t (k, n, l) VALUES (3, 30, [7])");
    onOther("CREATE INDEX ON t (n)");
    onOther("CREATE INDEX ON t (l)");
    run("INSERT INTO t (k, n, l) VALUES (4, 40, [7, 7]), (5, 50, NULL)");
    session.transactions().setSavepoint("s");
    run("UPDATE t SET n = 30, l = l + [8] WHERE k = 4");
    run("DELETE FROM t WHERE k = 3");
    run("UPDATE t SET l = l + [7] WHERE k = 1");
    run("SET fullScan = reject");
    assertThat(rows("SELECT k FROM t WHERE n IN (30, 40)")).isEqualTo("4");
    assertThat(rows("SELECT k FROM t WHERE l CONTAINS 7 ORDER BY k")).isEqualTo("1 / 4");
    session.transactions().rollbackTo("s");
    assertThat(rows("SELECT k FROM t WHERE n = 30")).isEqualTo("3");
    assertThat(rows("SELECT k FROM t WHERE l CONTAINS 8")).isEmpty();
    run("SET fullScan = allow");
    assertThat(rows("SELECT k FROM t WHERE n > 30 AND n <= 50 ORDER BY k")).isEqualTo("4 / 5");
  }

  @Test
  void aCancelledWriteHoldsNothingAndTheTransactionGoesOn() {
    Cancellation cancellation = new Cancellation();
    Store real = session.store();
    Store store = mock(Store.class, delegatesTo(real));
    session = Session.on(store, session.settings());
    run("BEGIN");
    run(INCREMENT);
    doAnswer(
            call -> {
              cancellation.cancel();
              return real.read(call.getArgument(0), call.getArgument(1));
            })
        .when(store)
        .read(any(), any());
    PreparedSql all = session.prepare("UPDATE t SET n = n + 10 WHERE k IN (1, 2)");
    assertThatThrownBy(() -> all.execute(List.of(), new ExecutionOptions(0, 0, cancellation)))
        .isInstanceOfSatisfying(
            RingSqlException.class, e -> assertThat(e.state()).isEqualTo(SqlState.CANCELLED));
    session.transactions().commit();
    assertThat(rows("SELECT n FROM t ORDER BY k")).isEqualTo("1 / 0");
  }

  @Test
  void threadsThatShareATransactionLoseNoUpdate() {
    Runnable increments = () -> IntStream.range(0, 100).forEach(i -> run(INCREMENT));
    CompletableFuture<Void> second = runAsync(increments);
    increments.run();
    second.join();
    session.transactions().commit();
    assertThat(rows("SELECT n FROM t WHERE k = 1")).isEqualTo("200");
  }

  @Test
  void closingDiscardsHeldWritesAndSaysSo() {
    run(INCREMENT);
    assertFails(SqlState.INVALID_TRANSACTION_STATE, "discarded", session::close);
    session = other;
    assertThat(rows("SELECT n FROM t WHERE k = 1")).isEqualTo("0");
  }

  private void onOther(String sql) {
    other.prepare(sql).execute(List.of(), request());
  }
}
