package io.ringsql.storage.vector;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * How a long stands for a value. Packing and unpacking gives back an equal object.
 *
 * @param scale the digits after the point of a decimal, and otherwise 0
 */
public record LongForm(Kind kind, int scale) {
  public static final int MAX_SCALE = 18;
  public static final LongForm BOOLEAN = new LongForm(Kind.BOOLEAN, 0);
  public static final LongForm TINYINT = new LongForm(Kind.TINYINT, 0);
  public static final LongForm SMALLINT = new LongForm(Kind.SMALLINT, 0);
  public static final LongForm INT = new LongForm(Kind.INT, 0);
  public static final LongForm BIGINT = new LongForm(Kind.BIGINT, 0);
  public static final LongForm FLOAT = new LongForm(Kind.FLOAT, 0);
  public static final LongForm DOUBLE = new LongForm(Kind.DOUBLE, 0);
  public static final LongForm DATE = new LongForm(Kind.DATE, 0);
  public static final LongForm TIME = new LongForm(Kind.TIME, 0);
  public static final LongForm INSTANT = new LongForm(Kind.INSTANT, 0);
  public static final LongForm LOCAL_DATE_TIME = new LongForm(Kind.LOCAL_DATE_TIME, 0);

  private static final int LONG_DIGITS = 19;
  private static final int NANOS_IN_MILLI = 1_000_000;
  private static final long MAX_SECONDS = Long.MAX_VALUE / 1000 - 1;
  private static final long[] POWERS_OF_TEN =
      LongStream.iterate(1, power -> power * 10).limit(MAX_SCALE + 1).toArray();

  private static final LongForm[] DECIMALS =
      IntStream.rangeClosed(0, MAX_SCALE)
          .mapToObj(scale -> new LongForm(Kind.DECIMAL, scale))
          .toArray(LongForm[]::new);

  /** What the long is. Encoded columns hold these by their order, so new ones go last. */
  public enum Kind {
    /** 0 or 1. */
    BOOLEAN,
    TINYINT,
    SMALLINT,
    INT,
    BIGINT,
    /** The digits, without the point. */
    DECIMAL,
    /** The bits of the same number as a double. */
    FLOAT,
    /** Its bits. */
    DOUBLE,
    /** Days since 1970. */
    DATE,
    /** Nanoseconds since midnight. */
    TIME,
    /** Milliseconds since 1970. */
    INSTANT,
    /** Likewise, as if it were in UTC. */
    LOCAL_DATE_TIME
  }

  public static LongForm decimal(int scale) {
    return scale >= 0 && scale <= MAX_SCALE ? DECIMALS[scale] : new LongForm(Kind.DECIMAL, scale);
  }

  /** Takes an exponent of up to {@link #MAX_SCALE}. */
  public static long powerOfTen(int exponent) {
    return POWERS_OF_TEN[exponent];
  }

  /** Returns the one form that holds a value, or null if no long does. */
  public static @Nullable LongForm of(Object value) {
    if (value instanceof String) {
      return null;
    } else if (value instanceof Number number) {
      return ofNumber(number);
    } else if (value instanceof Boolean) {
      return BOOLEAN;
    } else if (value instanceof LocalDate) {
      return DATE;
    } else if (value instanceof Instant instant) {
      return isMillis(instant) ? INSTANT : null;
    } else if (value instanceof LocalDateTime time) {
      return isMillis(time.toInstant(ZoneOffset.UTC)) ? LOCAL_DATE_TIME : null;
    }
    return value instanceof LocalTime ? TIME : null;
  }

  private static @Nullable LongForm ofNumber(Number number) {
    if (number instanceof Integer) {
      return INT;
    } else if (number instanceof Long) {
      return BIGINT;
    } else if (number instanceof BigDecimal decimal) {
      return fitsLong(decimal) ? decimal(decimal.scale()) : null;
    } else if (number instanceof Double) {
      return DOUBLE;
    } else if (number instanceof Float) {
      return FLOAT;
    } else if (number instanceof Short) {
      return SMALLINT;
    }
    return number instanceof Byte ? TINYINT : null;
  }

  private static boolean fitsLong(BigDecimal decimal) {
    return decimal.scale() >= 0
        && decimal.scale() <= MAX_SCALE
        && (decimal.precision() < LONG_DIGITS || decimal.unscaledValue().bitLength() < Long.SIZE);
  }

  private static boolean isMillis(Instant instant) {
    return instant.getNano() % NANOS_IN_MILLI == 0
        && Math.abs(instant.getEpochSecond()) <= MAX_SECONDS;
  }

  /** Takes a value whose form this is. */
  public long pack(Object value) {
    return switch (kind) {
      case BOOLEAN -> (Boolean) value ? 1 : 0;
      case TINYINT, SMALLINT, INT, BIGINT -> ((Number) value).longValue();
      case DECIMAL -> ((BigDecimal) value).scaleByPowerOfTen(scale).longValue();
      case FLOAT, DOUBLE -> Double.doubleToLongBits(((Number) value).doubleValue());
      case DATE -> ((LocalDate) value).toEpochDay();
      case TIME -> ((LocalTime) value).toNanoOfDay();
      case INSTANT -> ((Instant) value).toEpochMilli();
      case LOCAL_DATE_TIME -> ((LocalDateTime) value).toInstant(ZoneOffset.UTC).toEpochMilli();
    };
  }

  public Object unpack(long packed) {
    return switch (kind) {
      case BOOLEAN -> packed != 0;
      case TINYINT -> (byte) packed;
      case SMALLINT -> (short) packed;
      case INT -> (int) packed;
      case BIGINT -> packed;
      case DECIMAL -> BigDecimal.valueOf(packed, scale);
      case FLOAT -> (float) Double.longBitsToDouble(packed);
      case DOUBLE -> Double.longBitsToDouble(packed);
      case DATE -> LocalDate.ofEpochDay(packed);
      case TIME -> LocalTime.ofNanoOfDay(packed);
      case INSTANT -> Instant.ofEpochMilli(packed);
      case LOCAL_DATE_TIME -> LocalDateTime.ofInstant(Instant.ofEpochMilli(packed), ZoneOffset.UTC);
    };
  }

  public boolean isInteger() {
    return kind == Kind.INT || kind == Kind.BIGINT || kind == Kind.SMALLINT || kind == Kind.TINYINT;
  }

  public boolean isDecimal() {
    return kind == Kind.DECIMAL;
  }

  /**
   * Says whether the longs are a double's bits. Those of all other forms compare as their values.
   */
  public boolean isFloating() {
    return kind == Kind.FLOAT || kind == Kind.DOUBLE;
  }
}
