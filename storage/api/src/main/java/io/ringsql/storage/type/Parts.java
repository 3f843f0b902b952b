package io.ringsql.storage.type;

import static java.util.stream.Collectors.joining;

import io.ringsql.storage.error.SqlState;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** What all nested types share: their names, their order, and each part's length before it. */
final class Parts {
  static final int NO_COUNT = -1;
  private static final int NULL_LENGTH = -1;

  private Parts() {}

  static String name(String kind, List<DataType> parts, boolean frozen) {
    String name = parts.stream().map(DataType::cqlName).collect(joining(", ", kind + "<", ">"));
    return frozen ? "frozen<" + name + ">" : name;
  }

  /** Compares part by part. As in Cassandra, a null part and a shorter value come first. */
  static int compare(List<?> left, List<?> right, IntFunction<DataType> types) {
    for (int i = 0; i < Math.min(left.size(), right.size()); i++) {
      Object mine = left.get(i);
      Object theirs = right.get(i);
      int order =
          mine == null || theirs == null
              ? Boolean.compare(mine != null, theirs != null)
              : types.apply(i).compare(mine, theirs);
      if (order != 0) {
        return order;
      }
    }
    return Integer.compare(left.size(), right.size());
  }

  static byte[] encode(int count, List<?> parts, IntFunction<DataType> types) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    if (count != NO_COUNT) {
      out.writeBytes(ScalarType.INT.encode(count));
    }
    for (int i = 0; i < parts.size(); i++) {
      Object part = parts.get(i);
      byte[] bytes = part == null ? new byte[0] : types.apply(i).encode(part);
      out.writeBytes(ScalarType.INT.encode(part == null ? NULL_LENGTH : bytes.length));
      out.writeBytes(bytes);
    }
    return out.toByteArray();
  }

  static List<@Nullable Object> decodeCounted(
      ByteBuffer in, int partsInEach, IntFunction<DataType> types) {
    long count = (long) readInt(in) * partsInEach;
    List<@Nullable Object> parts = new ArrayList<>();
    while (parts.size() < count) {
      parts.add(decodeOne(in, types.apply(parts.size())));
    }
    return Collections.unmodifiableList(parts);
  }

  static @Nullable Object decodeOne(ByteBuffer in, DataType type) {
    int length = readInt(in);
    return length < 0 ? null : take(in, length, type);
  }

  static Object take(ByteBuffer in, int length, DataType type) {
    if (length < 0 || length > in.remaining()) {
      throw SqlState.CORRUPT_DATA.error("A value of type %s is cut short", type.cqlName());
    }
    Object value = type.decode(in.array(), in.arrayOffset() + in.position(), length);
    in.position(in.position() + length);
    return value;
  }

  private static int readInt(ByteBuffer in) {
    return (Integer) take(in, Integer.BYTES, ScalarType.INT);
  }
}
