package io.ringsql.storage.read;

import io.ringsql.storage.schema.Column;
import io.ringsql.storage.type.DataType;
import io.ringsql.storage.type.ScalarType;

/** One field of a returned row. */
public record Selector(Column column, Aspect aspect) {
  /**
   * What to return of a cell. Each is null where the cell has no live value. A key column has no
   * cell, so all but its value describe the row's marker, which an INSERT writes. Cassandra shows
   * no marker, and an {@link #EXPIRY} only to the second.
   */
  public enum Aspect {
    VALUE,
    /** The write timestamp, as a {@code Long} of microseconds. */
    WRITE_TIME,
    /** The remaining seconds, rounded up, as an {@code Integer}; null if endless. */
    TTL,
    /** When it expires, as a {@code Long} of milliseconds since 1970; null if endless. */
    EXPIRY
  }

  public static Selector value(Column column) {
    return new Selector(column, Aspect.VALUE);
  }

  public DataType type() {
    return switch (aspect) {
      case VALUE -> column.type();
      case WRITE_TIME, EXPIRY -> ScalarType.BIGINT;
      case TTL -> ScalarType.INT;
    };
  }
}
