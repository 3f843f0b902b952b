package io.ringsql.storage.vector;

import io.ringsql.storage.codec.Decoder;
import io.ringsql.storage.codec.Encoder;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/**
 * Longs as their distances from the least, each in as few bits as the greatest distance needs. Any
 * one can be read without the others.
 */
public final class PackedLongs {
  private static final VarHandle WORD =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

  /** A value is read with one load, which may start up to seven bits before it. */
  private static final int MAX_UNALIGNED_BITS = Long.SIZE - 7;

  private final byte[] bytes;
  private final int start;
  private final int bits;
  private final long least;
  private final int count;

  /** Passes over the longs. {@code bytes} is the array that {@code in} reads. */
  public PackedLongs(byte[] bytes, Decoder in, int count) {
    this.bytes = bytes;
    this.count = count;
    long zigzag = in.readVarLong();
    this.least = (zigzag >>> 1) ^ -(zigzag & 1);
    this.bits = in.readByte();
    if (bits > MAX_UNALIGNED_BITS && bits != Long.SIZE) {
      throw in.corrupt("packed numbers have an unknown width");
    }
    this.start = in.skip(length(count, bits));
  }

  /** Where {@code ignored} is true, any value may be read back. */
  public static void write(Encoder out, long[] values, boolean @Nullable [] ignored) {
    long least = Long.MAX_VALUE;
    long greatest = Long.MIN_VALUE;
    for (int i = 0; i < values.length; i++) {
      if (ignored == null || !ignored[i]) {
        least = Math.min(least, values[i]);
        greatest = Math.max(greatest, values[i]);
      }
    }
    least = Math.min(least, greatest);
    int needed = Long.SIZE - Long.numberOfLeadingZeros(greatest - least);
    int bits = needed > MAX_UNALIGNED_BITS ? Long.SIZE : needed;
    byte[] packed = new byte[length(values.length, bits)];
    for (int i = 0; bits > 0 && i < values.length; i++) {
      if (ignored == null || !ignored[i]) {
        long bit = (long) i * bits;
        int offset = (int) (bit >>> 3);
        long placed = (values[i] - least) << (Long.SIZE - bits - (bit & 7));
        WORD.set(packed, offset, (long) WORD.get(packed, offset) | placed);
      }
    }
    out.writeVarLong((least << 1) ^ (least >> 63)).writeByte(bits).writeRaw(packed);
  }

  /** Leaves room to load a whole word at the last value. */
  private static int length(int count, int bits) {
    return bits == 0 || count == 0
        ? 0
        : (int) Math.min(Integer.MAX_VALUE, (((count - 1L) * bits) >>> 3) + Long.BYTES);
  }

  public long get(int position) {
    if (bits == 0) {
      return least;
    }
    long bit = (long) position * bits;
    long word = (long) WORD.get(bytes, start + (int) (bit >>> 3));
    return least + (word << (bit & 7) >>> (Long.SIZE - bits));
  }

  /** Returns the values at some positions, or all if that is null. */
  public long[] toLongs(int @Nullable [] positions) {
    long[] values = new long[positions == null ? count : positions.length];
    for (int i = 0; i < values.length; i++) {
      values[i] = get(positions == null ? i : positions[i]);
    }
    return values;
  }

  int[] toInts(int @Nullable [] positions) {
    int[] values = new int[positions == null ? count : positions.length];
    for (int i = 0; i < values.length; i++) {
      values[i] = (int) get(positions == null ? i : positions[i]);
    }
    return values;
  }
}
