package io.ringsql.driver;

import static io.ringsql.storage.Eventually.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.BatchUpdateException;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLSyntaxErrorException;
import java.sql.SQLTimeoutException;
import java.sql.Types;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StatementTest extends EmbeddedTest {
  /** Takes minutes, and gives its one row only at the end. */
  private static final String ENDLESS =
      "SELECT COUNT(*) FROM t a, t b, t c, t d WHERE a.k = 1 AND b.k = 1 AND c.k = 1 AND d.k = 1"
          + " AND a.c + b.c + c.c + d.c < 0";

  @Test
  void aNationalLiteralIsTextLikeAnyOther() throws SQLException {
    statement.execute("INSERT INTO t VALUES (1, 1, N'İ😀')");

    assertThat(query("SELECT v, n'it''s N''😀' FROM t WHERE k = 1 AND v IN (N'a', N'İ😀')"))
        .containsExactly("İ😀|it's N'😀");
  }

  @Test
  void executeGivesEitherACountOrRows() throws SQLException {
    assertThat(statement.execute("INSERT INTO t (k, c) VALUES (1, 1), (1, 2)")).isFalse();
    assertThat(statement.getUpdateCount()).isEqualTo(2);
    assertThat(statement.getResultSet()).isNull();

    assertThat(statement.execute("SELECT c FROM t WHERE k = 1")).isTrue();
    assertThat(statement.getUpdateCount()).isEqualTo(-1);
    ResultSet result = statement.getResultSet();
    assertThat(statement.getMoreResults()).isFalse();
    assertThat(result.isClosed()).isTrue();
  }

  @Test
  void theWrongExecuteMethodChangesNothing() throws SQLException {
    fill(2);

    assertFails("07005", () -> statement.executeQuery("DELETE FROM t WHERE k = 1"));
    assertFails("07003", () -> statement.executeUpdate("SELECT * FROM t WHERE k = 1"));

    assertThat(query("SELECT c FROM t WHERE k = 1")).containsExactly("0", "1");
  }

  @Test
  void wrongSqlFailsWhereItIsPrepared() {
    assertThatThrownBy(() -> connection.prepareStatement("SELECT nope FROM t"))
        .isInstanceOf(SQLSyntaxErrorException.class)
        .hasMessageContaining("nope");
    assertFails("42601", () -> statement.executeQuery("SELCT 1"));
    assertFails("42601", () -> statement.executeUpdate("SELCT 1"));
  }

  @Test
  void everyParameterMustBeSet() throws SQLException {
    PreparedStatement select = connection.prepareStatement("SELECT v FROM t WHERE k = ? AND c = ?");
    select.setInt(1, 1);

    assertFails("07001", select::executeQuery);
    assertFails("07009", () -> select.setInt(3, 1));
    assertFails("07001", () -> statement.execute("SELECT v FROM t WHERE k = ?"));
    select.setNull(2, Types.NULL);
    assertThat(rows(select.executeQuery())).isEmpty();
  }

  @Test
  void maxRowsMakesAPreviewOfAScan() throws SQLException {
    fill(5);
    PreparedStatement all = connection.prepareStatement("SELECT c FROM t");
    assertFails("54R01", all::executeQuery);

    all.setMaxRows(2);

    assertThat(rows(all.executeQuery())).containsExactly("0", "1");
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 7})
  void theFetchSizeChangesNoAnswer(int fetchSize) throws SQLException {
    fill(20);
    statement.setFetchSize(fetchSize);

    assertThat(query("SELECT c FROM t WHERE k = 1"))
        .isEqualTo(IntStream.range(0, 20).mapToObj(String::valueOf).toList());
  }

  @Test
  void aWarningLastsUntilTheNextExecution() throws SQLException {
    statement.execute("SELECT /*+ FULL_SCAN */ * FROM t");
    assertThat(statement.getWarnings().getSQLState()).isEqualTo("01R01");
    assertThat((Throwable) statement.getWarnings()).isSameAs(statement.getWarnings());

    statement.execute("SELECT * FROM t WHERE k = 1");
    assertThat((Throwable) statement.getWarnings()).isNull();
  }

  @Test
  void aFailedBatchCountsWhatWasApplied() throws SQLException {
    statement.addBatch("INSERT INTO t (k, c) VALUES (1, 1), (1, 2)");
    statement.addBatch("INSERT INTO t (k, c) VALUES (1, NULL)");
    statement.addBatch("INSERT INTO t (k, c) VALUES (1, 3)");

    assertThatThrownBy(statement::executeBatch)
        .isInstanceOfSatisfying(
            BatchUpdateException.class,
            e -> {
              assertThat(e.getUpdateCounts()).containsExactly(2);
              assertThat(e.getSQLState()).isEqualTo("23502");
            });
    assertThat(statement.executeBatch()).isEmpty();
    assertThat(query("SELECT c FROM t WHERE k = 1")).containsExactly("1", "2");
  }

  @Test
  void aPreparedBatchAppliesInOrder() throws SQLException {
    PreparedStatement insert =
        connection.prepareStatement("INSERT INTO t (k, c, v) VALUES (1, 1, ?)");
    for (String value : List.of("z", "m", "a")) {
      insert.setString(1, value);
      insert.addBatch();
    }

    assertThat(insert.executeBatch()).containsExactly(1, 1, 1);
    assertThat(insert.executeBatch()).isEmpty();
    assertThat(query("SELECT v FROM t WHERE k = 1")).containsExactly("a");
  }

  @Test
  void aPreparedStatementFollowsAnAlteredTable() throws SQLException {
    fill(1);
    PreparedStatement select = connection.prepareStatement("SELECT * FROM t WHERE k = 1");
    assertThat(rows(select.executeQuery())).containsExactly("1|0|v0");

    statement.execute("ALTER TABLE t ADD extra INT");

    assertThat(rows(select.executeQuery())).containsExactly("1|0|v0|null");
    assertThat(select.getMetaData().getColumnCount()).isEqualTo(4);
  }

  @Test
  void aResultThatFailedNeverLooksComplete() throws SQLException {
    fill(3);
    ResultSet result = firstRow("SELECT 1 / (1 - c) FROM t WHERE k = 1");

    assertFails("22012", result::next);
    assertFails("22012", result::next);
  }

  @Test
  void cancelStopsOneExecutionOnly() throws SQLException {
    fill(3);
    ResultSet result = firstRow("SELECT c FROM t WHERE k = 1");

    statement.cancel();

    assertFails("57014", result::next);
    assertThat(query("SELECT c FROM t WHERE k = 1")).hasSize(3);
  }

  @Test
  void aQueryTimeoutStopsTheWork() throws SQLException {
    fill(500);
    statement.setQueryTimeout(1);

    assertThatThrownBy(() -> statement.executeQuery(ENDLESS))
        .isInstanceOf(SQLTimeoutException.class);
  }

  @Test
  void closingTheConnectionStopsAQueryOnAnotherThread() throws Exception {
    fill(500);
    PreparedStatement endless = connection.prepareStatement(ENDLESS);
    FutureTask<ResultSet> running = new FutureTask<>(endless::executeQuery);
    Thread worker = new Thread(running);
    worker.start();
    await(
        Duration.ZERO,
        () ->
            !worker.isAlive()
                || Arrays.stream(worker.getStackTrace())
                    .anyMatch(frame -> frame.getClassName().contains(".join.Probe")));

    connection.close();

    assertFails(
        "57014",
        () -> {
          try {
            running.get();
          } catch (ExecutionException e) {
            throw e.getCause();
          }
        });
  }

  @Test
  void quotedTextAndNamesStayAsTheyAre() throws SQLException {
    String text = "İ😀 ' \" \\ --";

    ResultSet row =
        firstRow(
            "SELECT "
                + statement.enquoteLiteral(text)
                + ", "
                + statement.enquoteNCharLiteral(text)
                + " AS "
                + statement.enquoteIdentifier(text, false));

    assertThat(List.of(row.getString(1), row.getString(text))).containsExactly(text, text);
  }

  @Test
  void aCancelAfterTheLastRowHarmsNothing() throws SQLException {
    assertThat(query("SELECT v FROM t WHERE 1 <> 1 LIMIT 0")).isEmpty();

    statement.cancel();

    assertThat(query("SELECT 1")).containsExactly("1");
  }

  @Test
  void closeOnCompletionWaitsForTheCallerToCloseAResult() throws SQLException {
    statement.closeOnCompletion();
    statement.execute("SELECT 1");
    ResultSet second = statement.executeQuery("SELECT 2");
    assertThat(statement.isClosed()).isFalse();

    second.close();

    assertThat(statement.isClosed()).isTrue();
  }

  @Test
  void aResultKnowsItsPosition() throws SQLException {
    fill(2);
    ResultSet result = statement.executeQuery("SELECT c FROM t WHERE k = 1");
    assertThat(result.isBeforeFirst()).isTrue();
    assertFails("24000", () -> result.getInt(1));

    List<String> positions = new ArrayList<>();
    while (result.next()) {
      positions.add(
          result.getRow()
              + " "
              + result.isFirst()
              + " "
              + result.isLast()
              + " "
              + result.getInt("C"));
    }

    assertThat(positions).containsExactly("1 true false 0", "2 false true 1");
    assertThat(result.isAfterLast()).isTrue();
  }
}
