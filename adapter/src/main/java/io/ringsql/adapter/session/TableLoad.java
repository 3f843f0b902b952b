package io.ringsql.adapter.session;

import io.ringsql.adapter.analyze.warning.Warning;
import io.ringsql.adapter.execute.memory.MemoryAccount;
import io.ringsql.adapter.execute.query.Invocation;
import io.ringsql.adapter.execute.write.insert.StagedInsert;
import io.ringsql.adapter.parse.statement.TableName;
import io.ringsql.adapter.session.settings.NearMisses;
import io.ringsql.adapter.type.runtime.Cancellation;
import io.ringsql.storage.error.Limit;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.schema.Schema;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableColumn;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * One statement that inserts the rows which its caller hands over one by one. Nothing is written
 * before {@link #finish}. One thread at a time uses it.
 */
public final class TableLoad implements AutoCloseable {
  private static final String TOO_MANY_TO_HOLD =
      "To load more, run it outside a transaction, with auto-commit on";

  private final Session session;
  private final Table table;
  private final List<TableColumn> columns;
  private final Invocation invocation;
  private final StagedInsert rows;
  private final MemoryAccount memory;
  private final boolean isHeld;

  private TableLoad(Session session, Table table, List<String> columnNames, Invocation invocation) {
    this.session = session;
    this.table = table;
    this.columns =
        columnNames.isEmpty()
            ? table.visibleColumns()
            : columnNames.stream().map(table::column).toList();
    this.invocation = invocation;
    invocation.trace().noteWritten(table);
    session.beginWrite(table);
    this.isHeld = session.transactionControl().holdsNextWrite();
    this.memory = new MemoryAccount(invocation.memory());
    this.rows = new StagedInsert(table, columns, invocation);
  }

  /**
   * Starts a load into some columns of a table, or into all if none is named.
   *
   * @param sql what the history shows for it
   */
  public static TableLoad open(
      Session session,
      String sql,
      TableName table,
      List<String> columns,
      Cancellation cancellation) {
    Schema visible = session.schema();
    session.followSearchPath(session.store().schema());
    Invocation invocation = session.invocation(sql, cancellation);
    try {
      // A listing leaves out the parts of a definition that the user may not see.
      Table listed = table.resolve(visible, session.keyspace());
      Table stored =
          session.store().schema().findTable(listed.keyspace(), listed.name()).orElse(listed);
      return new TableLoad(session, stored, columns, invocation);
    } catch (RingSqlException e) {
      invocation.trace().finish(0, e);
      throw NearMisses.withSuggestion(e);
    }
  }

  public List<TableColumn> columns() {
    return columns;
  }

  /** Returns the account for what the caller buffers, which is closed with this load. */
  public MemoryAccount memory() {
    return memory;
  }

  public long rowCount() {
    return rows.count();
  }

  public List<Warning> warnings() {
    return invocation.warnings();
  }

  /** Takes a value for each column, or fails if the table would refuse the row. */
  public void add(@Nullable Object[] row, long line) {
    invocation.cancellation().check();
    rows.add(row, line);
    if (isHeld && rows.bytes() > Limit.TRANSACTION_BYTES.maximum()) {
      throw SqlState.LIMIT_EXCEEDED.error(
          "The rows are more than a transaction can hold. %s", TOO_MANY_TO_HOLD);
    }
  }

  /**
   * Writes the rows, or has the open transaction hold them, and returns their number.
   *
   * @param atLine adds to an error the line that {@link #add} was given
   */
  public long finish(BiFunction<RingSqlException, Long, RingSqlException> atLine) {
    session.beginWrite(table);
    session.awaitWrites();
    if (isHeld) {
      hold(atLine);
    } else {
      rows.checkKeys(invocation, atLine);
      rows.writeAndCommit(invocation);
    }
    invocation.trace().finish(rows.count(), null);
    return rows.count();
  }

  /** Records the reason why this load ends without having finished. */
  public void noteFailure(Throwable failure) {
    invocation.trace().finish(0, failure);
  }

  @Override
  public void close() {
    noteFailure(SqlState.CANCELLED.error("The load was abandoned"));
    memory.close();
    rows.close();
  }

  private void hold(BiFunction<RingSqlException, Long, RingSqlException> atLine) {
    try {
      session
          .transactionControl()
          .write(
              view -> {
                Invocation held = invocation.on(view, invocation.consistency());
                rows.checkKeys(held, atLine);
                return rows.write(held);
              });
    } catch (RingSqlException e) {
      boolean isTooLarge =
          e.state() == SqlState.LIMIT_EXCEEDED || e.state() == SqlState.OUT_OF_MEMORY;
      throw isTooLarge ? e.state().error(e, "%s. %s", e.getMessage(), TOO_MANY_TO_HOLD) : e;
    }
  }
}
