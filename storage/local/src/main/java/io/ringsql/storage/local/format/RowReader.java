package io.ringsql.storage.local.format;

import static java.util.Objects.requireNonNull;

import io.ringsql.storage.codec.Decoder;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.key.PartitionKey;
import io.ringsql.storage.read.Selector;
import io.ringsql.storage.read.StoreAggregate;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableColumn;
import io.ringsql.storage.vector.ValueBytes;
import io.ringsql.storage.vector.VectorBuilder;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A view of one stored row after another, which decodes a value only when it is asked for. Not
 * thread-safe.
 */
public final class RowReader {
  private static final byte[] NO_BYTES = {};
  private static final PackedRows NO_ROWS = new PackedRows();

  private final Table table;
  private final long nowMillis;

  /** The marker's slot and those of regular columns: a dropped column keeps no row alive. */
  private final boolean[] keepsRowAlive;

  private final boolean[] holdsClustering;

  // By slot, where the current row's live cells are. A null stamp means that there is none.
  private final @Nullable Stamp[] stamps;
  private final int[] offsets;
  private final int[] lengths;

  /** By slot, a key column's place in its part of the key. */
  private final int[] keyIndexes;

  /** By slot, the columns of the current row that have cells with paths. */
  private Map<Integer, ElementMap> edited = Map.of();

  /** By slot, the values that {@link #sharedCell} has decoded from the current entry. */
  private final Map<Integer, @Nullable Object> decoded = new HashMap<>(0);

  /** A reader at the static cells of the current row's partition, if it has any. */
  private @Nullable RowReader statics;

  private PackedRows rows = NO_ROWS;
  private int row;

  /** The array that holds the current row. */
  private byte[] bytes = NO_BYTES;

  /** A copy of the current row's key, made only if it is needed. */
  private byte @Nullable [] key;

  private long latestTimestamp;
  private long lastExpiry;
  private long nextExpiry;
  private byte[] partition = NO_BYTES;
  private @Nullable List<Object> partitionValues;

  /** Makes a reader for which cells expire as of {@code now}. */
  public RowReader(Table table, Instant now) {
    this.table = table;
    this.nowMillis = now.toEpochMilli();
    int slots = table.nextColumnId() + 1;
    keepsRowAlive = new boolean[slots];
    holdsClustering = new boolean[slots];
    stamps = new Stamp[slots];
    offsets = new int[slots];
    lengths = new int[slots];
    keyIndexes = new int[slots];
    keepsRowAlive[Cell.MARKER] = true;
    for (TableColumn column : table.columns()) {
      keepsRowAlive[Cell.slot(column)] = !column.isKey();
    }
    for (int i = 0; i < table.partitionKey().size(); i++) {
      keyIndexes[Cell.slot(table.partitionKey().get(i))] = i;
    }
    for (int i = 0; i < table.clustering().size(); i++) {
      keyIndexes[Cell.slot(table.clustering().get(i))] = i;
      holdsClustering[Cell.slot(table.clustering().get(i))] = true;
    }
  }

  /**
   * Moves to a row, and says whether it is live.
   *
   * @param deletedAt the timestamp of the deletion that covers the row. The row's own tombstone has
   *     already removed the cells that it covers
   */
  public boolean moveTo(PackedRows rows, int row, long deletedAt) {
    this.rows = rows;
    this.row = row;
    bytes = rows.bytes();
    key = null;
    if (!isStillInPartition()) {
      partition = Keys.partitionOf(key());
      partitionValues = null;
    }
    Arrays.fill(stamps, null);
    boolean rowIsLive = false;
    Decoder in = new Decoder(bytes, rows.valueStart(row), rows.end(row));
    latestTimestamp = StoredRow.readHeader(in);
    boolean withPaths = StoredRow.hasPaths(bytes[rows.valueStart(row)]);
    edited = Map.of();
    decoded.clear();
    lastExpiry = Long.MIN_VALUE;
    nextExpiry = Long.MAX_VALUE;
    while (in.remaining() > 0) {
      Stamp stamp = Stamp.read(in);
      latestTimestamp = Math.max(latestTimestamp, stamp.timestamp());
      boolean live = stamp.isLive(deletedAt, nowMillis);
      if (stamp.expiresAt() != Stamp.NEVER && stamp.timestamp() > deletedAt) {
        nextExpiry = live ? Math.min(nextExpiry, stamp.expiresAt()) : nextExpiry;
        lastExpiry = live ? lastExpiry : Math.max(lastExpiry, stamp.expiresAt());
      }
      for (int cells = in.readVarInt(); cells > 0; cells--) {
        int slot = in.readVarInt();
        int pathLength = withPaths ? in.readVarInt() - 1 : -1;
        if (pathLength > 0) {
          in.skip(pathLength);
        }
        int length = in.readVarInt() - 1;
        int offset = in.skip(Math.max(length, 0));
        if (length >= 0
            && pathLength < 0
            && slot < stamps.length
            && (live || holdsClustering[slot])) {
          stamps[slot] = stamp;
          offsets[slot] = offset;
          lengths[slot] = length;
          rowIsLive |= keepsRowAlive[slot];
        }
      }
    }
    return withPaths ? overlayElements(deletedAt) : rowIsLive;
  }

  /** Applies the current row's cells with paths, and says whether the row is then live. */
  private boolean overlayElements(long deletedAt) {
    Map<Integer, TableColumn> columns = new HashMap<>();
    table.columns().stream()
        .filter(column -> column.type().isMultiCell())
        .forEach(column -> columns.put(Cell.slot(column), column));
    Map<Integer, ElementMap> found = new HashMap<>();
    for (Cell cell : rows.get(row).cells()) {
      TableColumn column = columns.get(cell.slot());
      if (column != null && cell.path() != null) {
        found
            .computeIfAbsent(cell.slot(), slot -> ownElements(column))
            .overlay(cell, cell.stamp().isLive(deletedAt, nowMillis));
      }
    }
    found.forEach((slot, elements) -> stamps[slot] = elements.isEmpty() ? null : elements.latest());
    edited = found;
    return IntStream.range(0, stamps.length)
        .anyMatch(slot -> stamps[slot] != null && keepsRowAlive[slot]);
  }

  /** Has this reader's rows show the static cells at which {@code shared} stands, or none. */
  public void showStatics(@Nullable RowReader shared) {
    statics = shared;
  }

  public boolean showsStatics() {
    return statics != null;
  }

  public boolean moveTo(StoredRow single, long deletedAt) {
    return moveTo(PackedRows.of(List.of(single)), 0, deletedAt);
  }

  /**
   * Moves to a row, and says whether it is live, or might be by a field that a user type has gained
   * since this reader's schema.
   */
  public boolean mayBeLive(StoredRow single, long deletedAt) {
    return moveTo(single, deletedAt)
        || (!edited.isEmpty()
            && single.cells().stream().anyMatch(cell -> isLiveUserValue(cell, deletedAt)));
  }

  private boolean isLiveUserValue(Cell cell, long deletedAt) {
    ElementMap elements = edited.get(cell.slot());
    return elements != null
        && elements.isOfUserType()
        && cell.value() != null
        && cell.stamp().isLive(deletedAt, nowMillis);
  }

  /** Returns the {@linkplain StoredRow#size size} of the current row, without static cells. */
  public int size() {
    return rows.end(row) - rows.keyStart(row);
  }

  /** Returns about what a column's value takes besides {@link #size}, as a static one does. */
  public int sharedSize(TableColumn column) {
    RowReader holder = holderOf(column);
    int slot = Cell.slot(column);
    if (statics == null || !column.isStatic() || holder.stamps[slot] == null) {
      return 0;
    }
    return holder.edited.containsKey(slot) ? holder.size() : holder.lengths[slot];
  }

  /** Returns the prefix that the keys of the current row's partition share. */
  public byte[] partition() {
    return partition;
  }

  public @Nullable Object value(TableColumn column) {
    return switch (column.role()) {
      case PARTITION_KEY -> partitionValues().get(keyIndexes[Cell.slot(column)]);
      case CLUSTERING -> ClusteringCodec.isKeptInCell(column) ? cell(column) : clustering(column);
      case REGULAR -> cell(column);
      case STATIC -> statics == null ? cell(column) : statics.sharedCell(column);
    };
  }

  public boolean isNull(TableColumn column) {
    return column.isKey()
        ? column.role() == TableColumn.Role.CLUSTERING && isAtStatics()
        : holderOf(column).stamps[Cell.slot(column)] == null;
  }

  /** Adds a column's value to a key. Equal values that are spelled differently stay apart. */
  public void addTo(GroupKey group, TableColumn column) {
    int slot = Cell.slot(column);
    if (stamps[slot] != null && edited.isEmpty()) {
      group.add(bytes, offsets[slot], lengths[slot]);
      return;
    }
    Object value = value(column);
    if (value == null) {
      group.addNull();
    } else {
      byte[] encoded = column.type().encode(value);
      group.add(encoded, 0, encoded.length);
    }
  }

  /** Adds a column's value to a vector. */
  public void addTo(VectorBuilder vector, TableColumn column) {
    int slot = Cell.slot(column);
    if (stamps[slot] != null && edited.isEmpty()) {
      PackedCells.add(vector, column.type(), bytes, offsets[slot], lengths[slot]);
    } else {
      vector.add(value(column));
    }
  }

  /** Adds the bytes of a column's value. */
  public void addTo(ValueBytes values, TableColumn column) {
    int slot = Cell.slot(column);
    if (stamps[slot] != null && edited.isEmpty()) {
      values.add(bytes, offsets[slot], lengths[slot]);
      return;
    }
    Object value = value(column);
    if (value == null) {
      values.addNull();
    } else {
      values.add(column.type().encode(value));
    }
  }

  /** Returns the length of a value that is in one cell of the row, or else 0. */
  public int cellLength(TableColumn column) {
    int slot = Cell.slot(column);
    return stamps[slot] == null ? 0 : lengths[slot];
  }

  /**
   * Returns when the row's last expired cell expired, in milliseconds, or the least long. From then
   * until {@link #nextExpiry}, the row reads as it does now.
   */
  public long lastExpiry() {
    return lastExpiry;
  }

  /** Returns when the row's next live cell expires, in milliseconds, or the greatest long. */
  public long nextExpiry() {
    return nextExpiry;
  }

  public @Nullable Object select(Selector selector) {
    if (!(selector.kind() instanceof Selector.Aspect aspect)) {
      return ((StoreAggregate) selector.kind()).ofOneRow(value(selector.column()));
    }
    TableColumn column = selector.column();
    Stamp stamp = holderOf(column).stamps[column.isKey() ? Cell.MARKER : Cell.slot(column)];
    return switch (aspect) {
      case VALUE -> value(column);
      // As on Cassandra, a counter shows none.
      case WRITE_TIME -> stamp == null || column.isCounter() ? null : stamp.timestamp();
      case TTL -> stamp == null || stamp.expiresAt() == Stamp.NEVER ? null : secondsLeft(stamp);
      case EXPIRY -> stamp == null || stamp.expiresAt() == Stamp.NEVER ? null : stamp.expiresAt();
      case ROW_WRITE_TIME -> latestTimestamp;
      case ELEMENT_WRITE_TIMES ->
          stamp == null ? null : elements(column).ofEachStamp(Stamp::timestamp);
      case ELEMENT_EXPIRIES ->
          stamp == null ? null : elements(column).ofEachStamp(Stamp::expiresAt);
    };
  }

  /** Says whether the elements of a column's value expire at different times. */
  public boolean expiresInParts(TableColumn column) {
    ElementMap elements = holderOf(column).edited.get(Cell.slot(column));
    return elements != null && elements.expiresInParts();
  }

  ElementMap elements(TableColumn column) {
    if (!column.type().isMultiCell()) {
      throw SqlState.INVALID_ARGUMENT.error("Column '%s' is kept in one cell", column.name());
    }
    return holderOf(column).ownElements(column);
  }

  private ElementMap ownElements(TableColumn column) {
    ElementMap known = edited.get(Cell.slot(column));
    Stamp stamp = stamps[Cell.slot(column)];
    if (known != null) {
      return known;
    }
    return stamp == null
        ? new ElementMap(column.type())
        : new ElementMap(column.type(), requireNonNull(cell(column)), stamp);
  }

  private RowReader holderOf(TableColumn column) {
    return statics != null && column.isStatic() ? statics : this;
  }

  /** Static cells alone make a row without clustering values. */
  private boolean isAtStatics() {
    return table.nullableKeys() && Keys.isStatic(key());
  }

  private int secondsLeft(Stamp stamp) {
    return (int) Math.min((stamp.expiresAt() - nowMillis + 999) / 1000, Integer.MAX_VALUE);
  }

  private @Nullable Object cell(TableColumn column) {
    int slot = Cell.slot(column);
    if (stamps[slot] == null) {
      return null;
    }
    ElementMap elements = edited.isEmpty() ? null : edited.get(slot);
    return elements != null
        ? elements.value()
        : column.type().decode(bytes, offsets[slot], lengths[slot]);
  }

  /** Decodes a static value once for all rows of its partition. */
  private @Nullable Object sharedCell(TableColumn column) {
    return decoded.computeIfAbsent(Cell.slot(column), slot -> cell(column));
  }

  private boolean isStillInPartition() {
    int start = rows.keyStart(row);
    int end = Math.min(start + partition.length, rows.valueStart(row));
    return partition.length > 0 && Arrays.equals(bytes, start, end, partition, 0, partition.length);
  }

  private byte[] key() {
    if (key == null) {
      key = rows.key(row);
    }
    return key;
  }

  private @Nullable Object clustering(TableColumn column) {
    if (isAtStatics()) {
      return null;
    }
    byte[] key = key();
    int start = partition.length;
    for (int i = 0; i < keyIndexes[Cell.slot(column)]; i++) {
      start = ClusteringCodec.end(table.clustering().get(i), key, start);
    }
    return ClusteringCodec.decode(column, key, start, ClusteringCodec.end(column, key, start));
  }

  private List<Object> partitionValues() {
    if (partitionValues == null) {
      partitionValues =
          PartitionKey.decode(table, Keys.atPartitionKey(partition).readBytes()).values();
    }
    return partitionValues;
  }
}
