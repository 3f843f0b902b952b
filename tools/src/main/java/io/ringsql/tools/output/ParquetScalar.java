package io.ringsql.tools.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ringsql.adapter.type.ValueType;
import io.ringsql.adapter.type.value.Conversions;
import io.ringsql.adapter.type.value.ValueText;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.schema.ColumnRules;
import io.ringsql.storage.type.ScalarType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeUnit;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Types;

/**
 * Writes the values of one class as a primitive type of Parquet. What has none is written as text.
 */
final class ParquetScalar {
  /** The widest decimal that every reader takes. */
  private static final int USUAL_DIGITS = 38;

  /** The widest that Arrow takes. Quotients need the room, since each has 38 digits of its own. */
  private static final int MAX_DIGITS = 76;

  private static final List<ScalarType> NATIVE =
      List.of(
          ScalarType.TINYINT,
          ScalarType.SMALLINT,
          ScalarType.INT,
          ScalarType.BIGINT,
          ScalarType.DECIMAL,
          ScalarType.FLOAT,
          ScalarType.DOUBLE,
          ScalarType.BOOLEAN,
          ScalarType.BLOB,
          ScalarType.DATE,
          ScalarType.TIME,
          ScalarType.TIMESTAMP,
          ScalarType.UUID);

  private final ScalarType type;

  /** A timestamp without a zone is held as a BIGINT of microseconds. */
  private final boolean zoneless;

  private boolean json;
  private int leastDigits = USUAL_DIGITS;
  private int wholeDigits;
  private int scale;

  private ParquetScalar(ScalarType type, boolean zoneless) {
    this.type = type;
    this.zoneless = zoneless;
  }

  static ParquetScalar of(ValueType type) {
    ParquetScalar scalar = of(type.javaClass());
    scalar.json = type.name().matches("JSONB?");
    return scalar;
  }

  static ParquetScalar of(Class<?> javaClass) {
    if (javaClass == LocalDateTime.class) {
      return new ParquetScalar(ScalarType.BIGINT, true);
    }
    return new ParquetScalar(
        NATIVE.stream()
            .filter(each -> each.javaClass() == javaClass)
            .findFirst()
            .orElse(ScalarType.TEXT),
        false);
  }

  /** Gives a decimal the size that its column declares, whatever the rows. */
  void declare(ColumnRules.TypeSize size) {
    if (type == ScalarType.DECIMAL
        && size.size() <= MAX_DIGITS
        && size.scale() >= 0
        && size.scale() <= size.size()) {
      leastDigits = size.size();
      scale = size.scale();
    }
  }

  /** Returns a value as {@link #add} takes it, and widens the type to hold it. */
  byte[] encode(Object value) {
    if (type == ScalarType.TEXT) {
      return Conversions.wellFormed(ValueText.format(value, ZoneOffset.UTC)).getBytes(UTF_8);
    } else if (zoneless && value instanceof LocalDateTime time) {
      return type.encode(micros(time));
    } else if (!type.javaClass().isInstance(value)) {
      throw SqlState.TYPE_MISMATCH.error("its values are of several types");
    } else if (value instanceof BigDecimal decimal) {
      scale = Math.max(scale, decimal.scale());
      wholeDigits =
          Math.max(wholeDigits, decimal.signum() == 0 ? 0 : decimal.precision() - decimal.scale());
      if (wholeDigits + scale > MAX_DIGITS) {
        throw SqlState.NUMBER_OUT_OF_RANGE.error(
            "its numbers need %d digits before the point and %d after, and readers take %d in all",
            wholeDigits, scale, MAX_DIGITS);
      }
    }
    return type.encode(value);
  }

  Types.PrimitiveBuilder<PrimitiveType> type(Type.Repetition repetition) {
    if (zoneless) {
      return Types.primitive(PrimitiveTypeName.INT64, repetition)
          .as(LogicalTypeAnnotation.timestampType(false, TimeUnit.MICROS));
    }
    Types.PrimitiveBuilder<PrimitiveType> stored =
        Types.primitive(
            switch (type) {
              case TINYINT, SMALLINT, INT, DATE -> PrimitiveTypeName.INT32;
              case BIGINT, TIME, TIMESTAMP -> PrimitiveTypeName.INT64;
              case FLOAT -> PrimitiveTypeName.FLOAT;
              case DOUBLE -> PrimitiveTypeName.DOUBLE;
              case BOOLEAN -> PrimitiveTypeName.BOOLEAN;
              case DECIMAL, UUID -> PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY;
              default -> PrimitiveTypeName.BINARY;
            },
            repetition);
    return switch (type) {
      case TEXT ->
          stored.as(json ? LogicalTypeAnnotation.jsonType() : LogicalTypeAnnotation.stringType());
      case TINYINT -> stored.as(LogicalTypeAnnotation.intType(Byte.SIZE, true));
      case SMALLINT -> stored.as(LogicalTypeAnnotation.intType(Short.SIZE, true));
      case DATE -> stored.as(LogicalTypeAnnotation.dateType());
      case TIME -> stored.as(LogicalTypeAnnotation.timeType(false, TimeUnit.NANOS));
      case TIMESTAMP -> stored.as(LogicalTypeAnnotation.timestampType(true, TimeUnit.MILLIS));
      case UUID -> stored.length(2 * Long.BYTES).as(LogicalTypeAnnotation.uuidType());
      case DECIMAL ->
          stored.length(decimalBytes()).as(LogicalTypeAnnotation.decimalType(scale, precision()));
      default -> stored;
    };
  }

  void add(byte[] encoded, Group parent, int field) {
    if (type == ScalarType.TEXT || type == ScalarType.BLOB || type == ScalarType.UUID) {
      parent.add(field, Binary.fromConstantByteArray(encoded));
      return;
    }
    Object value = type.decode(encoded, 0, encoded.length);
    switch (type) {
      case BIGINT -> parent.add(field, (long) value);
      case FLOAT -> parent.add(field, (float) value);
      case DOUBLE -> parent.add(field, (double) value);
      case BOOLEAN -> parent.add(field, (boolean) value);
      case DATE -> parent.add(field, Math.toIntExact(((LocalDate) value).toEpochDay()));
      case TIME -> parent.add(field, ((LocalTime) value).toNanoOfDay());
      case TIMESTAMP -> parent.add(field, ((Instant) value).toEpochMilli());
      case DECIMAL -> parent.add(field, unscaled((BigDecimal) value));
      default -> parent.add(field, ((Number) value).intValue());
    }
  }

  private int precision() {
    return Math.max(leastDigits, wholeDigits + scale);
  }

  private int decimalBytes() {
    return precision() <= USUAL_DIGITS ? 16 : 32;
  }

  private Binary unscaled(BigDecimal value) {
    byte[] shortest = value.setScale(scale, RoundingMode.UNNECESSARY).unscaledValue().toByteArray();
    byte[] bytes = new byte[decimalBytes()];
    Arrays.fill(bytes, (byte) (value.signum() < 0 ? -1 : 0));
    System.arraycopy(shortest, 0, bytes, bytes.length - shortest.length, shortest.length);
    return Binary.fromConstantByteArray(bytes);
  }

  private static long micros(LocalDateTime time) {
    try {
      return ChronoUnit.MICROS.between(LocalDate.EPOCH.atStartOfDay(), time);
    } catch (ArithmeticException e) {
      throw SqlState.DATETIME_OUT_OF_RANGE.error(e, "%s is too far from 1970", time);
    }
  }
}
