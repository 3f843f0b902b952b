package io.ringsql.storage.vector;

import io.ringsql.storage.codec.Encoder;
import java.util.Arrays;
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
    } else {
      bytesOf(column, codec).write(out);
    }
  }

  private static int kindCode(LongForm form) {
    return EncodedColumn.KINDS.indexOf(form.kind());
  }

  /** Encodes each entry of a dictionary once. */
  private static ValueBytes bytesOf(ColumnVector column, ValueCodec codec) {
    ValueBytes values = new ValueBytes();
    if (column instanceof DictionaryVector coded) {
      // By entry, the position after that of its first use.
      int[] seen = new int[coded.dictionary().size()];
      int[] ids = coded.ids();
      for (int i = 0; i < ids.length; i++) {
        if (seen[ids[i]] == 0) {
          add(values, column.get(i), codec);
          seen[ids[i]] = i + 1;
        } else {
          values.repeat(seen[ids[i]] - 1);
        }
      }
    } else {
      for (int i = 0; i < column.size(); i++) {
        add(values, column.get(i), codec);
      }
    }
    return values;
  }

  private static void add(ValueBytes values, @Nullable Object value, ValueCodec codec) {
    if (value == null) {
      values.addNull();
    } else {
      values.add(codec.encode(value));
    }
  }

  static void writeNulls(Encoder out, boolean @Nullable [] nulls) {
    out.writeBoolean(nulls != null);
    if (nulls != null) {
      long[] flags = new long[nulls.length];
      Arrays.setAll(flags, i -> nulls[i] ? 1 : 0);
      PackedLongs.write(out, flags, null);
    }
  }
}
