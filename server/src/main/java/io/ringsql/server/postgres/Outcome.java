package io.ringsql.server.postgres;

import io.ringsql.adapter.analyze.warning.Warning;
import io.ringsql.adapter.execute.result.Result;
import io.ringsql.adapter.parse.shape.CommandTag;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a statement that has started gives: a count, or rows that are read as the client asks. */
final class Outcome implements AutoCloseable {
  private final CommandTag tag;
  private final Result result;
  private final Runnable cancel;
  private @Nullable Runnable release;
  private @Nullable ResultFields fields;
  private Formats formats = Formats.TEXT;
  private int warningsTaken;
  private boolean isCommitted;
  private boolean hasFailed;

  /** The outcome whose rows these are, which for FETCH is its cursor's. */
  private Outcome source = this;

  /** {@code cancel} stops the reading of its rows, and {@code release} frees them. */
  Outcome(CommandTag tag, Result result, Runnable cancel, Runnable release) {
    this.tag = tag;
    this.result = result;
    this.cancel = cancel;
    this.release = release;
  }

  /** Returns the outcome of a statement that has ended, and gave no rows. */
  static Outcome of(CommandTag tag, long count, List<Warning> warnings) {
    return new Outcome(tag, new Result.Count(count, warnings), () -> {}, () -> {});
  }

  Result.@Nullable Rows rows() {
    return result instanceof Result.Rows rows ? rows : null;
  }

  /** Returns the columns to tell a client that has not been told of any. */
  ResultFields fields() {
    if (fields == null) {
      fields =
          result instanceof Result.Rows rows ? new ResultFields(rows.columns()) : ResultFields.NONE;
    }
    return fields;
  }

  /** Returns the formats for a client that cannot choose, as in a simple query. */
  Formats formats() {
    return formats;
  }

  /** Has the rows sent as columns that were described before it ran. */
  Outcome shownAs(ResultFields described, Formats chosen) {
    int width = result instanceof Result.Rows rows ? rows.columns().size() : 0;
    if (width != described.size()) {
      close();
      throw ResultFields.changedError();
    }
    fields = described;
    formats = chosen;
    return this;
  }

  /** Notes that these are the rows of a write that no rollback can undo. */
  void markCommitted() {
    isCommitted = true;
  }

  /** Returns an outcome with some of the rows of this one, which stays open. */
  Outcome part(CommandTag partsTag, Result.Rows rows) {
    Outcome part = new Outcome(partsTag, rows, cancel, () -> {});
    part.source = this;
    return part;
  }

  /** Notes that a row could not be read or sent, and returns what to tell the client. */
  RingSqlException fail(RingSqlException failure) {
    source.hasFailed = true;
    return isCommitted
        ? failure.withProgress(failure.state(), "The statement's writes were applied")
        : failure;
  }

  /** To go on after a failure would leave out the row that failed. */
  void checkIntact() {
    if (hasFailed) {
      throw SqlState.WRONG_STATE.error("The cursor has failed, and cannot go on. Open it again");
    }
  }

  void cancel() {
    cancel.run();
  }

  /** Returns the warnings that have come since the last call. */
  List<Warning> takeWarnings() {
    if (result.warnings().size() == warningsTaken) {
      return List.of();
    }
    List<Warning> all = List.copyOf(result.warnings());
    List<Warning> fresh = all.subList(warningsTaken, all.size());
    warningsTaken = all.size();
    return fresh;
  }

  String tag(long rowsSent) {
    return tag.text(result instanceof Result.Count count ? count.count() : rowsSent);
  }

  @Override
  public void close() {
    Runnable once = release;
    release = null;
    if (once != null) {
      once.run();
    }
  }
}
