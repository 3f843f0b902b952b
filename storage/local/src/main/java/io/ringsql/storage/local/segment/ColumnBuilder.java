package io.ringsql.storage.local.segment;

import static java.util.Objects.requireNonNull;

import io.ringsql.storage.codec.Encoder;
import io.ringsql.storage.local.format.PackedCells;
import io.ringsql.storage.local.format.RowReader;
import io.ringsql.storage.schema.TableColumn;
import io.ringsql.storage.type.ScalarType;
import io.ringsql.storage.vector.ColumnEncoder;
import io.ringsql.storage.vector.ColumnVector;
import io.ringsql.storage.vector.ValueBytes;
import io.ringsql.storage.vector.ValueCodec;
import io.ringsql.storage.vector.VectorBuilder;
import org.jspecify.annotations.Nullable;

/** Gathers one scalar column of a segment or an overlay. */
final class ColumnBuilder {
  /** A column with a longer value gains little, and is left to the rows. Keys are always held. */
  private static final int MAX_VALUE_BYTES = 4096;

  private static final int FIRST_CAPACITY = 256;

  private final TableColumn column;
  private final boolean packs;
  private final VectorBuilder vector = new VectorBuilder(FIRST_CAPACITY);
  private final ValueBytes values = new ValueBytes();
  private boolean held = true;
  private int valueBytes;

  ColumnBuilder(TableColumn column) {
    this.column = column;
    this.packs = PackedCells.packs(column.type());
  }

  static boolean canHold(TableColumn column) {
    return PackedCells.shown(column.type()) instanceof ScalarType;
  }

  TableColumn column() {
    return column;
  }

  boolean isHeld() {
    return held;
  }

  void leaveOut() {
    held = false;
  }

  /** Adds a row's value, and returns about how many bytes that took. */
  int add(RowReader row, int keyLength) {
    int length = column.isKey() && !packs ? keyLength : row.cellLength(column);
    if (!held || (length > MAX_VALUE_BYTES && !column.isKey())) {
      held = false;
      return 0;
    }
    if (packs) {
      row.addTo(vector, column);
    } else {
      row.addTo(values, column);
    }
    int bytes = packs ? Math.max(Long.BYTES, length) : Integer.BYTES + length;
    valueBytes += bytes;
    return bytes;
  }

  void add(@Nullable Object value) {
    if (packs) {
      vector.add(value);
      valueBytes += Long.BYTES;
    } else if (value == null) {
      values.addNull();
    } else {
      byte[] bytes = column.type().encode(value);
      values.add(bytes);
      valueBytes += Integer.BYTES + bytes.length;
    }
  }

  /** Writes the column, and returns its summary. */
  ColumnSummary write(Encoder out) {
    if (packs) {
      ColumnVector built = vector.build();
      ColumnEncoder.write(out, built, ValueCodec.of(column.type()));
      return summarize(built);
    }
    values.write(out);
    byte[] least = values.least();
    // The bytes of the other types sort as their values do.
    boolean ordered = column.type() != ScalarType.UUID && column.type() != ScalarType.TIMEUUID;
    return ColumnSummary.of(
        least != null, values.hasNulls(), least, ordered ? values.greatest() : null, valueBytes);
  }

  private ColumnSummary summarize(ColumnVector built) {
    int least = -1;
    int greatest = -1;
    boolean hasNulls = false;
    for (int i = 0; i < built.size(); i++) {
      if (built.isNull(i)) {
        hasNulls = true;
      } else if (least < 0) {
        least = i;
        greatest = i;
      } else if (VectorOrder.compare(built, column.type(), i, least) < 0) {
        least = i;
      } else if (VectorOrder.compare(built, column.type(), i, greatest) > 0) {
        greatest = i;
      }
    }
    return least < 0
        ? ColumnSummary.of(false, hasNulls, null, null, valueBytes)
        : ColumnSummary.of(
            true, hasNulls, bytesAt(built, least), bytesAt(built, greatest), valueBytes);
  }

  private byte[] bytesAt(ColumnVector built, int position) {
    return column.type().encode(requireNonNull(built.get(position)));
  }
}
