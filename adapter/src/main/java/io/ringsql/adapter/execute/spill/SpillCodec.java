package io.ringsql.adapter.execute.spill;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ringsql.adapter.type.value.NamedFields;
import io.ringsql.adapter.type.value.ScalarBytes;
import io.ringsql.storage.codec.Decoder;
import io.ringsql.storage.codec.Encoder;
import io.ringsql.storage.type.RowValue;
import io.ringsql.storage.vector.ValueCodec;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The bytes of any value, with no type given. Text is UTF-8, and all else starts with a tag. */
final class SpillCodec implements ValueCodec {

  /** No UTF-8 has this byte. */
  private static final byte TAGGED = -1;

  private static final int NULL = 0;
  private static final int LIST = 1;
  private static final int MAP = 2;
  private static final int NAMED_FIELDS = 3;
  private static final int ROW = 4;
  private static final int CHARS = 5;
  private static final int KEPT = 6;
  private static final int FIRST_SCALAR = 7;

  /** What has no SQL type stays in memory: a function's keyword, or the operand of FORMAT JSON. */
  private final List<Object> kept = new ArrayList<>(0);

  private final IdentityHashMap<Object, Integer> places = new IdentityHashMap<>(0);

  @Override
  public byte[] encode(Object value) {
    if (value instanceof String text && !hasSurrogate(text)) {
      return text.getBytes(UTF_8);
    }
    Encoder out = new Encoder().writeByte(TAGGED);
    write(out, value);
    return out.toArray();
  }

  @Override
  public Object decode(byte[] bytes, int offset, int length) {
    return length > 0 && bytes[offset] == TAGGED
        ? Objects.requireNonNull(read(new Decoder(bytes, offset + 1, offset + length)))
        : new String(bytes, offset, length, UTF_8);
  }

  /** UTF-8 would change one that lacks its pair. */
  private static boolean hasSurrogate(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (Character.isSurrogate(text.charAt(i))) {
        return true;
      }
    }
    return false;
  }

  private void write(Encoder out, @Nullable Object value) {
    if (value == null) {
      out.writeByte(NULL);
    } else if (value instanceof String text && hasSurrogate(text)) {
      out.writeByte(CHARS).writeVarLong(text.length());
      text.chars().forEach(out::writeVarLong);
    } else if (value instanceof List<?> list) {
      writeAll(out.writeByte(LIST), list);
    } else if (value instanceof Map<?, ?> map) {
      out.writeByte(map instanceof NamedFields ? NAMED_FIELDS : MAP).writeVarLong(2L * map.size());
      map.forEach(
          (key, entry) -> {
            write(out, key);
            write(out, entry);
          });
    } else if (value instanceof RowValue row) {
      writeAll(out.writeByte(ROW).writeList(row.names(), out::writeString), row.fields());
    } else if (ScalarBytes.CLASSES.contains(value.getClass())) {
      ScalarBytes.write(out, FIRST_SCALAR, value);
    } else {
      out.writeByte(KEPT).writeVarLong(keep(value));
    }
  }

  private synchronized int keep(Object value) {
    if (places.putIfAbsent(value, kept.size()) == null) {
      kept.add(value);
    }
    return Objects.requireNonNull(places.get(value));
  }

  private synchronized Object keptAt(int place) {
    return kept.get(place);
  }

  private void writeAll(Encoder out, List<?> values) {
    out.writeVarLong(values.size());
    values.forEach(value -> write(out, value));
  }

  private @Nullable Object read(Decoder in) {
    int tag = in.readByte();
    return switch (tag) {
      case NULL -> null;
      case LIST -> readAll(in);
      case MAP -> Collections.unmodifiableMap(NamedFields.pairsOf(readAll(in)));
      case NAMED_FIELDS -> NamedFields.of(readAll(in));
      case ROW -> new RowValue(in.readList(in::readString), readAll(in));
      case KEPT -> keptAt(in.readVarInt());
      case CHARS -> {
        char[] chars = new char[in.readVarInt()];
        for (int i = 0; i < chars.length; i++) {
          chars[i] = (char) in.readVarInt();
        }
        yield new String(chars);
      }
      default -> ScalarBytes.read(in, tag - FIRST_SCALAR);
    };
  }

  private List<@Nullable Object> readAll(Decoder in) {
    int count = in.readVarInt();
    List<@Nullable Object> values = new ArrayList<>(count);
    for (int i = 0; i < count; i++) {
      values.add(read(in));
    }
    return Collections.unmodifiableList(values);
  }
}
