package io.ringsql.storage.ring.protocol;

import io.ringsql.storage.codec.Decoder;
import io.ringsql.storage.codec.Encoder;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.key.Bound;
import io.ringsql.storage.key.Slice;
import io.ringsql.storage.key.TokenRange;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableColumn;
import io.ringsql.storage.type.DataType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The pieces that reads, writes and rows are all made of. */
final class FieldCodec {
  private FieldCodec() {}

  /** Writes a value after its length plus one, which leaves zero for null. */
  static void writeNullable(Encoder out, DataType type, @Nullable Object value) {
    if (value == null) {
      out.writeByte(0);
    } else {
      byte[] bytes = type.encode(value);
      out.writeVarLong(bytes.length + 1L).writeRaw(bytes);
    }
  }

  /** Reads from {@code in}, which must be decoding {@code bytes}. */
  static @Nullable Object readNullable(Decoder in, byte[] bytes, DataType type) {
    int length = in.readVarInt() - 1;
    return length < 0 ? null : type.decode(bytes, in.skip(length), length);
  }

  static void writeValue(Encoder out, DataType type, Object value) {
    out.writeBytes(type.encode(value));
  }

  static Object readValue(Decoder in, DataType type) {
    byte[] bytes = in.readBytes();
    return type.decode(bytes, 0, bytes.length);
  }

  static TableColumn readColumn(Decoder in, Table table) {
    int id = in.readVarInt();
    List<TableColumn> columns = table.columns();
    // Ids rise along the list, from zero, and skip only those of dropped columns.
    for (int i = Math.min(id, columns.size() - 1); i >= 0; i--) {
      if (columns.get(i).id() == id) {
        return columns.get(i);
      }
    }
    throw SqlState.SCHEMA_CHANGED.error("Table %s was altered while in use", table.qualifiedName());
  }

  /** Writes the values of the first few clustering columns. */
  static void writePrefix(Encoder out, Table table, List<Object> prefix) {
    out.writeVarLong(prefix.size());
    for (int i = 0; i < prefix.size(); i++) {
      writeValue(out, table.clustering().get(i).type(), prefix.get(i));
    }
  }

  static List<Object> readPrefix(Decoder in, Table table) {
    int size = in.readVarInt();
    if (size > table.clustering().size()) {
      throw in.corrupt("there are too many clustering values");
    }
    Object[] prefix = new Object[size];
    for (int i = 0; i < size; i++) {
      prefix[i] = readValue(in, table.clustering().get(i).type());
    }
    return List.of(prefix);
  }

  static Encoder writeRanges(Encoder out, List<TokenRange> ranges) {
    return out.writeList(ranges, range -> out.writeLong(range.after()).writeLong(range.last()));
  }

  /** Reads ranges, which must be in order and apart. */
  static List<TokenRange> readRanges(Decoder in) {
    List<TokenRange> ranges = new ArrayList<>();
    long reached = Long.MIN_VALUE;
    for (int left = in.readVarInt(); left > 0; left--) {
      long after = in.readLong();
      long last = in.readLong();
      if (after < reached || after >= last) {
        throw in.corrupt("a token range is empty or out of order");
      }
      ranges.add(new TokenRange(after, last));
      reached = last;
    }
    return ranges;
  }

  static void writeSlice(Encoder out, Table table, Slice slice) {
    writePrefix(out, table, slice.start().prefix());
    out.writeBoolean(slice.start().after());
    writePrefix(out, table, slice.end().prefix());
    out.writeBoolean(slice.end().after());
  }

  static Slice readSlice(Decoder in, Table table) {
    return new Slice(
        new Bound(readPrefix(in, table), in.readBoolean()),
        new Bound(readPrefix(in, table), in.readBoolean()));
  }
}
