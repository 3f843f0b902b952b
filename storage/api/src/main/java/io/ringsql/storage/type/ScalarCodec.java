package io.ringsql.storage.type;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ringsql.storage.error.SqlState;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.temporal.ChronoField;
import java.util.Arrays;
import java.util.UUID;

/** Scalar values to and from the bytes of Cassandra's native protocol. */
final class ScalarCodec {
  private static final VarHandle LONG =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);
  private static final VarHandle INT =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);

  /** A long holds any number of this many digits. */
  private static final int LONG_DIGITS = 18;

  private ScalarCodec() {}

  static byte[] encode(ScalarType type, Object value) {
    return switch (type) {
      case TEXT, ASCII -> ((String) value).getBytes(UTF_8);
      case TINYINT -> new byte[] {(Byte) value};
      case SMALLINT -> ByteBuffer.allocate(2).putShort((Short) value).array();
      case INT -> bytes((int) (Integer) value);
      case BIGINT -> bytes((long) (Long) value);
      case VARINT -> ((BigDecimal) value).toBigIntegerExact().toByteArray();
      case DECIMAL -> bytes((BigDecimal) value);
      case FLOAT -> bytes(Float.floatToIntBits((Float) value));
      case DOUBLE -> bytes(Double.doubleToLongBits((Double) value));
      case BOOLEAN -> new byte[] {(byte) ((Boolean) value ? 1 : 0)};
      case BLOB -> ((Bytes) value).toArray();
      case INET -> InetText.toBytes((String) value);
      // Days are unsigned, with the epoch in the middle.
      case DATE -> bytes(Math.toIntExact(((LocalDate) value).toEpochDay()) ^ Integer.MIN_VALUE);
      case TIME -> bytes(((LocalTime) value).toNanoOfDay());
      case TIMESTAMP -> bytes(((Instant) value).toEpochMilli());
      case UUID, TIMEUUID ->
          ByteBuffer.allocate(16)
              .putLong(((UUID) value).getMostSignificantBits())
              .putLong(((UUID) value).getLeastSignificantBits())
              .array();
    };
  }

  static Object decode(ScalarType type, byte[] bytes, int offset, int length) {
    if (!fits(type, length)) {
      throw SqlState.CORRUPT_DATA.error("%d bytes cannot be of type %s", length, type.cqlName());
    }
    return switch (type) {
      case TEXT, ASCII -> new String(bytes, offset, length, UTF_8);
      case TINYINT -> bytes[offset];
      case SMALLINT -> ByteBuffer.wrap(bytes).getShort(offset);
      case INT -> intAt(bytes, offset);
      case BIGINT -> longAt(bytes, offset);
      case VARINT -> new BigDecimal(new BigInteger(bytes, offset, length));
      case DECIMAL -> decimal(bytes, offset, length);
      case FLOAT -> Float.intBitsToFloat(intAt(bytes, offset));
      case DOUBLE -> Double.longBitsToDouble(longAt(bytes, offset));
      case BOOLEAN -> bytes[offset] != 0;
      case BLOB -> Bytes.copyOf(bytes, offset, length);
      case INET -> InetText.fromBytes(Arrays.copyOfRange(bytes, offset, offset + length));
      case DATE -> LocalDate.ofEpochDay(intAt(bytes, offset) ^ Integer.MIN_VALUE);
      case TIME -> time(longAt(bytes, offset));
      case TIMESTAMP -> Instant.ofEpochMilli(longAt(bytes, offset));
      case UUID, TIMEUUID -> new UUID(longAt(bytes, offset), longAt(bytes, offset + 8));
    };
  }

  /** The scale, then the digits in two's complement with no byte to spare. */
  private static byte[] bytes(BigDecimal decimal) {
    if (decimal.precision() > LONG_DIGITS || decimal.scale() < 0) {
      byte[] digits = decimal.unscaledValue().toByteArray();
      return ByteBuffer.allocate(4 + digits.length).putInt(decimal.scale()).put(digits).array();
    }
    // Unlike unscaledValue(), this makes no BigInteger.
    long digits = decimal.scaleByPowerOfTen(decimal.scale()).longValue();
    int bits = Long.SIZE - Long.numberOfLeadingZeros(digits < 0 ? ~digits : digits);
    byte[] bytes = new byte[4 + bits / 8 + 1];
    INT.set(bytes, 0, decimal.scale());
    for (int i = bytes.length - 1; i >= 4; i--, digits >>= 8) {
      bytes[i] = (byte) digits;
    }
    return bytes;
  }

  private static BigDecimal decimal(byte[] bytes, int offset, int length) {
    if (length - 4 > Long.BYTES) {
      return new BigDecimal(new BigInteger(bytes, offset + 4, length - 4), intAt(bytes, offset));
    }
    long digits = bytes[offset + 4];
    for (int i = offset + 5; i < offset + length; i++) {
      digits = digits << 8 | (bytes[i] & 0xff);
    }
    return BigDecimal.valueOf(digits, intAt(bytes, offset));
  }

  private static LocalTime time(long nanoOfDay) {
    if (!ChronoField.NANO_OF_DAY.range().isValidValue(nanoOfDay)) {
      throw SqlState.CORRUPT_DATA.error("%d nanoseconds are no time of day", nanoOfDay);
    }
    return LocalTime.ofNanoOfDay(nanoOfDay);
  }

  /** Returns the length that all of a type's values have, or 0 if theirs differ. */
  static int width(ScalarType type) {
    return switch (type) {
      case TINYINT, BOOLEAN -> 1;
      case SMALLINT -> 2;
      case INT, FLOAT, DATE -> 4;
      case BIGINT, DOUBLE, TIME, TIMESTAMP -> 8;
      case UUID, TIMEUUID -> 16;
      case TEXT, ASCII, BLOB, INET, VARINT, DECIMAL -> 0;
    };
  }

  private static boolean fits(ScalarType type, int length) {
    return switch (type) {
      case TEXT, ASCII, BLOB -> length >= 0;
      case INET -> length == 4 || length == 16;
      case VARINT -> length > 0;
      case DECIMAL -> length > 4;
      default -> length == width(type);
    };
  }

  private static byte[] bytes(int value) {
    byte[] bytes = new byte[4];
    INT.set(bytes, 0, value);
    return bytes;
  }

  private static byte[] bytes(long value) {
    byte[] bytes = new byte[8];
    LONG.set(bytes, 0, value);
    return bytes;
  }

  private static int intAt(byte[] bytes, int offset) {
    return (int) INT.get(bytes, offset);
  }

  private static long longAt(byte[] bytes, int offset) {
    return (long) LONG.get(bytes, offset);
  }
}
