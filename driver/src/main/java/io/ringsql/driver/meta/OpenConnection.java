package io.ringsql.driver.meta;

import io.ringsql.adapter.session.Session;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import java.sql.Connection;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.calcite.avatica.ConnectionPropertiesImpl;
import org.apache.calcite.avatica.Meta;

/** What a connection handle stands for: a session, its statements, and the auto-commit flag. */
final class OpenConnection {
  private final Session session;
  private final ScheduledExecutorService timer;
  private final Map<Integer, OpenStatement> statements = new ConcurrentHashMap<>();
  private final Map<Integer, FramedStatement> framed = new ConcurrentHashMap<>();
  private final AtomicInteger statementIds = new AtomicInteger();

  private volatile boolean autoCommit = true;
  private boolean closed;

  OpenConnection(Session session, ScheduledExecutorService timer) {
    this.session = session;
    this.timer = timer;
  }

  static RingSqlException closedError() {
    return SqlState.CONNECTION_CLOSED.error("The connection is closed");
  }

  Session session() {
    return session;
  }

  int nextStatementId() {
    return statementIds.incrementAndGet();
  }

  synchronized int createStatement() {
    if (closed) {
      throw closedError();
    }
    int id = nextStatementId();
    statements.put(id, new OpenStatement(session, timer));
    return id;
  }

  OpenStatement statement(int id) {
    OpenStatement statement = statements.get(id);
    if (statement == null) {
      throw SqlState.OBJECT_CLOSED.error("The statement is closed");
    }
    return statement;
  }

  FramedStatement framed(int id) {
    return framed.computeIfAbsent(id, absent -> new FramedStatement(statement(id)));
  }

  void closeStatement(int id) {
    OpenStatement statement = statements.remove(id);
    framed.remove(id);
    if (statement != null) {
      statement.close();
    }
  }

  /** Applies the properties that are set in {@code wanted}, and returns all as they now are. */
  Meta.ConnectionProperties sync(Meta.ConnectionProperties wanted) {
    if (wanted.getSchema() != null) {
      session.use(wanted.getSchema());
    }
    if (wanted.isReadOnly() != null) {
      session.setReadOnly(wanted.isReadOnly());
    }
    if (wanted.isAutoCommit() != null && wanted.isAutoCommit() != autoCommit) {
      commit();
      autoCommit = wanted.isAutoCommit();
    }
    return new ConnectionPropertiesImpl(
        autoCommit, session.isReadOnly(), Connection.TRANSACTION_NONE, null, session.keyspace());
  }

  void commit() {
    session.forgetWrites();
  }

  /**
   * Fails once for the writes that it cannot undo, so that a pool can then reuse the connection.
   */
  void rollback() {
    if (session.hasWritten()) {
      session.forgetWrites();
      throw SqlState.INVALID_TRANSACTION_STATE.error(
          "Cannot roll back: RingSQL has no transactions, and the writes are already applied");
    }
  }

  void close() {
    synchronized (this) {
      closed = true;
    }
    try (session) {
      statements.keySet().forEach(this::closeStatement);
    }
  }
}
