package io.ringsql.storage.type;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.UUID;

/**
 * A vector's elements one after another, with lengths only where Cassandra's type has none fixed.
 */
final class VectorCodec {
  private static final int VARIES = -1;

  private VectorCodec() {}

  static byte[] encode(SequenceType.VectorOf type, List<?> elements) {
    boolean fixed = fixedLength(type.element()) != VARIES;
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    for (Object element : elements) {
      byte[] bytes = type.element().encode(element);
      if (!fixed) {
        writeLength(out, bytes.length);
      }
      out.writeBytes(bytes);
    }
    return out.toByteArray();
  }

  static List<Object> decode(SequenceType.VectorOf type, ByteBuffer in) {
    int fixed = fixedLength(type.element());
    List<Object> elements = new ArrayList<>();
    while (elements.size() < type.dimension()) {
      elements.add(Parts.take(in, fixed != VARIES ? fixed : readLength(in), type.element()));
    }
    return Collections.unmodifiableList(elements);
  }

  /** Cassandra counts tinyint, smallint, date and time among the types whose length varies. */
  private static int fixedLength(DataType type) {
    if (type instanceof SequenceType.VectorOf vector) {
      int each = fixedLength(vector.element());
      return each == VARIES ? VARIES : each * vector.dimension();
    }
    if (!(type instanceof ScalarType scalar)) {
      return VARIES;
    }
    return switch (scalar) {
      case BOOLEAN -> 1;
      case INT, FLOAT -> 4;
      case BIGINT, DOUBLE, TIMESTAMP -> 8;
      case UUID, TIMEUUID -> 16;
      default -> VARIES;
    };
  }

  /** The first byte starts with a one bit for each byte that follows it. */
  private static void writeLength(ByteArrayOutputStream out, int length) {
    int following = Math.max(0, (Integer.SIZE - Integer.numberOfLeadingZeros(length) - 1) / 7);
    out.write((0xff00 >> following) | (int) ((long) length >> (8 * following)));
    for (int i = following - 1; i >= 0; i--) {
      out.write(length >> (8 * i));
    }
  }

  private static int readLength(ByteBuffer in) {
    int first = nextByte(in);
    int following = Integer.numberOfLeadingZeros(~first << 24 | 0x800000);
    int length = first & (0xff >> following);
    for (int i = 0; i < following; i++) {
      length = length << 8 | nextByte(in);
    }
    return length;
  }

  private static int nextByte(ByteBuffer in) {
    return Byte.toUnsignedInt((Byte) Parts.take(in, 1, ScalarType.TINYINT));
  }
}
