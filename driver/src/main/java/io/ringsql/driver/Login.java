package io.ringsql.driver;

import io.ringsql.driver.error.SqlErrors;
import io.ringsql.storage.error.SqlState;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** One attempt to connect, which its caller can stop waiting for. */
final class Login {
  /** The work of connecting. */
  interface Attempt {
    Connection connect() throws SQLException;
  }

  /** The first to complete it wins: the attempt, or the caller that gives up. */
  private final CompletableFuture<Connection> outcome = new CompletableFuture<>();

  private final CountDownLatch finished = new CountDownLatch(1);

  private Login() {}

  /** Connects in at most {@code seconds}, or without a limit if that is 0. */
  static Connection within(int seconds, Attempt attempt) throws SQLException {
    if (seconds == 0) {
      return attempt.connect();
    }
    Login login = new Login();
    Thread thread = new Thread(() -> login.run(attempt), "ringsql-login");
    thread.setDaemon(true);
    thread.start();
    return login.await(seconds);
  }

  private void run(Attempt attempt) {
    try {
      Connection connection = attempt.connect();
      if (!outcome.complete(connection)) {
        connection.close();
      }
    } catch (SQLException | RuntimeException | Error e) {
      outcome.completeExceptionally(e);
    } finally {
      finished.countDown();
    }
  }

  private Connection await(int seconds) throws SQLException {
    try {
      if (!finished.await(seconds, TimeUnit.SECONDS)) {
        outcome.completeExceptionally(
            SqlState.TIMEOUT.error("No connection within the login timeout of %d s", seconds));
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      outcome.completeExceptionally(SqlState.CANCELLED.error("Interrupted while connecting"));
    }
    try {
      return outcome.join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof SQLException known ? known : SqlErrors.of(e);
    }
  }
}
