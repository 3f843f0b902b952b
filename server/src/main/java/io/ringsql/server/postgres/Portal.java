package io.ringsql.server.postgres;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement with its arguments, which is run once and then read in parts. A cursor is one. */
final class Portal implements AutoCloseable {
  private final ParsedStatement statement;
  private final List<@Nullable Object> arguments;
  private final ResultFields fields;
  private final Formats formats;
  private final Runnable onClose;
  private @Nullable Outcome outcome;

  Portal(
      ParsedStatement statement,
      List<@Nullable Object> arguments,
      ResultFields fields,
      Formats formats,
      Runnable onClose) {
    this.statement = statement;
    this.arguments = arguments;
    this.fields = fields;
    this.formats = formats;
    this.onClose = onClose;
  }

  ParsedStatement statement() {
    return statement;
  }

  List<@Nullable Object> arguments() {
    return arguments;
  }

  ResultFields fields() {
    return fields;
  }

  Formats formats() {
    return formats;
  }

  /** Returns null until it has been run. */
  @Nullable Outcome outcome() {
    return outcome;
  }

  /** Takes ownership of the outcome of its statement. */
  Outcome start(Outcome started) {
    outcome = started.shownAs(fields, formats);
    return started;
  }

  /** Call this only once. */
  @Override
  public void close() {
    try {
      if (outcome != null) {
        outcome.close();
      }
    } finally {
      onClose.run();
    }
  }
}
