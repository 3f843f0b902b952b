package io.ringsql.storage.local.format;

import io.ringsql.storage.codec.Decoder;
import io.ringsql.storage.codec.Encoder;
import io.ringsql.storage.schema.TableColumn;
import io.ringsql.storage.type.Bytes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One column's stored value, one element of it, or the row marker.
 *
 * @param path names an element within its column; null for the whole value
 * @param value null if the cell was deleted
 */
record Cell(int slot, @Nullable Bytes path, Stamp stamp, @Nullable Bytes value) {
  /** The slot of the empty cell that keeps an inserted row alive. */
  static final int MARKER = 0;

  /** About what an element takes besides its path and value, since each may have its own stamp. */
  private static final int ELEMENT_BYTES = 16;

  private static final Comparator<@Nullable Bytes> ABSENT_FIRST =
      Comparator.nullsFirst(Comparator.<Bytes>naturalOrder());

  static int slot(TableColumn column) {
    return column.id() + 1;
  }

  static Cell read(Decoder in, Stamp stamp, boolean withPath) {
    int slot = in.readVarInt();
    return new Cell(slot, withPath ? readOptional(in) : null, stamp, readOptional(in));
  }

  /** Passes over a cell, and says whether it has a value. */
  static boolean skip(Decoder in, boolean withPath) {
    in.readVarInt();
    if (withPath) {
      in.skip(Math.max(in.readVarInt() - 1, 0));
    }
    int length = in.readVarInt() - 1;
    in.skip(Math.max(length, 0));
    return length >= 0;
  }

  /** Writes a cell of a row that has no paths. */
  static void write(Encoder out, int slot, byte @Nullable [] value) {
    writeOptional(out.writeVarLong(slot), value);
  }

  void write(Encoder out, boolean withPath) {
    out.writeVarLong(slot);
    if (withPath) {
      writeOptional(out, path == null ? null : path.toArray());
    }
    writeOptional(out, value == null ? null : value.toArray());
  }

  /** Returns what counts against the limit on a row. */
  long size() {
    return (value == null ? 0L : value.length())
        + (path == null ? 0 : path.length() + ELEMENT_BYTES);
  }

  /**
   * Returns the cell that wins each slot and path, in their order, without the elements that a
   * whole value has replaced.
   */
  static List<Cell> winners(List<Cell> rivals) {
    Cell[] ranked = rivals.toArray(new Cell[0]);
    Arrays.sort(ranked, Cell::compare);
    List<Cell> winners = new ArrayList<>(ranked.length);
    Cell whole = null;
    for (int i = 0; i < ranked.length; i++) {
      Cell cell = ranked[i];
      if (i + 1 < ranked.length
          && ranked[i + 1].slot == cell.slot
          && Objects.equals(ranked[i + 1].path, cell.path)) {
        continue;
      }
      if (cell.path == null) {
        whole = cell;
        winners.add(cell);
      } else if (whole == null || !whole.replaces(cell)) {
        winners.add(cell);
      }
    }
    return winners;
  }

  /** As on Cassandra, an element outlives a value of its own timestamp, but not a deletion. */
  private boolean replaces(Cell element) {
    long later = element.stamp.timestamp();
    return slot == element.slot
        && (later < stamp.timestamp() || (later == stamp.timestamp() && value == null));
  }

  /** A total order, which is what makes merging independent of the order of writes. */
  private static int compare(Cell left, Cell right) {
    if (left.slot != right.slot) {
      return Integer.compare(left.slot, right.slot);
    } else if (!Objects.equals(left.path, right.path)) {
      return ABSENT_FIRST.compare(left.path, right.path);
    } else if (left.stamp.timestamp() != right.stamp.timestamp()) {
      return Long.compare(left.stamp.timestamp(), right.stamp.timestamp());
    } else if ((left.value == null) != (right.value == null)) {
      return left.value == null ? 1 : -1;
    }
    int byStamp = left.stamp.compareTo(right.stamp);
    return byStamp != 0 ? byStamp : ABSENT_FIRST.compare(left.value, right.value);
  }

  private static @Nullable Bytes readOptional(Decoder in) {
    int length = in.readVarInt() - 1;
    return length < 0 ? null : in.readRaw(length);
  }

  private static void writeOptional(Encoder out, byte @Nullable [] bytes) {
    out.writeVarLong(bytes == null ? 0 : bytes.length + 1L);
    if (bytes != null) {
      out.writeRaw(bytes);
    }
  }
}
