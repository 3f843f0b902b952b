package io.ringsql.storage.local.format;

import io.ringsql.storage.codec.Decoder;
import io.ringsql.storage.codec.Encoder;
import io.ringsql.storage.schema.Column;
import io.ringsql.storage.type.Bytes;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/**
 * One column's stored value, or the row marker.
 *
 * @param value null if the cell was deleted
 */
record Cell(int slot, Stamp stamp, @Nullable Bytes value) {
  /** The slot of the empty cell that keeps an inserted row alive. */
  static final int MARKER = 0;

  private static final Comparator<Cell> PRECEDENCE =
      Comparator.<Cell>comparingLong(cell -> cell.stamp.timestamp())
          .thenComparing(cell -> cell.value == null)
          .thenComparing(Cell::stamp)
          .thenComparing(Cell::compareValues);

  static int slot(Column column) {
    return column.id() + 1;
  }

  static Cell read(Decoder in, Stamp stamp) {
    int slot = in.readVarInt();
    int length = in.readVarInt() - 1;
    return new Cell(slot, stamp, length < 0 ? null : in.readRaw(length));
  }

  static void write(Encoder out, int slot, byte @Nullable [] value) {
    out.writeVarLong(slot).writeVarLong(value == null ? 0 : value.length + 1L);
    if (value != null) {
      out.writeRaw(value);
    }
  }

  void write(Encoder out) {
    write(out, slot, value == null ? null : value.toArray());
  }

  /** Picks by a total order, which is what makes merging independent of the order of writes. */
  static Cell winner(Cell left, Cell right) {
    return PRECEDENCE.compare(left, right) >= 0 ? left : right;
  }

  private static int compareValues(Cell left, Cell right) {
    return left.value == null || right.value == null ? 0 : left.value.compareTo(right.value);
  }
}
