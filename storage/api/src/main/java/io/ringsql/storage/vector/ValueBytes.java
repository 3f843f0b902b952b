package io.ringsql.storage.vector;

import io.ringsql.storage.codec.Encoder;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Gathers a column's values as bytes, and writes them as {@link ColumnEncoder} does. Equal values
 * share an entry, for as long as that promises a dictionary. It is used by one thread.
 */
public final class ValueBytes {
  private static final VarHandle WORD =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  /** If this many entries came with hardly a repeat, no more repeats are looked for. */
  private static final int TRIAL_ENTRIES = 2048;

  private static final int NONE = -1;

  private byte[] data = new byte[256];

  /** Entry i lies from bound i to bound i + 1. */
  private int[] bounds = new int[17];

  private int entries;
  private int nullEntry = NONE;

  /** Each value's entry. */
  private int[] ids = new int[16];

  private int size;

  /** A hash table of entries plus one, or null once repeats are not looked for. */
  private int @Nullable [] slots = new int[32];

  public void add(byte[] bytes, int offset, int length) {
    int[] table = slots;
    if (table == null) {
      addId(addEntry(bytes, offset, length));
      return;
    }
    int slot = find(table, bytes, offset, length);
    if (table[slot] != 0) {
      addId(table[slot] - 1);
      return;
    }
    addId(addEntry(bytes, offset, length));
    table[slot] = entries;
    if (entries >= TRIAL_ENTRIES && size < entries + entries / 16) {
      slots = null;
    } else if (2 * entries > table.length) {
      rehash(4 * table.length);
    }
  }

  public void add(byte[] bytes) {
    add(bytes, 0, bytes.length);
  }

  public void addNull() {
    if (nullEntry == NONE) {
      nullEntry = addEntry(data, 0, 0);
    }
    addId(nullEntry);
  }

  /** Adds the value at an earlier position again. */
  void repeat(int position) {
    addId(ids[position]);
  }

  public boolean hasNulls() {
    return nullEntry != NONE;
  }

  /** Returns the value that is least as unsigned bytes, or null if all are null. */
  public byte @Nullable [] least() {
    return extreme(-1);
  }

  public byte @Nullable [] greatest() {
    return extreme(1);
  }

  /** Writes a dictionary if it has at most half as many entries as there are values. */
  public void write(Encoder out) {
    if (entries <= size / 2) {
      out.writeByte(ColumnEncoder.DICTIONARY).writeVarLong(entries);
      writeEntries(out, Positions.range(0, entries), entries);
      long[] wide = new long[size];
      Arrays.setAll(wide, i -> ids[i]);
      PackedLongs.write(out, wide, null);
    } else {
      writeEntries(out.writeByte(ColumnEncoder.OBJECTS), ids, size);
    }
  }

  private void writeEntries(Encoder out, int[] listed, int count) {
    boolean[] nulls = hasNulls() ? new boolean[count] : null;
    long[] ends = new long[count];
    long end = 0;
    for (int i = 0; i < count; i++) {
      end += length(listed[i]);
      ends[i] = end;
      if (nulls != null) {
        nulls[i] = listed[i] == nullEntry;
      }
    }
    ColumnEncoder.writeNulls(out, nulls);
    PackedLongs.write(out, ends, null);
    out.writeVarLong(end);
    if (count == entries) {
      out.writeRaw(data, 0, bounds[entries]);
    } else {
      for (int i = 0; i < count; i++) {
        out.writeRaw(data, bounds[listed[i]], length(listed[i]));
      }
    }
  }

  private byte @Nullable [] extreme(int sign) {
    int best = NONE;
    for (int i = 0; i < entries; i++) {
      if (i != nullEntry && (best == NONE || Integer.signum(compare(i, best)) == sign)) {
        best = i;
      }
    }
    return best == NONE ? null : Arrays.copyOfRange(data, bounds[best], bounds[best + 1]);
  }

  private int compare(int left, int right) {
    return Arrays.compareUnsigned(
        data, bounds[left], bounds[left + 1], data, bounds[right], bounds[right + 1]);
  }

  private int length(int entry) {
    return bounds[entry + 1] - bounds[entry];
  }

  private void addId(int id) {
    if (size == ids.length) {
      ids = Arrays.copyOf(ids, 2 * size);
    }
    ids[size++] = id;
  }

  private int addEntry(byte[] bytes, int offset, int length) {
    int start = bounds[entries];
    if (data.length - start < length) {
      data = Arrays.copyOf(data, Math.max(Math.addExact(start, length), 2 * data.length));
    }
    if (entries + 1 == bounds.length) {
      bounds = Arrays.copyOf(bounds, 2 * bounds.length);
    }
    System.arraycopy(bytes, offset, data, start, length);
    bounds[entries + 1] = start + length;
    return entries++;
  }

  /** Returns the slot of an equal entry, or else the free one for it. */
  private int find(int[] table, byte[] bytes, int offset, int length) {
    int slot = hash(bytes, offset, length) & (table.length - 1);
    while (table[slot] != 0
        && !Arrays.equals(
            data, bounds[table[slot] - 1], bounds[table[slot]], bytes, offset, offset + length)) {
      slot = (slot + 1) & (table.length - 1);
    }
    return slot;
  }

  private void rehash(int capacity) {
    int[] table = new int[capacity];
    for (int i = 0; i < entries; i++) {
      if (i != nullEntry) {
        table[find(table, data, bounds[i], length(i))] = i + 1;
      }
    }
    slots = table;
  }

  private static int hash(byte[] bytes, int offset, int length) {
    long hash = length;
    int at = offset;
    for (; at + Long.BYTES <= offset + length; at += Long.BYTES) {
      hash = Long.rotateLeft((hash ^ (long) WORD.get(bytes, at)) * 0x9E3779B97F4A7C15L, 29);
    }
    for (; at < offset + length; at++) {
      hash = Long.rotateLeft(hash, 8) ^ (bytes[at] & 0xff);
    }
    return (int) ValueFilter.mix(hash);
  }
}
