package io.ringsql.storage.vector;

import io.ringsql.storage.codec.Decoder;
import io.ringsql.storage.codec.Encoder;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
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
    if (packed.length > 0) {
      pack(values, ignored, least, bits, packed);
    }
    out.writeVarLong((least << 1) ^ (least >> 63)).writeByte(bits).writeRaw(packed);
  }

  /** Gathers bits in a word, and stores it when the next value does not fit. */
  private static void pack(
      long[] values, boolean @Nullable [] ignored, long least, int bits, byte[] packed) {
    long word = 0;
    int used = 0;
    int offset = 0;
    for (int i = 0; i < values.length; i++) {
      if (used + bits > Long.SIZE) {
        WORD.set(packed, offset, word);
        offset += used >>> 3;
        word = used == Long.SIZE ? 0 : word << (used & ~7);
        used &= 7;
      }
      used += bits;
      word |= ignored != null && ignored[i] ? 0 : (values[i] - least) << (Long.SIZE - used);
    }
    WORD.set(packed, offset, word);
  }

  /** Leaves room to load a whole word at the last value. */
  private static int length(int count, int bits) {
    return bits == 0 || count == 0
        ? 0
        : (int) Math.min(Integer.MAX_VALUE, (((count - 1L) * bits) >>> 3) + Long.BYTES);
  }

  public long get(int position) {
    return bits == 0 ? least : least + distance(position);
  }

  /** Returns the values at some positions, or all if that is null. */
  public long[] toLongs(int @Nullable [] positions) {
    long[] values = new long[positions == null ? count : positions.length];
    if (bits == 0) {
      Arrays.fill(values, least);
      return values;
    }
    int paired = pairedCount(positions);
    long bit = paired == 0 || positions == null ? 0 : (long) positions[0] * bits;
    for (int i = 0; i < paired; i += 2, bit += 2L * bits) {
      long word = wordAt(bit);
      values[i] = least + (word >>> (Long.SIZE - bits));
      values[i + 1] = least + (word << bits >>> (Long.SIZE - bits));
    }
    for (int i = paired; i < values.length; i++) {
      values[i] = least + distance(positions == null ? i : positions[i]);
    }
    return values;
  }

  int[] toInts(int @Nullable [] positions) {
    int[] values = new int[positions == null ? count : positions.length];
    if (bits == 0) {
      Arrays.fill(values, (int) least);
      return values;
    }
    int paired = pairedCount(positions);
    long bit = paired == 0 || positions == null ? 0 : (long) positions[0] * bits;
    for (int i = 0; i < paired; i += 2, bit += 2L * bits) {
      long word = wordAt(bit);
      values[i] = (int) (least + (word >>> (Long.SIZE - bits)));
      values[i + 1] = (int) (least + (word << bits >>> (Long.SIZE - bits)));
    }
    for (int i = paired; i < values.length; i++) {
      values[i] = (int) (least + distance(positions == null ? i : positions[i]));
    }
    return values;
  }

  /** Returns how many of the values can be read two with a load: none, unless they are a run. */
  private int pairedCount(int @Nullable [] positions) {
    int length = positions == null ? count : positions.length;
    boolean pairs =
        2 * bits <= MAX_UNALIGNED_BITS && length > 1 && (positions == null || isRun(positions));
    return pairs ? length & ~1 : 0;
  }

  private static boolean isRun(int[] positions) {
    int first = positions[0];
    if (positions[positions.length - 1] - first != positions.length - 1) {
      return false;
    }
    int differences = 0;
    for (int i = 0; i < positions.length; i++) {
      differences |= (positions[i] - i) ^ first;
    }
    return differences == 0;
  }

  /** Returns those of some positions whose value is from {@code low} to {@code high}. */
  int[] between(long low, long high, int[] positions) {
    if (bits == 0 || low > high) {
      return low <= least && least <= high ? positions : new int[0];
    }
    // One unsigned comparison tests both ends, and the loop has no branch to mispredict.
    long shift = least - low + Long.MIN_VALUE;
    long width = high - low + Long.MIN_VALUE;
    int[] kept = new int[positions.length];
    int found = 0;
    for (int position : positions) {
      kept[found] = position;
      found += isGreater(distance(position) + shift, width) ^ 1;
    }
    return Positions.first(kept, found);
  }

  /** Returns 1 or 0, by arithmetic, since the JIT may compile a comparison to a branch. */
  private static int isGreater(long left, long right) {
    long difference = right - left;
    return (int) ((difference ^ ((right ^ left) & (difference ^ right))) >>> 63);
  }

  private long distance(int position) {
    return wordAt((long) position * bits) >>> (Long.SIZE - bits);
  }

  /** Returns a word that starts with the bits from one on. */
  private long wordAt(long bit) {
    return (long) WORD.get(bytes, start + (int) (bit >>> 3)) << (bit & 7);
  }
}
