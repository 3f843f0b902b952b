package io.ringsql.storage.local.format;

import io.ringsql.storage.codec.Decoder;
import io.ringsql.storage.codec.Encoder;
import io.ringsql.storage.schema.TableColumn;
import io.ringsql.storage.type.Bytes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One column's stored value, or the row marker.
 *
 * @param value null if the cell was deleted
 */
record Cell(int slot, Stamp stamp, @Nullable Bytes value) {
  /** The slot of the empty cell that keeps an inserted row alive. */
  static final int MARKER = 0;

  static int slot(TableColumn column) {
    return column.id() + 1;
  }

  static Cell read(Decoder in, Stamp stamp) {
    int slot = in.readVarInt();
    int length = in.readVarInt() - 1;
    return new Cell(slot, stamp, length < 0 ? null : in.readRaw(length));
  }

  static void skip(Decoder in) {
    in.readVarInt();
    in.skip(Math.max(in.readVarInt() - 1, 0));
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

  /** Returns the cell that wins each slot, in the order of the slots. */
  static List<Cell> winners(List<Cell> rivals) {
    Cell[] ranked = rivals.toArray(new Cell[0]);
    Arrays.sort(ranked, Cell::compare);
    List<Cell> winners = new ArrayList<>(ranked.length);
    for (int i = 0; i < ranked.length; i++) {
      if (i + 1 == ranked.length || ranked[i + 1].slot != ranked[i].slot) {
        winners.add(ranked[i]);
      }
    }
    return winners;
  }

  /** A total order, which is what makes merging independent of the order of writes. */
  private static int compare(Cell left, Cell right) {
    if (left.slot != right.slot) {
      return Integer.compare(left.slot, right.slot);
    } else if (left.stamp.timestamp() != right.stamp.timestamp()) {
      return Long.compare(left.stamp.timestamp(), right.stamp.timestamp());
    } else if ((left.value == null) != (right.value == null)) {
      return left.value == null ? 1 : -1;
    }
    int byStamp = left.stamp.compareTo(right.stamp);
    return byStamp != 0 ? byStamp : compareValues(left, right);
  }

  private static int compareValues(Cell left, Cell right) {
    return left.value == null || right.value == null ? 0 : left.value.compareTo(right.value);
  }
}
