package io.ringsql.server.postgres;

import io.netty.buffer.ByteBuf;
import io.ringsql.adapter.execute.Cursor;
import io.ringsql.adapter.execute.result.Result;
import io.ringsql.server.postgres.value.ValueWriter;
import io.ringsql.storage.error.RingSqlException;
import org.jspecify.annotations.Nullable;

/** Sends a statement's rows, if it has any, and its warnings. */
final class RowResponder implements Responder {
  private final Outcome outcome;
  private final ValueWriter[] writers;
  private final long limit;
  private final MessageWriter out;
  private final boolean showsWarnings;
  private final Runnable onClose;
  private long sent;

  /** A limit of 0 is none. */
  RowResponder(
      Outcome outcome, int limit, MessageWriter out, boolean showsWarnings, Runnable onClose) {
    Result.Rows rows = outcome.rows();
    this.outcome = outcome;
    this.writers =
        rows == null
            ? new ValueWriter[0]
            : outcome.fields().writers(outcome.formats(), rows.zone());
    this.limit = limit == 0 ? Long.MAX_VALUE : limit;
    this.out = out;
    this.showsWarnings = showsWarnings;
    this.onClose = onClose;
  }

  @Override
  public State proceed() {
    Result.Rows rows = outcome.rows();
    State state;
    try {
      state = rows == null ? State.COMPLETE : sendRows(rows.cursor());
    } catch (RingSqlException e) {
      throw outcome.fail(e);
    }
    if (showsWarnings) {
      outcome.takeWarnings().forEach(out::notice);
    }
    return state;
  }

  private State sendRows(Cursor rows) {
    while (sent < limit) {
      if (out.isFull()) {
        return State.MORE;
      }
      @Nullable Object[] row = rows.next();
      if (row == null) {
        return State.COMPLETE;
      }
      ByteBuf body = out.begin('D').writeShort(writers.length);
      for (int i = 0; i < writers.length; i++) {
        writers[i].writeField(row[i], body);
      }
      out.end();
      sent++;
    }
    return State.SUSPENDED;
  }

  @Override
  public String tag() {
    return outcome.tag(sent);
  }

  @Override
  public void close() {
    onClose.run();
  }
}
