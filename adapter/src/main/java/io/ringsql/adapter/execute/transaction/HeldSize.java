package io.ringsql.adapter.execute.transaction;

import io.ringsql.adapter.execute.memory.HeapSize;
import io.ringsql.storage.type.DataType;
import io.ringsql.storage.write.RowId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How much of a transaction something takes up.
 *
 * @param bytes about what it adds to the commit
 * @param heap about what it takes in memory, with the copies that its commit will make
 */
record HeldSize(long bytes, long heap) {
  static final HeldSize NONE = new HeldSize(0, 0);
  private static final HeldSize CELL = new HeldSize(8, 128);
  private static final HeldSize ROW = new HeldSize(32, 1100);
  private static final long INDEX_ENTRY_HEAP = 200;

  /** Returns the size of a cell or an element. */
  static HeldSize ofValue(DataType type, @Nullable Object value) {
    if (value == null) {
      return CELL;
    }
    long bytes = type.encodedLength(value);
    return CELL.plus(new HeldSize(bytes, bytes + HeapSize.of(value)));
  }

  /** Returns the size of a row without its cells. */
  static HeldSize ofKey(RowId row) {
    long bytes = row.partition().bytes().length;
    for (int i = 0; i < row.clustering().size(); i++) {
      bytes += row.table().clustering().get(i).type().encodedLength(row.clustering().get(i));
    }
    return ROW.plus(
        new HeldSize(
            bytes, bytes + HeapSize.of(row.partition().values()) + HeapSize.of(row.clustering())));
  }

  /** Indexes add nothing to the commit. */
  static HeldSize ofIndexes(List<HeldIndex> indexes) {
    return new HeldSize(0, INDEX_ENTRY_HEAP * indexes.stream().mapToLong(HeldIndex::entries).sum());
  }

  /** Returns about the most heap that a write takes up, if it replaces nothing. */
  static long heapOfWrite(long bytes, int changes) {
    return 3 * bytes + 2 * ROW.heap * changes;
  }

  HeldSize plus(HeldSize other) {
    return new HeldSize(bytes + other.bytes, heap + other.heap);
  }

  HeldSize minus(HeldSize other) {
    return new HeldSize(bytes - other.bytes, heap - other.heap);
  }
}
