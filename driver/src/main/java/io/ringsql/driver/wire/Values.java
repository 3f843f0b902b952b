package io.ringsql.driver.wire;

import io.ringsql.adapter.type.value.Conversions;
import io.ringsql.adapter.type.value.ScalarBytes;
import io.ringsql.storage.codec.Decoder;
import io.ringsql.storage.codec.Encoder;
import io.ringsql.storage.error.Limit;
import io.ringsql.storage.type.RowValue;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Encodes and decodes the values in rows and arguments without loss: a tag, then the value. */
public final class Values {
  private static final int NULL = 0;
  private static final int LIST = 1;
  private static final int MAP = 2;
  private static final int ROW = 3;
  private static final int FIRST_SCALAR = 4;

  /** Every class that a value can have. A class is sent as its index here, never by name. */
  static final List<Class<?>> CLASSES =
      Stream.<Class<?>>concat(
              Stream.of(Object.class, List.class, Map.class, RowValue.class),
              ScalarBytes.CLASSES.stream())
          .toList();

  private Values() {}

  public static void writeAll(Encoder out, Collection<? extends @Nullable Object> values) {
    out.writeVarLong(values.size());
    for (Object value : values) {
      write(out, value);
    }
  }

  public static List<@Nullable Object> readAll(Decoder in) {
    return readAll(in, 0);
  }

  /** Refuses text with an unpaired surrogate, which encoding as UTF-8 would silently change. */
  public static void writeText(Encoder out, String text) {
    out.writeString(Conversions.wellFormed(text));
  }

  static void write(Encoder out, @Nullable Object value) {
    if (value == null) {
      out.writeByte(NULL);
    } else if (value instanceof List<?> list) {
      writeAll(out.writeByte(LIST), list);
    } else if (value instanceof Map<?, ?> map) {
      writeAll(out.writeByte(MAP), map.keySet());
      map.values().forEach(entry -> write(out, entry));
    } else if (value instanceof RowValue row) {
      out.writeByte(ROW).writeList(row.names(), out::writeString);
      row.fields().forEach(field -> write(out, field));
    } else {
      ScalarBytes.write(
          out, FIRST_SCALAR, value instanceof String text ? Conversions.wellFormed(text) : value);
    }
  }

  static @Nullable Object read(Decoder in) {
    return read(in, 0);
  }

  private static @Nullable Object read(Decoder in, int depth) {
    Limit.NESTING.check(depth);
    int tag = in.readByte();
    return switch (tag) {
      case NULL -> null;
      case LIST -> readAll(in, depth + 1);
      case MAP -> {
        Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
        for (Object key : readAll(in, depth + 1)) {
          map.put(key, read(in, depth + 1));
        }
        yield map;
      }
      case ROW -> {
        List<String> names = in.readList(in::readString);
        yield new RowValue(names, readSome(in, names.size(), depth + 1));
      }
      default -> ScalarBytes.read(in, tag - FIRST_SCALAR);
    };
  }

  private static List<@Nullable Object> readAll(Decoder in, int depth) {
    return readSome(in, in.readVarInt(), depth);
  }

  /** Does not size the list by {@code count}, so a corrupt count cannot exhaust memory. */
  private static List<@Nullable Object> readSome(Decoder in, int count, int depth) {
    List<@Nullable Object> values = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      values.add(read(in, depth));
    }
    return values;
  }
}
