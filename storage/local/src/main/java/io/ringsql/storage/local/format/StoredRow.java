package io.ringsql.storage.local.format;

import io.ringsql.storage.codec.Decoder;
import io.ringsql.storage.codec.Encoder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * One row as a replica holds it, with its timestamps and tombstones. Equal contents have equal
 * bytes. Its arrays are never changed.
 */
public final class StoredRow {
  /** The deletion time of what was never deleted. It is below every write's timestamp. */
  public static final long NOT_DELETED = Long.MIN_VALUE;

  private static final int HAS_TOMBSTONE = 1;

  private final byte[] key;
  private final byte[] value;

  public StoredRow(byte[] key, byte[] value) {
    this.key = key;
    this.value = value;
  }

  public static StoredRow tombstone(byte[] key, long timestamp) {
    return new StoredRow(key, writeHeader(new Encoder(), timestamp).toArray());
  }

  /** Reads what {@link #write} wrote, and checks it, so that no bad row reaches the disk. */
  public static StoredRow read(Decoder in) {
    StoredRow row = new StoredRow(in.readBytes(), in.readBytes());
    Keys.partitionOf(row.key);
    row.mergeCellsInto(new HashMap<>());
    return row;
  }

  public void write(Encoder out) {
    out.writeBytes(key).writeBytes(value);
  }

  public byte[] key() {
    return key;
  }

  public byte[] value() {
    return value;
  }

  public int size() {
    return key.length + value.length;
  }

  /** Returns the highest timestamp of the row's cells, marker and tombstone, live or not. */
  public long latestTimestamp() {
    Map<Integer, Cell> cells = new HashMap<>();
    long deletedAt = mergeCellsInto(cells);
    return cells.values().stream()
        .mapToLong(cell -> cell.stamp().timestamp())
        .reduce(deletedAt, Math::max);
  }

  /** Merges two versions of one row. This is commutative, associative and idempotent. */
  public StoredRow merge(StoredRow other) {
    if (Arrays.equals(value, other.value)) {
      return this;
    }
    Map<Integer, Cell> winners = new TreeMap<>();
    long deletedAt = Math.max(mergeCellsInto(winners), other.mergeCellsInto(winners));
    return encode(deletedAt, winners.values(), Math.max(value.length, other.value.length));
  }

  /** Returns what a deletion leaves of this row, or null if that is nothing. */
  public @Nullable StoredRow newerThan(long timestamp) {
    Map<Integer, Cell> cells = new HashMap<>();
    long deletedAt = mergeCellsInto(cells);
    cells.values().removeIf(cell -> cell.stamp().timestamp() <= timestamp);
    return with(deletedAt > timestamp ? deletedAt : NOT_DELETED, cells.values());
  }

  /** Returns this row with other contents, or null if there are none. */
  @Nullable StoredRow with(long deletedAt, Collection<Cell> cells) {
    if (deletedAt == NOT_DELETED && cells.isEmpty()) {
      return null;
    }
    List<Cell> bySlot = cells.stream().sorted(Comparator.comparingInt(Cell::slot)).toList();
    return encode(deletedAt, bySlot, value.length);
  }

  private StoredRow encode(long deletedAt, Collection<Cell> bySlot, int expectedBytes) {
    Map<Stamp, List<Cell>> writes = new TreeMap<>();
    for (Cell cell : bySlot) {
      if (cell.stamp().timestamp() > deletedAt) {
        writes.computeIfAbsent(cell.stamp(), stamp -> new ArrayList<>()).add(cell);
      }
    }
    Encoder out = writeHeader(new Encoder(expectedBytes), deletedAt);
    writes.forEach((stamp, cells) -> stamp.write(out).writeList(cells, cell -> cell.write(out)));
    return new StoredRow(key, out.toArray());
  }

  /** Says whether any cell has a value, expired or not. */
  boolean hasValue() {
    Map<Integer, Cell> cells = new HashMap<>();
    mergeCellsInto(cells);
    return cells.values().stream().anyMatch(cell -> cell.value() != null);
  }

  static Encoder writeHeader(Encoder out, long deletedAt) {
    return deletedAt == NOT_DELETED
        ? out.writeByte(0)
        : out.writeByte(HAS_TOMBSTONE).writeLong(deletedAt);
  }

  /** Returns the timestamp of the row's own tombstone. */
  static long readHeader(Decoder in) {
    return switch (in.readByte()) {
      case 0 -> NOT_DELETED;
      case HAS_TOMBSTONE -> in.readLong();
      default -> throw in.corrupt("a row has unknown flags");
    };
  }

  /** Returns the timestamp of the row's own tombstone. */
  long mergeCellsInto(Map<Integer, Cell> winners) {
    Decoder in = new Decoder(value);
    long deletedAt = readHeader(in);
    while (in.remaining() > 0) {
      Stamp stamp = Stamp.read(in);
      for (int cells = in.readVarInt(); cells > 0; cells--) {
        Cell cell = Cell.read(in, stamp);
        winners.merge(cell.slot(), cell, Cell::winner);
      }
    }
    return deletedAt;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof StoredRow that
        && Arrays.equals(key, that.key)
        && Arrays.equals(value, that.value);
  }

  @Override
  public int hashCode() {
    return 31 * Arrays.hashCode(key) + Arrays.hashCode(value);
  }

  @Override
  public String toString() {
    return HexFormat.of().formatHex(key) + "=" + HexFormat.of().formatHex(value);
  }
}
