package io.ringsql.storage.error;

import static java.util.Objects.requireNonNull;

import java.util.Collection;
import org.jspecify.annotations.Nullable;

/** A failure whose message is fit for a user. Made by {@link SqlState#error}. */
public final class RingSqlException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final SqlState state;
  private final @Nullable RingSqlException withoutProgress;

  private transient @Nullable UnknownName unknownName;
  private transient @Nullable Place place;

  /** A character of a statement's text. Both numbers count from 1. */
  public record Place(int line, int column) {}

  /** A name that was not found, and those that could have stood in its place. */
  public record UnknownName(String name, Collection<String> known) {}

  RingSqlException(SqlState state, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.state = state;
    this.withoutProgress = null;
  }

  private RingSqlException(RingSqlException failure, SqlState state, String progress) {
    super(failure.getMessage() + ". " + progress, failure);
    this.state = state;
    this.withoutProgress = failure.withoutProgress();
  }

  /** Returns this failure of a write with a sentence that says how far it got. */
  public RingSqlException withProgress(SqlState newState, String progress) {
    return new RingSqlException(this, newState, progress);
  }

  /** Returns the failure as it was before {@link #withProgress}, for a write that is undone. */
  public RingSqlException withoutProgress() {
    return withoutProgress == null ? this : withoutProgress;
  }

  /** Notes the names among which one was not found, so that the SQL layer can suggest one. */
  public RingSqlException among(String name, Collection<String> known) {
    unknownName = new UnknownName(name, known);
    return this;
  }

  public @Nullable UnknownName unknownName() {
    return unknownName;
  }

  /** Notes where in its statement the failure is. */
  public RingSqlException at(int line, int column) {
    place = new Place(line, column);
    return this;
  }

  /** Returns where in its statement this failure is, or else the one that it rewords. */
  public @Nullable Place place() {
    return place == null && getCause() instanceof RingSqlException reworded
        ? reworded.place()
        : place;
  }

  public SqlState state() {
    return state;
  }

  @Override
  public String getMessage() {
    return requireNonNull(super.getMessage());
  }

  /** Returns the RingSQL failure among the causes of {@code thrown}, or else an internal error. */
  public static RingSqlException from(Throwable thrown) {
    for (Throwable cause = thrown; cause != null; cause = cause.getCause()) {
      if (cause instanceof RingSqlException known) {
        return known;
      }
    }
    return SqlState.INTERNAL.error(thrown, "Internal error: %s", thrown);
  }
}
