package io.ringsql.storage.read;

import io.ringsql.storage.type.DataType;
import io.ringsql.storage.type.ScalarType;
import java.math.BigDecimal;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A partial aggregate, which a store computes where the rows are.
 *
 * <p>A read that selects one returns a row for each group of stored rows that are equal in its
 * other selectors, which must be values. A group may come in several parts, so the caller combines
 * them. Such a read can have no limit.
 */
public enum StoreAggregate implements Selector.Kind {
  /** How many rows there are, whatever the column holds. */
  ROWS,
  /** How many values are not null. */
  COUNT,
  /** The exact sum of integers or decimals, or null if all are null. */
  SUM,
  /** The least value. Of equal ones it is the first. */
  MIN,
  /** The greatest value. Of equal ones it is the first. */
  MAX;

  /** The types whose sums fit a long, since no page examines 2^32 rows. */
  private static final Set<DataType> NARROW =
      Set.of(ScalarType.TINYINT, ScalarType.SMALLINT, ScalarType.INT);

  private static final Set<DataType> WIDE =
      Set.of(ScalarType.BIGINT, ScalarType.VARINT, ScalarType.DECIMAL);

  /** Says whether this takes a column of a type. A sum of floats would depend on its grouping. */
  public boolean accepts(DataType column) {
    return switch (this) {
      case ROWS, COUNT -> true;
      case SUM -> NARROW.contains(column) || WIDE.contains(column);
      case MIN, MAX -> column instanceof ScalarType;
    };
  }

  @Override
  public DataType resultType(DataType column) {
    return switch (this) {
      case ROWS, COUNT -> ScalarType.BIGINT;
      case SUM -> NARROW.contains(column) ? ScalarType.BIGINT : ScalarType.DECIMAL;
      case MIN, MAX -> column;
    };
  }

  /** Returns this aggregate of a single row, given its column's value there. */
  public @Nullable Object ofOneRow(@Nullable Object value) {
    return switch (this) {
      case ROWS -> 1L;
      case COUNT -> value == null ? 0L : 1L;
      case SUM -> value == null ? null : widen((Number) value);
      case MIN, MAX -> value;
    };
  }

  private static Object widen(Number number) {
    if (number instanceof Long whole) {
      return BigDecimal.valueOf(whole);
    }
    return number instanceof BigDecimal ? number : Long.valueOf(number.longValue());
  }
}
