package io.ringsql.storage.vector;

import io.ringsql.storage.codec.Encoder;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Writes a vector for {@link EncodedColumn} to read. Its size is not written.
 *
 * <pre>
 * column = 0x00                                                  all null
 *        | 0x01 byte(kind) byte(scale) nulls packed(values)      longs
 *        | 0x02 values                                           objects
 *        | 0x03 varint(entries) values packed(ids)               a dictionary
 * values = nulls packed(end of each value) varint(length) bytes
 * nulls  = 0x00 | 0x01 packed(1 for each null)
 * </pre>
 */
public final class ColumnEncoder {
  static final int ALL_NULL = 0;
  static final int LONGS = 1;
  static final int OBJECTS = 2;
  static final int DICTIONARY = 3;

  private ColumnEncoder() {}

  public static void write(Encoder out, ColumnVector column, ValueCodec codec) {
    if (column instanceof LongVector longs) {
      out.writeByte(LONGS).writeByte(kindCode(longs.form())).writeByte(longs.form().scale());
      writeNulls(out, longs.nulls());
      PackedLongs.write(out, longs.values(), longs.nulls());
    } else if (column instanceof ConstantVector constant && constant.value() == null) {
      out.writeByte(ALL_NULL);
    } else if (withDictionary(column) instanceof DictionaryVector coded) {
      writeValues(
          out.writeByte(DICTIONARY).writeVarLong(coded.dictionary().size()),
          coded.dictionary(),
          codec);
      PackedLongs.write(out, Arrays.stream(coded.ids()).asLongStream().toArray(), null);
    } else {
      writeValues(out.writeByte(OBJECTS), column, codec);
    }
  }

  private static int kindCode(LongForm form) {
    return EncodedColumn.KINDS.indexOf(form.kind());
  }

  /** Returns text with a dictionary of its distinct values, if they are at most half of all. */
  private static ColumnVector withDictionary(ColumnVector column) {
    Map<@Nullable Object, Integer> entries = new LinkedHashMap<>();
    int[] ids = new int[column.size()];
    for (int i = 0; i < ids.length; i++) {
      Object value = column.get(i);
      if (value != null && !(value instanceof String)) {
        return column;
      }
      ids[i] = entries.computeIfAbsent(value, unused -> entries.size());
      if (entries.size() > ids.length / 2) {
        return column;
      }
    }
    return new DictionaryVector(new ObjectVector(entries.keySet().toArray()), ids);
  }

  private static void writeValues(Encoder out, ColumnVector column, ValueCodec codec) {
    Encoder data = new Encoder();
    long[] ends = new long[column.size()];
    boolean[] nulls = null;
    for (int i = 0; i < ends.length; i++) {
      Object value = column.get(i);
      if (value == null) {
        nulls = nulls == null ? new boolean[ends.length] : nulls;
        nulls[i] = true;
      } else {
        data.writeRaw(codec.encode(value));
      }
      ends[i] = data.size();
    }
    writeNulls(out, nulls);
    PackedLongs.write(out, ends, null);
    out.writeBytes(data.toArray());
  }

  private static void writeNulls(Encoder out, boolean @Nullable [] nulls) {
    out.writeBoolean(nulls != null);
    if (nulls != null) {
      long[] flags = new long[nulls.length];
      Arrays.setAll(flags, i -> nulls[i] ? 1 : 0);
      PackedLongs.write(out, flags, null);
    }
  }
}
