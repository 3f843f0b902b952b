package io.ringsql.storage.key;

import io.ringsql.storage.error.Limit;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableColumn;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The values that name one partition, with their bytes and token. Ordered by token, then bytes. */
public final class PartitionKey implements Comparable<PartitionKey> {
  /** A part of a composite key has two bytes of length before it and a zero byte after it. */
  private static final int PART_OVERHEAD = 3;

  private final List<Object> values;
  private final byte[] bytes;
  private final long token;

  private PartitionKey(List<Object> values, byte[] bytes) {
    this.values = values;
    this.bytes = bytes;
    // The least long is the exclusive start of the ring, so no key may have it.
    long hash = Murmur3.hash(bytes);
    this.token = hash == Long.MIN_VALUE ? Long.MAX_VALUE : hash;
  }

  /** Makes a key from one value for each of the table's partition key columns. */
  public static PartitionKey of(Table table, List<?> values) {
    List<TableColumn> columns = table.partitionKey();
    if (columns.size() == 1) {
      byte[] bytes = columns.get(0).type().encode(values.get(0));
      Limit.KEY_BYTES.check(bytes.length);
      return new PartitionKey(List.copyOf(values), bytes);
    }
    List<byte[]> parts = new ArrayList<>(columns.size());
    long length = 0;
    for (int i = 0; i < columns.size(); i++) {
      parts.add(columns.get(i).type().encode(values.get(i)));
      length += parts.get(i).length + (long) PART_OVERHEAD;
    }
    Limit.KEY_BYTES.check(length);
    ByteBuffer composite = ByteBuffer.allocate((int) length);
    for (byte[] part : parts) {
      composite.putShort((short) part.length).put(part).put((byte) 0);
    }
    return new PartitionKey(List.copyOf(values), composite.array());
  }

  /** Reads back what {@link #bytes()} gave. */
  public static PartitionKey decode(Table table, byte[] bytes) {
    List<TableColumn> columns = table.partitionKey();
    if (columns.size() == 1) {
      Object value = columns.get(0).type().decode(bytes, 0, bytes.length);
      return new PartitionKey(List.of(value), bytes.clone());
    }
    List<Object> values = new ArrayList<>(columns.size());
    int offset = 0;
    for (TableColumn column : columns) {
      int room = bytes.length - offset - PART_OVERHEAD;
      int length = room < 0 ? 0 : Short.toUnsignedInt(ByteBuffer.wrap(bytes).getShort(offset));
      if (length > room) {
        throw SqlState.CORRUPT_DATA.error("A key of %s is cut short", table.qualifiedName());
      }
      values.add(column.type().decode(bytes, offset + 2, length));
      offset += length + PART_OVERHEAD;
    }
    return new PartitionKey(List.copyOf(values), bytes.clone());
  }

  public List<Object> values() {
    return values;
  }

  /** Returns the key as Cassandra serializes it. */
  public byte[] bytes() {
    return bytes.clone();
  }

  /** Says whether the key has no bytes. No store holds such a partition. */
  public boolean isEmpty() {
    return bytes.length == 0;
  }

  public long token() {
    return token;
  }

  @Override
  public int compareTo(PartitionKey other) {
    return token != other.token
        ? Long.compare(token, other.token)
        : Arrays.compareUnsigned(bytes, other.bytes);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof PartitionKey that
        && token == that.token
        && Arrays.equals(bytes, that.bytes);
  }

  @Override
  public int hashCode() {
    return Long.hashCode(token);
  }

  @Override
  public String toString() {
    return values.toString();
  }
}
