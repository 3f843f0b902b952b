package io.ringsql.storage.local.format;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Some of a row's values as they are stored, to find its group by without decoding them. One key is
 * filled again for each row, and only its copies are kept. Being comparable, keys whose hashes
 * collide cannot make a {@code HashMap} slow.
 */
public final class GroupKey implements Comparable<GroupKey> {
  private static final int NULL = -1;

  private byte[] bytes = {};
  private int size;
  private int hash;

  public void clear() {
    size = 0;
    hash = 0;
  }

  public GroupKey copy() {
    GroupKey copy = new GroupKey();
    copy.bytes = Arrays.copyOf(bytes, size);
    copy.size = size;
    copy.hash = hash;
    return copy;
  }

  public int size() {
    return size;
  }

  void addNull() {
    addLength(NULL);
  }

  void add(byte[] source, int offset, int length) {
    addLength(length);
    for (int i = offset; i < offset + length; i++) {
      bytes[size++] = source[i];
      hash = 257 * hash + source[i];
    }
  }

  private void addLength(int length) {
    int needed = size + Integer.BYTES + Math.max(length, 0);
    if (needed > bytes.length) {
      bytes = Arrays.copyOf(bytes, 2 * needed);
    }
    for (int shift = 0; shift < Integer.SIZE; shift += Byte.SIZE) {
      bytes[size++] = (byte) (length >> shift);
    }
    hash = 257 * hash + length;
  }

  @Override
  public int compareTo(GroupKey other) {
    return Arrays.compare(bytes, 0, size, other.bytes, 0, other.size);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof GroupKey that
        && Arrays.equals(bytes, 0, size, that.bytes, 0, that.size);
  }

  @Override
  public int hashCode() {
    return hash;
  }
}
