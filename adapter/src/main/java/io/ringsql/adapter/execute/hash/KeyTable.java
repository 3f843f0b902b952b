package io.ringsql.adapter.execute.hash;

import com.google.common.math.IntMath;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.vector.Positions;
import io.ringsql.storage.vector.RowBatch;
import io.ringsql.storage.vector.ValueFilter;
import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Numbers keys from 0, in the order in which they are first added. Keys are equal as in IS NOT
 * DISTINCT FROM. While nothing is added, any number of threads may search it.
 */
public final class KeyTable {
  public static final int ABSENT = -1;

  /** So that no choice of keys makes the table slow. Nothing that it returns depends on this. */
  private static final long SEED = ThreadLocalRandom.current().nextLong();

  private static final int MAX_KEYS = 1 << 29;

  private final KeyCoder[] coders;

  /** The codes of each key in turn. */
  private long[] codes;

  /** A key's number plus one, or 0. It is at most half full, and is searched linearly. */
  private int[] slots;

  private int size;

  public KeyTable(int width, int expected) {
    this(width, expected, false);
  }

  private KeyTable(int width, int expected, boolean tellsSpellingsApart) {
    this.coders = new KeyCoder[width];
    Arrays.setAll(coders, i -> new KeyCoder(tellsSpellingsApart));
    int capacity = checked(Math.max(1, expected), width);
    this.codes = new long[capacity * width];
    this.slots = new int[2 * IntMath.ceilingPowerOfTwo(capacity)];
  }

  /** Returns a table in which 1.0 is not 1.00, and 0.0 is not -0.0. */
  public static KeyTable ofSpellings(int width) {
    return new KeyTable(width, 1, true);
  }

  /** Returns the most that a key of so many values takes, if they are packed into longs. */
  public static long bytesForKey(int width) {
    return 4L * Integer.BYTES + 2L * Long.BYTES * width;
  }

  public int size() {
    return size;
  }

  /** Returns the heap taken besides {@link #bytesForKey}. */
  public long objectBytes() {
    long bytes = 0;
    for (KeyCoder coder : coders) {
      bytes += coder.bytes();
    }
    return bytes;
  }

  /** Returns the number of each row's key, whose values are its columns. */
  public int[] add(RowBatch keys) {
    return numbers(keys, true);
  }

  /** Likewise, with {@link #ABSENT} for a key that was never added. */
  public int[] find(RowBatch keys) {
    return numbers(keys, false);
  }

  private int[] numbers(RowBatch keys, boolean add) {
    long[][] columns = new long[coders.length][];
    Arrays.setAll(columns, i -> coders[i].codes(keys.column(i), add));
    int[] numbers = hashes(columns, keys.size());
    if (columns.length == 1) {
      searchOneColumn(columns, numbers, add);
    } else {
      search(columns, numbers, add);
    }
    return numbers;
  }

  private static int[] hashes(long[][] columns, int count) {
    int[] hashes = new int[count];
    for (long[] column : columns) {
      for (int i = 0; i < count; i++) {
        hashes[i] = combine(hashes[i], column[i]);
      }
    }
    return hashes;
  }

  private static int combine(int hash, long code) {
    return (int) ValueFilter.mix(code + (SEED ^ ((long) hash << Integer.SIZE)));
  }

  /** Replaces each hash by its key's number. */
  private void search(long[][] columns, int[] hashes, boolean add) {
    for (int row = 0; row < hashes.length; row++) {
      int mask = slots.length - 1;
      int slot = hashes[row] & mask;
      while (slots[slot] != 0 && !isKey(slots[slot] - 1, columns, row)) {
        slot = (slot + 1) & mask;
      }
      hashes[row] = slots[slot] == 0 && add ? insert(slot, columns, row) : slots[slot] - 1;
    }
  }

  /** Does the same with no inner loop, which is the usual case and much faster. */
  private void searchOneColumn(long[][] columns, int[] hashes, boolean add) {
    long[] column = columns[0];
    for (int row = 0; row < hashes.length; row++) {
      int mask = slots.length - 1;
      int slot = hashes[row] & mask;
      while (slots[slot] != 0 && codes[slots[slot] - 1] != column[row]) {
        slot = (slot + 1) & mask;
      }
      hashes[row] = slots[slot] == 0 && add ? insert(slot, columns, row) : slots[slot] - 1;
    }
  }

  private boolean isKey(int number, long[][] columns, int row) {
    for (int i = 0; i < columns.length; i++) {
      if (codes[number * columns.length + i] != columns[i][row]) {
        return false;
      }
    }
    return true;
  }

  private int insert(int slot, long[][] columns, int row) {
    int width = columns.length;
    if (size * width == codes.length && width > 0) {
      codes = Arrays.copyOf(codes, checked(2 * size, width) * width);
    }
    for (int i = 0; i < width; i++) {
      codes[size * width + i] = columns[i][row];
    }
    slots[slot] = ++size;
    if (2 * size > slots.length) {
      rehash(width);
    }
    return size - 1;
  }

  private void rehash(int width) {
    slots = new int[2 * slots.length];
    int mask = slots.length - 1;
    for (int number = 0; number < size; number++) {
      int hash = 0;
      for (int i = 0; i < width; i++) {
        hash = combine(hash, codes[number * width + i]);
      }
      int slot = hash & mask;
      while (slots[slot] != 0) {
        slot = (slot + 1) & mask;
      }
      slots[slot] = number + 1;
    }
  }

  private static int checked(int keys, int width) {
    if ((long) keys * Math.max(1, width) > MAX_KEYS) {
      throw SqlState.OUT_OF_MEMORY.error(
          "A hash table would have over %,d values. Set maxQueryMemory, so that it spills",
          MAX_KEYS);
    }
    return keys;
  }

  /** Returns the positions at which the numbers from {@code next} on are first seen. */
  public static int[] firstSeen(int[] numbers, int next) {
    int[] positions = new int[numbers.length];
    int count = 0;
    for (int i = 0; i < numbers.length; i++) {
      if (numbers[i] == next + count) {
        positions[count++] = i;
      }
    }
    return Positions.first(positions, count);
  }
}
