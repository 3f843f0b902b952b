package io.ringsql.storage;

import io.ringsql.storage.type.Bytes;
import io.ringsql.storage.type.DataType;
import io.ringsql.storage.type.ScalarType;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.Random;
import java.util.UUID;

/** Values of every type, drawn so that extremes, near misses and equal values are common. */
public final class RandomValues {
  private static final long[] EDGES = {
    0,
    1,
    -1,
    2,
    127,
    -128,
    255,
    256,
    32_767,
    -32_768,
    Integer.MAX_VALUE,
    Integer.MIN_VALUE,
    Long.MAX_VALUE,
    Long.MIN_VALUE
  };
  private static final double[] FLOATING_EDGES = {
    0.0,
    -0.0,
    1,
    -1,
    0.1,
    Double.NaN,
    Double.POSITIVE_INFINITY,
    Double.NEGATIVE_INFINITY,
    Double.MIN_VALUE,
    -Double.MAX_VALUE
  };
  private static final int[] CODE_POINTS = {0, 1, 'a', 'b', 'I', 0x7f, 0xe9, 0xffee, 0x1f600};
  private static final int ASCII_CODE_POINTS = 6;
  private static final byte[] OCTETS = {0, 1, 127, -128, -1};

  private RandomValues() {}

  public static Object of(DataType type, Random random) {
    return switch ((ScalarType) type) {
      case TEXT -> text(random, CODE_POINTS.length);
      case ASCII -> text(random, ASCII_CODE_POINTS);
      case TINYINT -> (byte) number(random);
      case SMALLINT -> (short) number(random);
      case INT -> (int) number(random);
      case BIGINT -> number(random);
      case VARINT -> BigDecimal.valueOf(number(random)).pow(1 + random.nextInt(3));
      case DECIMAL -> {
        BigDecimal value = BigDecimal.valueOf(number(random), random.nextInt(7) - 3);
        yield value.setScale(value.scale() + random.nextInt(3));
      }
      case FLOAT -> (float) floating(random);
      case DOUBLE -> floating(random);
      case BOOLEAN -> random.nextBoolean();
      case BLOB -> Bytes.copyOf(octets(random, random.nextInt(4)));
      case INET -> {
        byte[] address = octets(random, random.nextBoolean() ? 4 : 16);
        yield type.decode(address, 0, address.length);
      }
      case DATE -> LocalDate.ofEpochDay(number(random) % Integer.MAX_VALUE);
      case TIME -> LocalTime.MIDNIGHT.plusNanos(number(random));
      case TIMESTAMP -> Instant.ofEpochMilli(number(random));
      case UUID -> uuid(random, random.nextBoolean() ? 1 : random.nextInt(16));
      case TIMEUUID -> uuid(random, 1);
    };
  }

  private static long number(Random random) {
    return random.nextInt(3) == 0 ? random.nextLong() : EDGES[random.nextInt(EDGES.length)];
  }

  private static double floating(Random random) {
    return random.nextBoolean()
        ? random.nextGaussian()
        : FLOATING_EDGES[random.nextInt(FLOATING_EDGES.length)];
  }

  private static String text(Random random, int alphabet) {
    StringBuilder text = new StringBuilder();
    random.ints(random.nextInt(4), 0, alphabet).forEach(i -> text.appendCodePoint(CODE_POINTS[i]));
    return text.toString();
  }

  private static byte[] octets(Random random, int length) {
    byte[] bytes = new byte[length];
    for (int i = 0; i < length; i++) {
      bytes[i] = OCTETS[random.nextInt(OCTETS.length)];
    }
    return bytes;
  }

  private static UUID uuid(Random random, long version) {
    return new UUID((number(random) & ~0xf000L) | (version << 12), number(random));
  }
}
