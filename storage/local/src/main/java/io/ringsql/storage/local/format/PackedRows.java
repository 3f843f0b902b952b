package io.ringsql.storage.local.format;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.AbstractList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.RandomAccess;

/**
 * Stored rows, one after another in a single array, so that a scan makes no object for a row. A
 * {@link RowReader} reads them in place, and {@link #get} makes a copy.
 */
public final class PackedRows extends AbstractList<StoredRow> implements RandomAccess {
  /** A key or a value that can copy itself, as RocksDB's iterators do. */
  public interface Part {
    /** Copies as much as there is room for, and returns the whole length. */
    int copyTo(byte[] target, int offset, int room);
  }

  private byte[] bytes;

  /** Row i has its key from bound 2i, its value from bound 2i + 1, and ends at bound 2i + 2. */
  private int[] bounds;

  private int size;

  public PackedRows() {
    // Doubled ten times, this is just under the 512 KiB from which a small heap's G1 takes an
    // array for humongous, and starts a marking cycle.
    this(4, 500);
  }

  private PackedRows(int rows, int length) {
    bounds = new int[2 * rows + 1];
    bytes = new byte[length];
  }

  public static PackedRows of(List<StoredRow> rows) {
    if (rows instanceof PackedRows packed) {
      return packed;
    }
    int length = 0;
    for (StoredRow row : rows) {
      length = Math.addExact(length, row.size());
    }
    PackedRows packed = new PackedRows(rows.size(), length);
    rows.forEach(packed::add);
    return packed;
  }

  @Override
  public boolean add(StoredRow row) {
    int keyStart = bounds[2 * size];
    int valueStart = keyStart + row.key().length;
    reserve(keyStart + row.size());
    System.arraycopy(row.key(), 0, bytes, keyStart, row.key().length);
    System.arraycopy(row.value(), 0, bytes, valueStart, row.value().length);
    endRow(valueStart, keyStart + row.size());
    return true;
  }

  /** Adds a row, and returns its {@linkplain StoredRow#size size}. */
  public int add(Part key, Part value) {
    int keyStart = bounds[2 * size];
    int valueStart = copy(key, keyStart);
    int end = copy(value, valueStart);
    endRow(valueStart, end);
    return end - keyStart;
  }

  @Override
  public StoredRow get(int row) {
    return new StoredRow(key(row), Arrays.copyOfRange(bytes, valueStart(row), end(row)));
  }

  public byte[] key(int row) {
    return Arrays.copyOfRange(bytes, keyStart(Objects.checkIndex(row, size)), valueStart(row));
  }

  @Override
  public int size() {
    return size;
  }

  /** Returns the sum of the rows' {@linkplain StoredRow#size sizes}. */
  public int totalBytes() {
    return bounds[2 * size];
  }

  /** Feeds a hash with bytes that only equal rows give. */
  public void addTo(MessageDigest hash) {
    ByteBuffer layout = ByteBuffer.allocate((2 * size + 1) * Integer.BYTES);
    layout.asIntBuffer().put(size).put(bounds, 1, 2 * size);
    hash.update(layout);
    hash.update(bytes, 0, bounds[2 * size]);
  }

  byte[] bytes() {
    return bytes;
  }

  int keyStart(int row) {
    return bounds[2 * row];
  }

  int valueStart(int row) {
    return bounds[2 * row + 1];
  }

  int end(int row) {
    return bounds[2 * row + 2];
  }

  private int copy(Part part, int start) {
    int end = start + part.copyTo(bytes, start, bytes.length - start);
    if (end > bytes.length) {
      reserve(end);
      part.copyTo(bytes, start, end - start);
    }
    return end;
  }

  private void reserve(int length) {
    if (length > bytes.length) {
      bytes = Arrays.copyOf(bytes, Math.max(length, 2 * bytes.length));
    }
  }

  private void endRow(int valueStart, int end) {
    if (2 * size + 2 >= bounds.length) {
      bounds = Arrays.copyOf(bounds, 2 * bounds.length + 1);
    }
    bounds[2 * size + 1] = valueStart;
    bounds[2 * size + 2] = end;
    size++;
  }
}
