package io.ringsql.adapter.session;

import static io.ringsql.storage.Eventually.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.Mockito.doAnswer;

import io.ringsql.storage.Store;
import io.ringsql.storage.error.SqlState;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ConsistencyZeroTest extends SessionFixture {
  private static final String INSERT = "INSERT INTO t (k, c, v) VALUES (1, ?, ?)";
  private static final String COUNT = "SELECT COUNT(*) FROM t WHERE k = 1";

  /** Writes reach the store once this completes, and fail if it does. */
  private volatile CompletableFuture<Void> gate = new CompletableFuture<>();

  private final AtomicInteger sent = new AtomicInteger();
  private Session other;

  @BeforeEach
  void holdWrites() {
    run("CREATE TABLE t (k INT, c INT, v TEXT, spare INT, PRIMARY KEY (k, c))");
    other = session;
    Store real = other.store();
    Store held = withoutLocks(real);
    doAnswer(
            call -> {
              sent.incrementAndGet();
              return gate.thenCompose(open -> real.write(call.getArgument(0), call.getArgument(1)));
            })
        .when(held)
        .write(any(), any());
    session = Session.on(held, connect("consistency=ZERO").settings());
  }

  @AfterEach
  void openGate() {
    gate.complete(null);
  }

  @Test
  void anInsertReturnsAtOnceAndAReadWaitsForIt() throws Exception {
    assertThat(count(INSERT, 1, "a")).isEqualTo(1);
    FutureTask<Void> read = blocked(() -> assertThat(rows(COUNT)).isEqualTo("1"));
    openGate();
    read.get();
  }

  @Test
  void closeWaitsForWhatIsInFlight() throws Exception {
    run(INSERT, 1, "a");
    FutureTask<Void> close = blocked(session::close);
    openGate();
    close.get();
    session = other;
    assertThat(rows(COUNT)).isEqualTo("1");
  }

  @ParameterizedTest
  @CsvSource({"1, 1024", "1000000, 5"})
  void whatIsInFlightIsBoundedInNumberAndSize(int characters, int most) throws Exception {
    String value = "x".repeat(characters);
    for (int c = 0; c < most; c++) {
      run(INSERT, c, value);
    }
    FutureTask<Void> oneMore = blocked(() -> run(INSERT, most, value));
    assertThat(sent).hasValue(most);
    openGate();
    oneMore.get();
    assertThat(rows(COUNT)).isEqualTo(String.valueOf(most + 1));
  }

  @Test
  void theNextCallRaisesTheFailuresOnceAndDoesNothing() {
    run(INSERT, 1, "a");
    run(INSERT, 2, "b");
    failHeldWrites();

    assertFails(
        SqlState.OUTCOME_UNKNOWN,
        "This call did nothing, but 2 earlier inserts at consistency ZERO failed: Disk full",
        () -> run("DELETE FROM t WHERE k = 1"));
    assertThat(sent).hasValue(2);
    run(INSERT, 3, "c");
    assertThat(rows("SELECT c FROM t WHERE k = 1")).isEqualTo("3");
  }

  @Test
  void aBatchRaisesAFailure() {
    run(INSERT, 1, "a");
    failHeldWrites();
    assertFails(
        SqlState.OUTCOME_UNKNOWN,
        "Disk full",
        () -> session.prepare(INSERT).executeBatch(List.of(Arrays.asList(2, "b")), request()));
    assertThat(rows(COUNT)).isEqualTo("0");
  }

  @Test
  void awaitingWritesWaitsAndRaisesAFailure() {
    run(INSERT, 1, "a");
    FutureTask<Void> awaiting = blocked(session::awaitWrites);
    failHeldWrites();
    assertFails(
        SqlState.OUTCOME_UNKNOWN,
        "Disk full",
        () -> {
          try {
            awaiting.get();
          } catch (ExecutionException e) {
            throw e.getCause();
          }
        });
  }

  @Test
  void closeRaisesAFailure() {
    run(INSERT, 1, "a");
    failHeldWrites();
    assertFails(
        SqlState.OUTCOME_UNKNOWN,
        "The connection is closed, but an earlier insert",
        session::close);
  }

  @Test
  void aBadInsertFailsItself() {
    assertFails(
        SqlState.INVALID_ARGUMENT,
        "ahead",
        () -> run(INSERT + " USING TIMESTAMP ?", 1, "a", Long.MAX_VALUE));
    assertThat(sent).hasValue(0);
  }

  @ParameterizedTest
  @ValueSource(strings = {"ALTER TABLE t ADD extra INT", "ALTER TABLE t DROP spare", "TRUNCATE t"})
  void anInsertOutlivesAChangeToItsTable(String change) {
    run(INSERT, 1, "a");
    other.prepare(change).execute(List.of(), request());
    openGate();
    assertThat(rows("SELECT v FROM t WHERE k = 1")).isEqualTo("a");
  }

  @Test
  void anInsertIntoADroppedColumnFails() {
    run(INSERT, 1, "a");
    other.prepare("ALTER TABLE t DROP v").execute(List.of(), request());
    openGate();
    assertFails(SqlState.OUTCOME_UNKNOWN, "altered", () -> rows(COUNT));
  }

  private void failHeldWrites() {
    gate.completeExceptionally(SqlState.IO_ERROR.error("Disk full"));
    gate = CompletableFuture.completedFuture(null);
  }

  /** Starts a call, and returns once it is waiting for the pending writes. */
  private static FutureTask<Void> blocked(Runnable call) {
    FutureTask<Void> task = new FutureTask<>(call, null);
    Thread thread = new Thread(task);
    thread.start();
    await(
        () -> {
          assertThat(task).isNotDone();
          return thread.getState() == Thread.State.WAITING
              && Arrays.stream(thread.getStackTrace())
                  .anyMatch(frame -> frame.getClassName().endsWith("PendingWrites"));
        });
    return task;
  }
}
