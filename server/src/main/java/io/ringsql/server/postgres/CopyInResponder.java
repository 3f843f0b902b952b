package io.ringsql.server.postgres;

import io.ringsql.adapter.analyze.warning.Warning;
import io.ringsql.adapter.parse.shape.CommandTag;
import io.ringsql.adapter.type.value.ValueText;
import io.ringsql.server.postgres.copy.CopyIn;
import io.ringsql.storage.error.SqlState;
import java.util.function.Consumer;

/** Takes the messages of COPY FROM STDIN. The socket is not read while one is worked on. */
record CopyInResponder(
    CopyIn load,
    CommandTag command,
    ClientSession client,
    MessageReader in,
    Consumer<Warning> notices,
    Runnable onClose)
    implements Responder {
  @Override
  public State proceed() {
    FrontendMessage message = in.next();
    if (message == null) {
      return State.NEEDS_INPUT;
    }
    switch (message.type()) {
      case 'd' -> load.add(message.readRest());
      case 'c' -> {
        Long unused = client.finishWrite(load::finish);
        load.warnings().forEach(notices);
        return State.COMPLETE;
      }
      case 'f' ->
          throw SqlState.CANCELLED.error(
              "The client gave up the COPY: %s", ValueText.excerpt(message.readString()));
      case 'H', 'S' -> {
        // A client sends these after Execute, before it knows that the statement is a COPY.
      }
      default ->
          throw SqlState.CONNECTION_CLOSED.error(
              "The connection is closed, since the client sent another kind of message during COPY");
    }
    return State.MORE;
  }

  @Override
  public String tag() {
    return command.text(load.rowCount());
  }

  @Override
  public void close() {
    try {
      load.close();
    } finally {
      onClose.run();
    }
  }
}
