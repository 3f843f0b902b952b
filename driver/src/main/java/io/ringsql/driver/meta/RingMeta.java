package io.ringsql.driver.meta;

import io.ringsql.adapter.result.BatchResult;
import io.ringsql.driver.link.ConnectionLink;
import io.ringsql.driver.link.FrameLimit;
import io.ringsql.driver.link.Limits;
import io.ringsql.storage.error.SqlState;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.calcite.avatica.QueryState;
import org.apache.calcite.avatica.proto.Requests;
import org.apache.calcite.avatica.remote.ProtobufMeta;
import org.apache.calcite.avatica.remote.TypedValue;
import org.jspecify.annotations.Nullable;

/**
 * RingSQL as an Avatica {@code Meta}, for any number of connections and threads.
 *
 * <p>Avatica's clients run statements through {@link #execute} and {@link #fetch}, in frames. Our
 * JDBC classes ask only the catalog here. They run statements on the links underneath, and so keep
 * what frames would lose.
 */
public final class RingMeta extends CatalogMeta implements ProtobufMeta {
  private final Connections connections;

  public RingMeta(Connections connections) {
    this.connections = connections;
  }

  /** Returns a Meta for which every connection handle means {@code link}. */
  public static RingMeta of(ConnectionLink link) {
    FramedConnection only = new FramedConnection(link, FrameLimit.DEFAULT);
    return new RingMeta(
        new Connections() {
          @Override
          public void open(String id, Map<String, String> properties) {}

          @Override
          public FramedConnection find(String id) {
            return only;
          }

          @Override
          public void close(String id) {
            link.close();
          }
        });
  }

  @Override
  FramedConnection open(String connectionId) {
    return connections.find(connectionId);
  }

  @Override
  public void openConnection(ConnectionHandle handle, @Nullable Map<String, String> properties) {
    connections.open(handle.id, properties == null ? Map.of() : properties);
  }

  @Override
  public void closeConnection(ConnectionHandle handle) {
    connections.close(handle.id);
  }

  @Override
  public ConnectionProperties connectionSync(ConnectionHandle handle, ConnectionProperties wanted) {
    return open(handle.id).link().sync(wanted);
  }

  @Override
  public void commit(ConnectionHandle handle) {
    open(handle.id).link().commit();
  }

  @Override
  public void rollback(ConnectionHandle handle) {
    open(handle.id).link().rollback();
  }

  @Override
  public StatementHandle createStatement(ConnectionHandle handle) {
    return new StatementHandle(handle.id, open(handle.id).createStatement(), null);
  }

  @Override
  public void closeStatement(StatementHandle handle) {
    open(handle.connectionId).closeStatement(handle.id);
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
    return counts(framed(handle).link().executeAll(statements, Limits.NONE));
  }

  @Override
  public ExecuteBatchResult executeBatch(
      StatementHandle handle, List<List<@Nullable TypedValue>> argumentRows) {
    List<List<@Nullable Object>> arguments =
        argumentRows.stream().map(WireValues::arguments).toList();
    return counts(framed(handle).link().executeBatch(arguments, Limits.NONE));
  }

  @Override
  public ExecuteBatchResult executeBatchProtobuf(
      StatementHandle handle, List<Requests.UpdateBatch> entries) {
    List<List<@Nullable TypedValue>> argumentRows = new ArrayList<>(entries.size());
    for (Requests.UpdateBatch entry : entries) {
      argumentRows.add(
          new ArrayList<>(
              entry.getParameterValuesList().stream().map(TypedValue::fromProto).toList()));
    }
    return executeBatch(handle, argumentRows);
  }

  /** Refuses, since a second run of a query need not give the rows that the first one had left. */
  @Override
  public boolean syncResults(StatementHandle handle, QueryState state, long offset) {
    throw SqlState.INVALID_CURSOR_STATE.error("The result is no longer open: run the query again");
  }

  private FramedStatement framed(StatementHandle handle) {
    FramedStatement statement = open(handle.connectionId).statement(handle.id);
    connections.using(statement.link());
    return statement;
  }

  private static ExecuteBatchResult counts(BatchResult batch) {
    if (batch.failure() != null) {
      throw batch.failure();
    }
    return new ExecuteBatchResult(batch.counts().stream().mapToLong(Long::longValue).toArray());
  }
}
