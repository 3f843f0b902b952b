package io.ringsql.storage.type;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;

/** The types that hold one value, each with the Java class of that value. */
public enum ScalarType implements DataType {
  TEXT(String.class),
  ASCII(String.class),
  TINYINT(Byte.class),
  SMALLINT(Short.class),
  INT(Integer.class),
  BIGINT(Long.class),
  /** Values have a scale of zero. */
  VARINT(BigDecimal.class),
  /** Values keep their scale, although 1.0 and 1.00 compare as equal. */
  DECIMAL(BigDecimal.class),
  FLOAT(Float.class),
  DOUBLE(Double.class),
  BOOLEAN(Boolean.class),
  BLOB(Bytes.class),
  /** Values are spelled as {@link InetText#canonical} does, and order by address bytes. */
  INET(String.class),
  DATE(LocalDate.class),
  TIME(LocalTime.class),
  /** Values are whole milliseconds. */
  TIMESTAMP(Instant.class),
  UUID(java.util.UUID.class),
  /** Values are version 1 UUIDs. */
  TIMEUUID(java.util.UUID.class);

  private final Class<?> javaClass;
  private final String cqlName = name().toLowerCase(Locale.ROOT);

  ScalarType(Class<?> javaClass) {
    this.javaClass = javaClass;
  }

  /** Returns the type that CQL calls {@code name}. */
  public static Optional<ScalarType> named(String name) {
    return Arrays.stream(values()).filter(type -> type.cqlName().equals(name)).findFirst();
  }

  /** Returns the type that CQL, standard SQL or PostgreSQL calls {@code name}, in lower case. */
  public static Optional<ScalarType> namedInSql(String name) {
    return switch (name) {
      case "varchar", "char" -> Optional.of(TEXT);
      case "int2" -> Optional.of(SMALLINT);
      case "integer", "int4" -> Optional.of(INT);
      case "int8" -> Optional.of(BIGINT);
      case "numeric" -> Optional.of(DECIMAL);
      case "real", "float4" -> Optional.of(FLOAT);
      case "float8" -> Optional.of(DOUBLE);
      case "bool" -> Optional.of(BOOLEAN);
      case "varbinary", "bytea" -> Optional.of(BLOB);
      case "timestamptz" -> Optional.of(TIMESTAMP);
      default -> named(name);
    };
  }

  public Class<?> javaClass() {
    return javaClass;
  }

  @Override
  public String cqlName() {
    return cqlName;
  }

  @Override
  public boolean hashesApart() {
    return this == DECIMAL;
  }

  @Override
  public int compare(Object left, Object right) {
    return switch (this) {
      case TEXT, ASCII -> Orders.byCodePoint((String) left, (String) right);
      case TINYINT, SMALLINT, INT, BIGINT ->
          Long.compare(((Number) left).longValue(), ((Number) right).longValue());
      case VARINT, DECIMAL -> ((BigDecimal) left).compareTo((BigDecimal) right);
      case FLOAT, DOUBLE ->
          Orders.byMagnitude(((Number) left).doubleValue(), ((Number) right).doubleValue());
      case BOOLEAN -> Boolean.compare((Boolean) left, (Boolean) right);
      case BLOB -> ((Bytes) left).compareTo((Bytes) right);
      case INET -> Arrays.compareUnsigned(encode(left), encode(right));
      case DATE -> ((LocalDate) left).compareTo((LocalDate) right);
      case TIME -> ((LocalTime) left).compareTo((LocalTime) right);
      case TIMESTAMP -> ((Instant) left).compareTo((Instant) right);
      case UUID -> Orders.asUuid((java.util.UUID) left, (java.util.UUID) right);
      case TIMEUUID -> Orders.asTimeUuid((java.util.UUID) left, (java.util.UUID) right);
    };
  }

  @Override
  public byte[] encode(Object value) {
    return ScalarCodec.encode(this, value);
  }

  @Override
  public int encodedLength(Object value) {
    int width = ScalarCodec.width(this);
    return width > 0 ? width : encode(value).length;
  }

  @Override
  public Object decode(byte[] bytes, int offset, int length) {
    return ScalarCodec.decode(this, bytes, offset, length);
  }
}
