package io.ringsql.storage.read;

import io.ringsql.storage.schema.Column;
import io.ringsql.storage.type.DataType;
import io.ringsql.storage.type.ScalarType;

/** One field of a returned row. */
public record Selector(Column column, Aspect aspect) {
  /** What to return of a cell. Each is null where the cell has no live value. */
  public enum Aspect {
    VALUE,
    /** A regular column's write timestamp, as a {@code Long} of microseconds. */
    WRITE_TIME,
    /** A regular column's remaining seconds, rounded up, as an {@code Integer}; null if endless. */
    TTL
  }

  public static Selector value(Column column) {
    return new Selector(column, Aspect.VALUE);
  }

  public DataType type() {
    return switch (aspect) {
      case VALUE -> column.type();
      case WRITE_TIME -> ScalarType.BIGINT;
      case TTL -> ScalarType.INT;
    };
  }
}
