package io.ringsql.storage.vector;

import io.ringsql.storage.codec.Decoder;
import io.ringsql.storage.codec.Encoder;
import java.util.Arrays;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A set of values that may also hold some others: a bitmap if they are close together, and
 * otherwise a Bloom filter. It never holds null. A value counts by its <em>code</em>, which is its
 * long, or for text and UUIDs the hash code that Java specifies.
 */
public final class ValueFilter {
  private static final int BLOOM_BITS_FOR_VALUE = 16;
  private static final int BITMAP_BITS_FOR_VALUE = 64;
  private static final long SMALL_BITMAP_BITS = 1 << 18;

  private final long least;
  private final long greatest;
  private final boolean hashed;
  private final long[] words;

  private ValueFilter(long least, long greatest, boolean hashed, long[] words) {
    this.least = least;
    this.greatest = greatest;
    this.hashed = hashed;
    this.words = words;
  }

  /**
   * Returns null if the values have no codes, as equal decimals and floats may differ in theirs.
   */
  public static @Nullable ValueFilter of(ColumnVector values) {
    LongVector coded = codes(values);
    if (coded == null) {
      return null;
    }
    long[] codes = coded.values();
    long least = Long.MAX_VALUE;
    long greatest = Long.MIN_VALUE;
    for (int i = 0; i < codes.length; i++) {
      if (!coded.isNull(i)) {
        least = Math.min(least, codes[i]);
        greatest = Math.max(greatest, codes[i]);
      }
    }
    long span = greatest - least;
    boolean hashed =
        span < 0 || span > Math.max(SMALL_BITMAP_BITS, (long) BITMAP_BITS_FOR_VALUE * codes.length);
    long bits =
        hashed
            ? 2 * Long.highestOneBit((long) BLOOM_BITS_FOR_VALUE * codes.length)
            : span + Long.SIZE;
    ValueFilter filter =
        new ValueFilter(least, greatest, hashed, new long[(int) Math.max(1, bits / Long.SIZE)]);
    for (int i = 0; i < codes.length; i++) {
      if (!coded.isNull(i)) {
        long place = filter.place(codes[i]);
        filter.words[filter.word(place)] |= filter.mask(place);
      }
    }
    return filter;
  }

  public static ValueFilter read(Decoder in) {
    long least = in.readLong();
    long greatest = in.readLong();
    boolean hashed = in.readBoolean();
    long[] words = in.readList(in::readLong).stream().mapToLong(Long::longValue).toArray();
    boolean whole = hashed ? Integer.bitCount(words.length) == 1 : words.length > 0;
    if (!whole) {
      throw in.corrupt("a filter is cut short");
    }
    return new ValueFilter(least, greatest, hashed, words);
  }

  public void write(Encoder out) {
    out.writeLong(least).writeLong(greatest).writeBoolean(hashed).writeVarLong(words.length);
    Arrays.stream(words).forEach(out::writeLong);
  }

  public long bytes() {
    return (long) Long.BYTES * words.length;
  }

  /** Says whether it may hold a value whose code is in a range. */
  public boolean overlaps(long from, long to) {
    return from <= greatest && to >= least;
  }

  /** Returns the positions of the values that it may hold, in order. */
  public int[] passing(ColumnVector values) {
    LongVector coded = codes(values);
    if (coded == null) {
      return Positions.range(0, values.size());
    }
    int[] passing = hashed ? inBloomFilter(coded.values()) : inBitmap(coded.values());
    return coded.nulls() == null
        ? passing
        : Arrays.stream(passing).filter(position -> !coded.isNull(position)).toArray();
  }

  /** This loop and the next have no branch that depends on the values. */
  private int[] inBitmap(long[] codes) {
    long[] words = this.words;
    long least = this.least;
    long bits = (long) Long.SIZE * words.length;
    int[] passing = new int[codes.length];
    int count = 0;
    for (int i = 0; i < codes.length; i++) {
      long place = codes[i] - least;
      long inside = (~place & (place - bits)) >> 63;
      passing[count] = i;
      count += (int) ((words[(int) ((place & inside) >>> 6)] >>> place) & inside & 1);
    }
    return Positions.first(passing, count);
  }

  private int[] inBloomFilter(long[] codes) {
    long[] words = this.words;
    int[] passing = new int[codes.length];
    int count = 0;
    for (int i = 0; i < codes.length; i++) {
      long place = mix(codes[i]);
      long word = words[(int) (place >>> 32) & (words.length - 1)];
      passing[count] = i;
      count += (int) ((word >>> place) & (word >>> (place >>> 6)) & (word >>> (place >>> 12)) & 1);
    }
    return Positions.first(passing, count);
  }

  private long place(long code) {
    return hashed ? mix(code) : code - least;
  }

  private int word(long place) {
    return hashed ? (int) (place >>> 32) & (words.length - 1) : (int) (place >>> 6);
  }

  /** A Bloom filter has a value's three bits in one word, so that a test is one load. */
  private long mask(long place) {
    return hashed ? 1L << place | 1L << (place >>> 6) | 1L << (place >>> 12) : 1L << place;
  }

  /** Spreads each bit of a long over all the others. Different longs stay different. */
  public static long mix(long value) {
    long mixed = (value ^ (value >>> 32)) * 0x9E3779B97F4A7C15L;
    mixed = (mixed ^ (mixed >>> 29)) * 0xBF58476D1CE4E5B9L;
    return mixed ^ (mixed >>> 32);
  }

  private static @Nullable LongVector codes(ColumnVector values) {
    if (values instanceof LongVector longs) {
      return isCode(longs.form()) ? longs : null;
    } else if (values instanceof DictionaryVector coded) {
      LongVector entries = codes(coded.dictionary());
      return entries == null ? null : entries.select(coded.ids());
    }
    long[] codes = new long[values.size()];
    boolean[] nulls = new boolean[codes.length];
    for (int i = 0; i < codes.length; i++) {
      Object value = values.get(i);
      if (value == null) {
        nulls[i] = true;
      } else if (value instanceof String || value instanceof UUID) {
        codes[i] = value.hashCode();
      } else {
        LongForm form = LongForm.of(value);
        if (form == null || !isCode(form)) {
          return null;
        }
        codes[i] = form.pack(value);
      }
    }
    return new LongVector(LongForm.BIGINT, codes, nulls);
  }

  private static boolean isCode(LongForm form) {
    return !form.isFloating() && !form.isDecimal();
  }
}
