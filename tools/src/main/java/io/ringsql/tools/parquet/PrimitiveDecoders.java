package io.ringsql.tools.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ringsql.adapter.type.value.Interval;
import io.ringsql.adapter.type.value.ValueText;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.type.Bytes;
import io.ringsql.storage.type.DataType;
import io.ringsql.storage.type.ForeignType;
import io.ringsql.storage.type.ScalarType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.CharacterCodingException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.function.Function;
import java.util.function.LongFunction;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DateLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.EnumLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.Float16LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.IntLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.IntervalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.JsonLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.StringLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.UUIDLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.UnknownLogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;

/** Reads Parquet's primitive types as what their annotations say that they mean. */
final class PrimitiveDecoders {
  private static final long JULIAN_DAY_OF_1970 = 2_440_588;
  private static final long MICROS_PER_DAY = 86_400_000_000L;

  private final boolean hasInfinities;

  /**
   * @param hasInfinities whether the largest date or timestamp and its negative stand for the
   *     infinities, as DuckDB has it
   */
  PrimitiveDecoders(boolean hasInfinities) {
    this.hasInfinities = hasInfinities;
  }

  FieldDecoder of(PrimitiveType type) {
    LogicalTypeAnnotation meaning = type.getLogicalTypeAnnotation();
    if (meaning instanceof StringLogicalTypeAnnotation
        || meaning instanceof EnumLogicalTypeAnnotation
        || meaning instanceof JsonLogicalTypeAnnotation) {
      return binary(ScalarType.TEXT, PrimitiveDecoders::text);
    } else if (meaning instanceof IntLogicalTypeAnnotation integer) {
      return integer(type, integer);
    } else if (meaning instanceof DecimalLogicalTypeAnnotation decimal) {
      int scale = decimal.getScale();
      return switch (type.getPrimitiveTypeName()) {
        case INT32, INT64 -> whole(type, ScalarType.DECIMAL, n -> BigDecimal.valueOf(n, scale));
        default ->
            binary(
                ScalarType.DECIMAL,
                bytes ->
                    new BigDecimal(
                        bytes.length == 0 ? BigInteger.ZERO : new BigInteger(bytes), scale));
      };
    } else if (meaning instanceof DateLogicalTypeAnnotation) {
      return whole(
          type,
          ScalarType.DATE,
          n -> LocalDate.ofEpochDay(finite(n, Integer.MAX_VALUE, ScalarType.DATE)));
    } else if (meaning instanceof TimeLogicalTypeAnnotation time) {
      return whole(type, ScalarType.TIME, n -> time(duration(n, time.getUnit())));
    } else if (meaning instanceof TimestampLogicalTypeAnnotation timestamp) {
      return whole(
          type,
          ScalarType.TIMESTAMP,
          n -> timestamp(finite(n, Long.MAX_VALUE, ScalarType.TIMESTAMP), timestamp));
    } else if (meaning instanceof UUIDLogicalTypeAnnotation) {
      return binary(ScalarType.UUID, bytes -> ScalarType.UUID.decode(bytes, 0, bytes.length));
    } else if (meaning instanceof IntervalLogicalTypeAnnotation) {
      return binary(ForeignType.DURATION, PrimitiveDecoders::interval);
    } else if (meaning instanceof Float16LogicalTypeAnnotation) {
      return binary(ScalarType.FLOAT, bytes -> halfFloat(littleEndian(bytes).getShort()));
    } else if (meaning instanceof UnknownLogicalTypeAnnotation) {
      return new FieldDecoder(ScalarType.TEXT, (parent, field, index) -> null);
    }
    return switch (type.getPrimitiveTypeName()) {
      case BOOLEAN -> new FieldDecoder(ScalarType.BOOLEAN, Group::getBoolean);
      case INT32 -> new FieldDecoder(ScalarType.INT, Group::getInteger);
      case INT64 -> new FieldDecoder(ScalarType.BIGINT, Group::getLong);
      case FLOAT -> new FieldDecoder(ScalarType.FLOAT, Group::getFloat);
      case DOUBLE -> new FieldDecoder(ScalarType.DOUBLE, Group::getDouble);
      case INT96 ->
          new FieldDecoder(
              ScalarType.TIMESTAMP,
              (parent, field, index) -> int96(parent.getInt96(field, index).getBytes()));
      case BINARY, FIXED_LEN_BYTE_ARRAY -> binary(ScalarType.BLOB, Bytes::copyOf);
    };
  }

  static String text(byte[] bytes) {
    try {
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    } catch (CharacterCodingException e) {
      throw SqlState.INVALID_DATA.error(
          e, "%s is not UTF-8 text", ValueText.excerpt(Bytes.copyOf(bytes)));
    }
  }

  /** An unsigned integer takes the next wider type. */
  private static FieldDecoder integer(PrimitiveType type, IntLogicalTypeAnnotation integer) {
    int bits = integer.getBitWidth();
    if (!integer.isSigned() && bits == Long.SIZE) {
      return whole(type, ScalarType.VARINT, n -> new BigDecimal(Long.toUnsignedString(n)));
    } else if (!integer.isSigned() && bits == Integer.SIZE) {
      return whole(type, ScalarType.BIGINT, n -> Integer.toUnsignedLong((int) n));
    }
    ScalarType held =
        switch (integer.isSigned() ? bits : 2 * bits) {
          case Byte.SIZE -> ScalarType.TINYINT;
          case Short.SIZE -> ScalarType.SMALLINT;
          case Integer.SIZE -> ScalarType.INT;
          default -> ScalarType.BIGINT;
        };
    return whole(type, held, n -> n);
  }

  private static FieldDecoder whole(
      PrimitiveType stored, DataType type, LongFunction<Object> meaning) {
    return stored.getPrimitiveTypeName() == PrimitiveType.PrimitiveTypeName.INT32
        ? new FieldDecoder(
            type, (parent, field, index) -> meaning.apply(parent.getInteger(field, index)))
        : new FieldDecoder(
            type, (parent, field, index) -> meaning.apply(parent.getLong(field, index)));
  }

  private static FieldDecoder binary(DataType type, Function<byte[], Object> meaning) {
    return new FieldDecoder(
        type, (parent, field, index) -> meaning.apply(parent.getBinary(field, index).getBytes()));
  }

  static Duration duration(long count, LogicalTypeAnnotation.TimeUnit unit) {
    return switch (unit) {
      case MILLIS -> Duration.ofMillis(count);
      case MICROS -> Duration.of(count, ChronoUnit.MICROS);
      case NANOS -> Duration.ofNanos(count);
    };
  }

  private static LocalTime time(Duration sinceMidnight) {
    if (sinceMidnight.isNegative() || sinceMidnight.toDays() > 0) {
      throw SqlState.DATETIME_OUT_OF_RANGE.error(
          "%s after midnight is out of range for TIME", sinceMidnight);
    }
    return LocalTime.MIDNIGHT.plus(sinceMidnight);
  }

  private long finite(long count, long largest, ScalarType type) {
    if (hasInfinities && Math.abs(count) == largest) {
      throw SqlState.DATETIME_OUT_OF_RANGE.error("A %s cannot be infinite", type);
    }
    return count;
  }

  private static Object timestamp(long count, TimestampLogicalTypeAnnotation type) {
    Instant instant = Instant.EPOCH.plus(duration(count, type.getUnit()));
    return type.isAdjustedToUTC() ? instant : LocalDateTime.ofInstant(instant, ZoneOffset.UTC);
  }

  /** The nanoseconds of a day in UTC, and then its Julian number. */
  private static Instant int96(byte[] bytes) {
    ByteBuffer in = littleEndian(bytes);
    long nanos = in.getLong();
    // Spark's count overflows for the latest times. The same overflow here gives them back.
    long micros = (in.getInt() - JULIAN_DAY_OF_1970) * MICROS_PER_DAY + nanos / 1000;
    return Instant.EPOCH.plus(micros, ChronoUnit.MICROS).plusNanos(nanos % 1000);
  }

  /** Months, days and milliseconds, all unsigned. */
  private static Interval interval(byte[] bytes) {
    ByteBuffer in = littleEndian(bytes);
    int months = in.getInt();
    int days = in.getInt();
    if (months < 0 || days < 0) {
      throw SqlState.DATETIME_OUT_OF_RANGE.error("The interval is out of range");
    }
    return new Interval(months, days, Duration.ofMillis(Integer.toUnsignedLong(in.getInt())));
  }

  /** IEEE 754's 16 bits: a sign, five of exponent and ten of fraction. */
  private static float halfFloat(short bits) {
    int exponent = (bits >> 10) & 0x1f;
    int fraction = bits & 0x3ff;
    float size =
        switch (exponent) {
          case 0 -> Math.scalb((float) fraction, -24);
          case 0x1f -> fraction == 0 ? Float.POSITIVE_INFINITY : Float.NaN;
          default -> Math.scalb((float) (fraction | 0x400), exponent - 25);
        };
    return bits < 0 ? -size : size;
  }

  private static ByteBuffer littleEndian(byte[] bytes) {
    return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }
}
