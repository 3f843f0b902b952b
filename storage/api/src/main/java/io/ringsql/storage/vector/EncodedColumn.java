package io.ringsql.storage.vector;

import io.ringsql.storage.codec.Decoder;
import io.ringsql.storage.error.SqlState;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A column as {@link ColumnEncoder} wrote it, of which only the wanted rows need be decoded. */
public abstract class EncodedColumn {
  static final List<LongForm.Kind> KINDS = List.of(LongForm.Kind.values());

  private EncodedColumn() {}

  /**
   * Passes over a column. {@code bytes} is the array that {@code in} reads. The caller bounds
   * {@code size}, since equal values take no bytes.
   */
  public static EncodedColumn read(byte[] bytes, Decoder in, int size, ValueCodec codec) {
    return switch (in.readByte()) {
      case ColumnEncoder.ALL_NULL -> new AllNull(size);
      case ColumnEncoder.LONGS -> new Longs(bytes, in, size);
      case ColumnEncoder.OBJECTS -> new Values(bytes, in, size, codec);
      case ColumnEncoder.DICTIONARY -> new Coded(bytes, in, size, codec);
      default -> throw in.corrupt("a column has an unknown encoding");
    };
  }

  /** Returns the values at some positions, or all if that is null. */
  public abstract ColumnVector decode(int @Nullable [] positions);

  /** Returns about how many bytes decoding leaves on the heap, for as long as this is kept. */
  public long decodedBytes() {
    return 0;
  }

  private static @Nullable PackedLongs readNulls(byte[] bytes, Decoder in, int size) {
    return in.readBoolean() ? new PackedLongs(bytes, in, size) : null;
  }

  private static final class AllNull extends EncodedColumn {
    private final int size;

    AllNull(int size) {
      this.size = size;
    }

    @Override
    public ColumnVector decode(int @Nullable [] positions) {
      return new ConstantVector(null, positions == null ? size : positions.length);
    }
  }

  /** A column of packed longs, which can be tested without being decoded. */
  public static final class Longs extends EncodedColumn {
    private final LongForm form;
    private final @Nullable PackedLongs nulls;
    private final PackedLongs values;

    Longs(byte[] bytes, Decoder in, int size) {
      form = new LongForm(in.readOneOf(KINDS), in.readByte());
      if (form.scale() > (form.isDecimal() ? LongForm.MAX_SCALE : 0)) {
        throw in.corrupt("a scale is out of range");
      }
      nulls = readNulls(bytes, in, size);
      values = new PackedLongs(bytes, in, size);
    }

    public LongForm form() {
      return form;
    }

    /** Returns those of some positions that have a long from {@code low} to {@code high}. */
    public int[] between(long low, long high, int[] positions) {
      int[] kept = values.between(low, high, positions);
      return nulls == null ? kept : nulls.between(0, 0, kept);
    }

    @Override
    public ColumnVector decode(int @Nullable [] positions) {
      long[] longs = values.toLongs(positions);
      if (nulls == null) {
        return new LongVector(form, longs, null);
      }
      boolean[] flags = new boolean[longs.length];
      for (int i = 0; i < flags.length; i++) {
        flags[i] = nulls.get(positions == null ? i : positions[i]) != 0;
      }
      return new LongVector(form, longs, flags);
    }
  }

  private static final class Values extends EncodedColumn {
    private final byte[] bytes;
    private final int size;
    private final ValueCodec codec;
    private final @Nullable PackedLongs nulls;
    private final PackedLongs ends;
    private final int length;
    private final int start;

    Values(byte[] bytes, Decoder in, int size, ValueCodec codec) {
      this.bytes = bytes;
      this.size = size;
      this.codec = codec;
      nulls = readNulls(bytes, in, size);
      ends = new PackedLongs(bytes, in, size);
      length = in.readVarInt();
      start = in.skip(length);
    }

    @Override
    public ObjectVector decode(int @Nullable [] positions) {
      @Nullable Object[] values = new Object[positions == null ? size : positions.length];
      for (int i = 0; i < values.length; i++) {
        int position = positions == null ? i : positions[i];
        long from = position == 0 ? 0 : ends.get(position - 1);
        long to = ends.get(position);
        // Nulls are checked too, or an end could go back, and many values share the same bytes.
        if (from < 0 || to < from || to > length) {
          throw SqlState.CORRUPT_DATA.error("A value lies outside its column");
        }
        if (nulls == null || nulls.get(position) == 0) {
          values[i] = codec.decode(bytes, start + (int) from, (int) (to - from));
        }
      }
      return new ObjectVector(values);
    }
  }

  private static final class Coded extends EncodedColumn {
    /** About what an entry's objects take, besides its bytes. */
    private static final int ENTRY_BYTES = 56;

    private final int entryCount;
    private final Values entries;
    private final PackedLongs ids;

    /** Threads may race to decode this, since a vector has only final fields. */
    private @Nullable ObjectVector dictionary;

    Coded(byte[] bytes, Decoder in, int size, ValueCodec codec) {
      entryCount = in.readVarInt();
      if (entryCount > size) {
        throw in.corrupt("a dictionary has more entries than its column has values");
      }
      entries = new Values(bytes, in, entryCount, codec);
      ids = new PackedLongs(bytes, in, size);
    }

    @Override
    public long decodedBytes() {
      return (long) ENTRY_BYTES * entryCount + entries.length;
    }

    @Override
    public ColumnVector decode(int @Nullable [] positions) {
      int[] wanted = ids.toInts(positions);
      int outside = 0;
      for (int id : wanted) {
        outside |= id | (entryCount - 1 - id);
      }
      if (outside < 0) {
        throw SqlState.CORRUPT_DATA.error("A value lies outside its dictionary");
      }
      if (wanted.length < entryCount) {
        return entries.decode(wanted);
      }
      ObjectVector decoded = dictionary == null ? entries.decode(null) : dictionary;
      dictionary = decoded;
      return new DictionaryVector(decoded, wanted);
    }
  }
}
