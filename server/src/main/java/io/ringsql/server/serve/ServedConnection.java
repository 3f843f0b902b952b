package io.ringsql.server.serve;

import io.ringsql.driver.link.ConnectionLink;
import io.ringsql.driver.link.ConnectionState;
import io.ringsql.driver.link.LinkSettings;
import io.ringsql.driver.link.StatementLink;
import io.ringsql.driver.link.TransactionState;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.schema.Schema;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** A client's connection. It tracks its statements, to limit their number and to expire them. */
final class ServedConnection implements ConnectionLink {
  private final ConnectionLink connection;
  private final RunningStatements running;
  private final Quotas quotas;
  private final int maxStatements;
  private final Set<ServedStatement> statements = ConcurrentHashMap.newKeySet();
  private final AtomicInteger commits = new AtomicInteger();
  private volatile long lastUsed = System.nanoTime();

  ServedConnection(
      ConnectionLink connection, RunningStatements running, Quotas quotas, int maxStatements) {
    this.maxStatements = maxStatements;
    this.quotas = quotas;
    this.connection = connection;
    this.running = running;
  }

  @Override
  public synchronized StatementLink createStatement() {
    if (statements.size() >= maxStatements) {
      throw SqlState.OVERLOADED.error(
          "The connection is at its limit of %,d open statements. Close some", maxStatements);
    }
    ServedStatement statement =
        new ServedStatement(connection.createStatement(), this, statements::remove);
    statements.add(statement);
    return statement;
  }

  @Override
  public ConnectionState sync(ConnectionState wanted) {
    return wanted.autoCommit() != null && transaction().isOpen()
        ? committing(() -> connection.sync(wanted))
        : connection.sync(wanted);
  }

  @Override
  public LinkSettings settings() {
    return connection.settings();
  }

  @Override
  public TransactionState transaction() {
    return connection.transaction();
  }

  @Override
  public void commit() {
    TransactionState unused =
        committing(
            () -> {
              connection.commit();
              return transaction();
            });
  }

  /** A commit counts as a running write, so that neither an expiry nor a stop cuts it short. */
  <T> T committing(Supplier<T> commit) {
    commits.incrementAndGet();
    try {
      return running.execute(TransactionState.OPEN, commit);
    } finally {
      touch();
      commits.decrementAndGet();
    }
  }

  /** Runs a statement, unless the server is stopping. */
  <T> T admit(Supplier<T> statement) {
    return running.execute(transaction(), statement);
  }

  /** Admits a statement that takes many calls, and returns what to run when it ends. */
  Runnable admit() {
    running.enter(transaction());
    return running::leave;
  }

  @Override
  public void rollback() {
    connection.rollback();
  }

  @Override
  public Schema schema() {
    return admit(connection::schema);
  }

  @Override
  public List<String> replicas(String keyspace, long token) {
    return connection.replicas(keyspace, token);
  }

  @Override
  public boolean isClosed() {
    return connection.isClosed();
  }

  @Override
  public synchronized void close() {
    try (connection) {
      statements.forEach(ServedStatement::close);
    }
  }

  Quotas quotas() {
    return quotas;
  }

  /** Stops the queries that are running, and closes the results that have rows left. */
  void endQueries() {
    statements.forEach(ServedStatement::endQuery);
  }

  boolean isWriting() {
    return commits.get() > 0 || statements.stream().anyMatch(ServedStatement::isWriting);
  }

  void touch() {
    lastUsed = System.nanoTime();
  }

  /** Closes the results left unread for too long, and returns the connection's idle time. */
  Duration expireResultsUnreadFor(Duration limit) {
    for (ServedStatement statement : statements) {
      if (statement.expireResultUnreadFor(limit)) {
        touch();
      }
    }
    return commits.get() > 0 ? Duration.ZERO : Duration.ofNanos(System.nanoTime() - lastUsed);
  }
}
