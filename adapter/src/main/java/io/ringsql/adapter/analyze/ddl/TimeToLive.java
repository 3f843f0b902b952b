package io.ringsql.adapter.analyze.ddl;

import io.ringsql.storage.error.SqlState;

/** The range of a time to live, in a table's options and in a write. */
public final class TimeToLive {
  /** Twenty years, which is Cassandra's limit. */
  private static final long MAX_SECONDS = 20L * 365 * 24 * 60 * 60;

  private TimeToLive() {}

  public static int seconds(Object value) {
    String text = value.toString();
    if (!text.matches("\\d{1,10}") || Long.parseLong(text) > MAX_SECONDS) {
      throw SqlState.INVALID_ARGUMENT.error(
          "A time to live is a whole number of seconds from 0 (forever) to %d, not %s",
          MAX_SECONDS, text);
    }
    return Integer.parseInt(text);
  }
}
