package io.ringsql.server.postgres;

import static java.util.Objects.requireNonNull;

import io.netty.buffer.ByteBuf;
import io.ringsql.adapter.analyze.warning.Warning;
import io.ringsql.adapter.execute.Cursor;
import io.ringsql.adapter.parse.shape.CommandTag;
import io.ringsql.server.postgres.copy.CopyOut;
import io.ringsql.storage.error.RingSqlException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Sends the messages of COPY TO STDOUT, one for each row. */
final class CopyOutResponder implements Responder {
  private final CopyOut form;
  private final CommandTag command;
  private final Outcome outcome;
  private final MessageWriter out;
  private final Consumer<Warning> notices;
  private boolean started;
  private long sent;

  CopyOutResponder(
      CopyOut form,
      CommandTag command,
      Outcome outcome,
      MessageWriter out,
      Consumer<Warning> notices) {
    this.form = form;
    this.command = command;
    this.outcome = outcome;
    this.out = out;
    this.notices = notices;
  }

  @Override
  public State proceed() {
    try {
      return sendRows();
    } catch (RingSqlException e) {
      throw outcome.fail(e);
    }
  }

  private State sendRows() {
    Cursor rows = requireNonNull(outcome.rows()).cursor();
    while (!out.isFull()) {
      @Nullable Object[] row = rows.next();
      ByteBuf body = out.begin('d');
      if (!started && form.writeHeader(body) && !form.isBinary()) {
        // Drivers expect the binary header in the message of the first row.
        out.end();
        body = out.begin('d');
      }
      started = true;
      if (row == null) {
        if (form.writeTrailer(body)) {
          out.end();
        }
        out.write('c');
        outcome.takeWarnings().forEach(notices);
        return State.COMPLETE;
      }
      form.writeRow(row, body);
      out.end();
      sent++;
    }
    return State.MORE;
  }

  @Override
  public String tag() {
    return command.text(sent);
  }

  @Override
  public void close() {
    outcome.close();
  }
}
