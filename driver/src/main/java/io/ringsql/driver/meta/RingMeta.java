package io.ringsql.driver.meta;

import io.ringsql.adapter.result.BatchResult;
import io.ringsql.adapter.session.Session;
import io.ringsql.storage.Admin;
import io.ringsql.storage.error.SqlState;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Function;
import org.apache.calcite.avatica.QueryState;
import org.apache.calcite.avatica.remote.TypedValue;
import org.jspecify.annotations.Nullable;

/**
 * RingSQL as an Avatica {@code Meta}, for any number of connections and threads.
 *
 * <p>Avatica's clients run statements through {@link #execute} and {@link #fetch}, in frames. The
 * JDBC classes in this process run the same statements through {@link #statement}, and so keep what
 * frames would lose.
 */
public final class RingMeta extends CatalogMeta {
  private final Function<Map<String, String>, Session> sessions;
  private final ScheduledExecutorService timer;
  private final Map<String, OpenConnection> connections = new ConcurrentHashMap<>();

  /**
   * Makes a Meta with no connections.
   *
   * @param sessions opens a session, given the properties that a client sent
   * @param timer enforces statements' time limits
   */
  public RingMeta(Function<Map<String, String>, Session> sessions, ScheduledExecutorService timer) {
    this.sessions = sessions;
    this.timer = timer;
  }

  @Override
  OpenConnection open(String connectionId) {
    OpenConnection open = connections.get(connectionId);
    if (open == null) {
      throw OpenConnection.closedError();
    }
    return open;
  }

  public OpenStatement statement(StatementHandle handle) {
    return open(handle.connectionId).statement(handle.id);
  }

  /** Returns once the store has answered, and fails if it cannot. */
  public void ping(ConnectionHandle handle) {
    open(handle.id).session().schema();
  }

  public List<String> replicas(ConnectionHandle handle, String keyspace, long token) {
    Optional<Admin> ring = open(handle.id).session().admin();
    return ring.map(admin -> admin.replicas(keyspace, token)).orElse(List.of());
  }

  @Override
  public void openConnection(ConnectionHandle handle, @Nullable Map<String, String> properties) {
    Session session = sessions.apply(properties == null ? Map.of() : properties);
    if (connections.putIfAbsent(handle.id, new OpenConnection(session, timer)) != null) {
      session.close();
      throw SqlState.CANNOT_CONNECT.error("A connection with this id is already open");
    }
  }

  @Override
  public void closeConnection(ConnectionHandle handle) {
    OpenConnection open = connections.remove(handle.id);
    if (open != null) {
      open.close();
    }
  }

  @Override
  public ConnectionProperties connectionSync(ConnectionHandle handle, ConnectionProperties wanted) {
    return open(handle.id).sync(wanted);
  }

  @Override
  public void commit(ConnectionHandle handle) {
    open(handle.id).commit();
  }

  @Override
  public void rollback(ConnectionHandle handle) {
    open(handle.id).rollback();
  }

  @Override
  public StatementHandle createStatement(ConnectionHandle handle) {
    return new StatementHandle(handle.id, open(handle.id).createStatement(), null);
  }

  @Override
  public void closeStatement(StatementHandle handle) {
    OpenConnection open = connections.get(handle.connectionId);
    if (open != null) {
      open.closeStatement(handle.id);
    }
  }

  @Override
  public StatementHandle prepare(ConnectionHandle connectionHandle, String sql, long maxRows) {
    StatementHandle handle = createStatement(connectionHandle);
    try {
      handle.signature = framed(handle).prepare(sql, maxRows);
      return handle;
    } catch (RuntimeException e) {
      closeStatement(handle);
      throw e;
    }
  }

  /** The callback is for Avatica's own JDBC classes in this process, which RingSQL does not use. */
  @Override
  public ExecuteResult prepareAndExecute(
      StatementHandle handle,
      String sql,
      long maxRows,
      int firstFrameRows,
      PrepareCallback callback) {
    return framed(handle).execute(handle, sql, maxRows, firstFrameRows);
  }

  @Deprecated
  @Override
  @SuppressWarnings("InlineMeSuggester") // Only Avatica calls it.
  public ExecuteResult prepareAndExecute(
      StatementHandle handle, String sql, long maxRows, PrepareCallback callback) {
    return prepareAndExecute(handle, sql, maxRows, 0, callback);
  }

  @Override
  public ExecuteResult execute(
      StatementHandle handle, List<@Nullable TypedValue> arguments, int firstFrameRows) {
    return framed(handle).execute(handle, WireValues.arguments(arguments), firstFrameRows);
  }

  @Deprecated
  @Override
  @SuppressWarnings("InlineMeSuggester") // Only Avatica calls it.
  public ExecuteResult execute(
      StatementHandle handle, List<@Nullable TypedValue> arguments, long firstFrameRows) {
    return execute(handle, arguments, (int) Math.min(firstFrameRows, Integer.MAX_VALUE));
  }

  @Override
  public Frame fetch(StatementHandle handle, long offset, int frameRows) {
    return framed(handle).fetch(offset, frameRows);
  }

  @Override
  public ExecuteBatchResult prepareAndExecuteBatch(
      StatementHandle handle, List<String> statements) {
    return counts(statement(handle).executeAll(statements, Limits.NONE));
  }

  @Override
  public ExecuteBatchResult executeBatch(
      StatementHandle handle, List<List<@Nullable TypedValue>> argumentRows) {
    List<List<@Nullable Object>> arguments =
        argumentRows.stream().map(WireValues::arguments).toList();
    return counts(statement(handle).executeBatch(arguments, Limits.NONE));
  }

  /** Refuses, since a second run of a query need not give the rows that the first one had left. */
  @Override
  public boolean syncResults(StatementHandle handle, QueryState state, long offset) {
    throw SqlState.INVALID_CURSOR_STATE.error("The result is no longer open: run the query again");
  }

  private FramedStatement framed(StatementHandle handle) {
    return open(handle.connectionId).framed(handle.id);
  }

  private static ExecuteBatchResult counts(BatchResult batch) {
    if (batch.failure() != null) {
      throw batch.failure();
    }
    return new ExecuteBatchResult(batch.counts().stream().mapToLong(Long::longValue).toArray());
  }
}
