package io.ringsql.server.serve;

import io.ringsql.adapter.result.BatchResult;
import io.ringsql.adapter.result.Result;
import io.ringsql.adapter.result.Signature;
import io.ringsql.adapter.settings.ConsistencyLevel;
import io.ringsql.driver.link.Limits;
import io.ringsql.driver.link.StatementLink;
import io.ringsql.storage.error.Limit;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A statement whose text, executions and results count against the server's {@link Load}. */
final class ServedStatement implements StatementLink {
  private final StatementLink statement;
  private final Load load;
  private final Consumer<ServedStatement> onClose;
  private final AtomicInteger textHeld = new AtomicInteger();
  private volatile @Nullable LeasedCursor cursor;
  private volatile boolean executing;

  ServedStatement(StatementLink statement, Load load, Consumer<ServedStatement> onClose) {
    this.statement = statement;
    this.load = load;
    this.onClose = onClose;
  }

  @Override
  public void prepare(String sql) {
    Limit.SQL_TEXT.check(sql.length());
    load.sqlText.take(sql.length());
    int unused = sql.length();
    try {
      statement.prepare(sql);
      unused = textHeld.getAndSet(sql.length());
    } finally {
      load.sqlText.giveBack(unused);
      releaseIfClosed();
    }
  }

  @Override
  public void setConsistency(@Nullable ConsistencyLevel consistency) {
    statement.setConsistency(consistency);
  }

  @Override
  public boolean returnsRows() {
    return statement.returnsRows();
  }

  @Override
  public Signature describe() {
    return statement.describe();
  }

  @Override
  public Result execute(List<@Nullable Object> arguments, Limits limits) {
    return run(
        () -> returnsRows() ? query(arguments, limits) : statement.execute(arguments, limits));
  }

  @Override
  public BatchResult executeBatch(List<List<@Nullable Object>> argumentRows, Limits limits) {
    return run(() -> statement.executeBatch(argumentRows, limits));
  }

  @Override
  public BatchResult executeAll(List<String> statements, Limits limits) {
    return run(() -> statement.executeAll(statements, limits));
  }

  @Override
  public void cancel() {
    statement.cancel();
  }

  @Override
  public boolean isClosed() {
    return statement.isClosed();
  }

  @Override
  public void close() {
    statement.close();
    onClose.accept(this);
    releaseIfClosed();
  }

  /** Says whether the statement is still in use. */
  boolean expireResultUnreadFor(Duration limit) {
    LeasedCursor open = cursor;
    return executing || (open != null && open.expireIfUnreadFor(limit));
  }

  private <T> T run(Supplier<T> execution) {
    closeCursor();
    executing = true;
    try {
      return load.execute(execution);
    } finally {
      executing = false;
      releaseIfClosed();
    }
  }

  private Result query(List<@Nullable Object> arguments, Limits limits) {
    load.cursors.take(1);
    LeasedCursor leased = null;
    try {
      Result.Rows rows = (Result.Rows) statement.execute(arguments, limits);
      leased = new LeasedCursor(rows.cursor(), load.cursors);
      cursor = leased;
      return new Result.Rows(rows.columns(), leased, rows.warnings());
    } finally {
      if (leased == null) {
        load.cursors.giveBack(1);
      }
    }
  }

  /**
   * Whoever takes something calls this afterwards, in case a close on another thread came between.
   */
  private void releaseIfClosed() {
    if (isClosed()) {
      load.sqlText.giveBack(textHeld.getAndSet(0));
      closeCursor();
    }
  }

  private void closeCursor() {
    LeasedCursor open = cursor;
    if (open != null) {
      open.close();
    }
  }
}
