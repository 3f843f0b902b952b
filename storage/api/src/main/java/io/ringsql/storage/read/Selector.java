package io.ringsql.storage.read;

import io.ringsql.storage.schema.TableColumn;
import io.ringsql.storage.type.DataType;
import io.ringsql.storage.type.ScalarType;
import java.math.BigDecimal;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One field of a returned row.
 *
 * <p>If any of a read's selectors is a <em>summary</em>, each returned row stands for some stored
 * rows that are alike in all the other selectors, which must be values. Rows that are alike may
 * still come in several such groups, so the caller combines them. The read can have no limit.
 */
public record Selector(TableColumn column, Aspect aspect) {
  /**
   * The {@link Aspect#EXPIRY} of a value that no write could restore: its elements expire at
   * different times, or the store does not show when. A write that states it is refused.
   */
  public static final long UNKNOWN_EXPIRY = Long.MAX_VALUE;

  /** The types whose sums fit a long, since no page examines 2^32 rows. */
  private static final Set<DataType> NARROW =
      Set.of(ScalarType.TINYINT, ScalarType.SMALLINT, ScalarType.INT);

  private static final Set<DataType> WIDE =
      Set.of(ScalarType.BIGINT, ScalarType.VARINT, ScalarType.DECIMAL);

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
    EXPIRY,
    /**
     * Of a key column: the latest write timestamp among the row's marker and cells, counting the
     * deleted and expired ones, which can hide a write too. Cassandra shows none.
     */
    ROW_WRITE_TIME,
    /** A summary: how many rows there are, whatever the column holds. */
    ROWS,
    /** A summary: how many values are not null. */
    COUNT,
    /** A summary of integers or decimals: the exact sum of those that are not null, if any is. */
    SUM,
    /** A summary: the least value. Of equal ones it is the first. */
    MIN,
    /** A summary: the greatest value. Of equal ones it is the first. */
    MAX;

    public boolean isSummary() {
      return compareTo(ROWS) >= 0;
    }

    /**
     * Says whether a column of a type has this aspect. A sum of floats would depend on its
     * grouping.
     */
    public boolean fits(DataType type) {
      return switch (this) {
        case SUM -> NARROW.contains(type) || WIDE.contains(type);
        case MIN, MAX -> type instanceof ScalarType;
        default -> true;
      };
    }
  }

  public static Selector value(TableColumn column) {
    return new Selector(column, Aspect.VALUE);
  }

  public DataType type() {
    return switch (aspect) {
      case VALUE, MIN, MAX -> column.type();
      case WRITE_TIME, EXPIRY, ROW_WRITE_TIME, ROWS, COUNT -> ScalarType.BIGINT;
      case SUM -> NARROW.contains(column.type()) ? ScalarType.BIGINT : ScalarType.DECIMAL;
      case TTL -> ScalarType.INT;
    };
  }

  /**
   * Returns this summary of a single row, given its column's value there. Any other field is kept.
   */
  public @Nullable Object ofOneRow(@Nullable Object field) {
    return switch (aspect) {
      case ROWS -> 1L;
      case COUNT -> field == null ? 0L : 1L;
      case SUM -> field == null ? null : widen((Number) field);
      default -> field;
    };
  }

  private static Object widen(Number number) {
    if (number instanceof Long whole) {
      return BigDecimal.valueOf(whole);
    }
    return number instanceof BigDecimal ? number : Long.valueOf(number.longValue());
  }
}
