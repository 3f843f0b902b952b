package io.ringsql.driver.local;

import io.ringsql.adapter.session.Session;
import io.ringsql.driver.link.ConnectionLink;
import io.ringsql.driver.link.ConnectionState;
import io.ringsql.driver.link.LinkSettings;
import io.ringsql.driver.link.StatementLink;
import io.ringsql.driver.link.TransactionState;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.schema.Schema;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledExecutorService;

/** A connection that runs in this process: a session and its statements. */
public final class LocalConnection implements ConnectionLink {
  private final Session session;
  private final ScheduledExecutorService timer;
  private final Set<LocalStatement> statements = ConcurrentHashMap.newKeySet();

  private volatile boolean closed;

  /** Takes ownership of {@code session}. The timer enforces statements' time limits. */
  public LocalConnection(Session session, ScheduledExecutorService timer) {
    this.session = session;
    this.timer = timer;
  }

  @Override
  public synchronized StatementLink createStatement() {
    LocalStatement statement = new LocalStatement(session(), timer, statements::remove);
    statements.add(statement);
    return statement;
  }

  @Override
  public synchronized ConnectionState sync(ConnectionState wanted) {
    Session open = session();
    if (wanted.keyspace() != null) {
      open.use(wanted.keyspace());
    }
    if (wanted.readOnly() != null) {
      open.setReadOnly(wanted.readOnly());
    }
    if (wanted.autoCommit() != null) {
      open.transactions().setAutoCommit(wanted.autoCommit());
    }
    return new ConnectionState(
        open.transactions().autoCommit(), open.isReadOnly(), open.keyspace());
  }

  @Override
  public LinkSettings settings() {
    return LinkSettings.of(session.settings());
  }

  @Override
  public TransactionState transaction() {
    if (session.transactions().holdsWrites()) {
      return TransactionState.HOLDS_WRITES;
    } else if (session.transactions().inTransaction()) {
      return TransactionState.OPEN;
    }
    return session.transactions().autoCommit()
        ? TransactionState.AUTO_COMMIT
        : TransactionState.IDLE;
  }

  /** Excludes {@link #close}, after which a commit would find nothing held and seem to succeed. */
  @Override
  public synchronized void commit() {
    session().transactions().commit();
  }

  @Override
  public void rollback() {
    boolean tooLate =
        transaction() == TransactionState.AUTO_COMMIT && session.transactions().hasAutoCommitted();
    session().transactions().rollback();
    if (tooLate) {
      throw SqlState.INVALID_TRANSACTION_STATE.error(
          "Cannot roll back: auto-commit is on, so the writes are already applied");
    }
  }

  @Override
  public Schema schema() {
    return session().schema();
  }

  @Override
  public List<String> replicas(String keyspace, long token) {
    if (!session().settings().rights().readsAll()) {
      var unused = schema().keyspace(keyspace);
    }
    return session().admin().map(admin -> admin.replicas(keyspace, token)).orElse(List.of());
  }

  @Override
  public boolean isClosed() {
    return closed;
  }

  @Override
  public void close() {
    synchronized (this) {
      closed = true;
    }
    try (session) {
      statements.forEach(LocalStatement::close);
    }
  }

  private Session session() {
    if (closed) {
      throw ConnectionLink.closedError();
    }
    return session;
  }
}
