package io.ringsql.storage.local.format;

import io.ringsql.storage.codec.Decoder;
import io.ringsql.storage.codec.Encoder;
import io.ringsql.storage.key.Bound;
import io.ringsql.storage.key.PartitionKey;
import io.ringsql.storage.key.Slice;
import io.ringsql.storage.key.TokenRange;
import io.ringsql.storage.schema.Table;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Row keys, which are compared as unsigned bytes: table id, token, partition key, clustering
 * values. No part is a prefix of another of its kind, so the keys of a table, a partition or a
 * slice are each one {@link Span}.
 */
public final class Keys {
  /** Ends a partition's prefix, so that the key just past its rows still starts as they do. */
  private static final int ROWS = 1;

  /** Ends the key of a partition's static cells, in place of {@link #ROWS}. No slice covers it. */
  private static final int STATICS = 0;

  private Keys() {}

  public static Span table(long tableId) {
    return Span.startingWith(new Encoder().writeVarLong(tableId).toArray());
  }

  public static long tableId(byte[] key) {
    return new Decoder(key).readVarLong();
  }

  /** Returns the token of a row's key, or of the start of a deletion. */
  public static long tokenOf(byte[] key) {
    Decoder in = new Decoder(key);
    in.readVarLong();
    return in.readLong() ^ Long.MIN_VALUE;
  }

  /**
   * Returns the least token whose keys are not all below a position. After the table, it is the
   * last.
   */
  public static long tokenAt(long tableId, byte[] position) {
    byte[] table = table(tableId).start();
    if (!startsWith(position, table)) {
      return compare(position, table) < 0 ? Long.MIN_VALUE : Long.MAX_VALUE;
    }
    return tokenOf(Arrays.copyOf(position, table.length + Long.BYTES));
  }

  /** Returns what the keys of a token start with. */
  public static byte[] ofToken(long tableId, long token) {
    return token(tableId, token).toArray();
  }

  public static Span tokens(long tableId, TokenRange range) {
    return new Span(
        after(token(tableId, range.after()).toArray()),
        after(token(tableId, range.last()).toArray()));
  }

  /** Returns the prefix of the keys of a partition's rows. */
  public static byte[] partition(long tableId, PartitionKey key) {
    return token(tableId, key.token()).writeBytes(key.bytes()).writeByte(ROWS).toArray();
  }

  /** Returns the prefix of the partition that holds a key, or the start of a deletion. */
  public static byte[] partitionOf(byte[] key) {
    byte[] partition = Arrays.copyOf(key, partitionLength(key));
    partition[partition.length - 1] = ROWS;
    return partition;
  }

  /**
   * Returns the prefix of the partition that a position lies in or next to, or null if it is only a
   * token's.
   */
  public static byte @Nullable [] partitionAt(byte[] position) {
    // The position after a table is its id with one byte raised, which need not be a varint.
    if (position.length <= Long.BYTES) {
      return null;
    }
    Decoder in = new Decoder(position);
    in.readVarLong();
    return in.remaining() > Long.BYTES ? partitionOf(position) : null;
  }

  /** Returns the key of the static cells of the partition with this prefix. */
  public static byte[] statics(byte[] partition) {
    byte[] key = partition.clone();
    key[key.length - 1] = STATICS;
    return key;
  }

  public static boolean isStatic(byte[] key) {
    return key[key.length - 1] == STATICS && partitionLength(key) == key.length;
  }

  private static int partitionLength(byte[] key) {
    Decoder in = atPartitionKey(key);
    in.skip(in.readVarInt());
    in.readByte();
    return in.position();
  }

  /** Returns the key of a row or, given only some of its clustering values, a prefix of it. */
  public static byte[] row(Table table, byte[] partition, List<Object> clustering) {
    if (clustering.isEmpty()) {
      return partition;
    }
    Encoder out = new Encoder(partition.length + 32).writeRaw(partition);
    for (int i = 0; i < clustering.size(); i++) {
      out.writeRaw(ClusteringCodec.encode(table.clustering().get(i), clustering.get(i)));
    }
    return out.toArray();
  }

  public static Span slice(Table table, byte[] partition, Slice slice) {
    if (slice.isSingleRow(table)) {
      return Span.startingWith(row(table, partition, slice.start().prefix()));
    }
    return new Span(bound(table, partition, slice.start()), bound(table, partition, slice.end()));
  }

  /** Returns the least key that is above all those that start with {@code prefix}. */
  public static byte[] after(byte[] prefix) {
    int last = prefix.length - 1;
    while (prefix[last] == (byte) 0xff) {
      last--;
    }
    byte[] next = Arrays.copyOf(prefix, last + 1);
    next[last]++;
    return next;
  }

  public static int compare(byte[] left, byte[] right) {
    return Arrays.compareUnsigned(left, right);
  }

  public static boolean startsWith(byte[] key, byte[] prefix) {
    return key.length >= prefix.length
        && Arrays.equals(key, 0, prefix.length, prefix, 0, prefix.length);
  }

  /** Returns a decoder that stands at the length of the partition key. */
  static Decoder atPartitionKey(byte[] key) {
    Decoder in = new Decoder(key);
    in.readVarLong();
    in.skip(Long.BYTES);
    return in;
  }

  private static Encoder token(long tableId, long token) {
    return new Encoder().writeVarLong(tableId).writeLong(token ^ Long.MIN_VALUE);
  }

  private static byte[] bound(Table table, byte[] partition, Bound bound) {
    byte[] prefix = row(table, partition, bound.prefix());
    return bound.after() ? after(prefix) : prefix;
  }
}
