package io.ringsql.storage.error;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/** A failure whose message is fit for a user. Made by {@link SqlState#error}. */
public final class RingSqlException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final SqlState state;

  RingSqlException(SqlState state, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.state = state;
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
