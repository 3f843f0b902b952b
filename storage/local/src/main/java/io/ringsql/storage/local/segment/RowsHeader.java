package io.ringsql.storage.local.segment;

import io.ringsql.storage.codec.Decoder;
import io.ringsql.storage.codec.Encoder;
import io.ringsql.storage.local.format.Keys;
import io.ringsql.storage.schema.TableColumn;
import io.ringsql.storage.type.ScalarType;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Describes some live rows that are held by column. Their keys are not stored, since the key
 * columns give them, except for a few that narrow a search.
 *
 * @param keys the key of every {@code keyStep}th row, from the first
 * @param validFrom the millisecond from which the rows read like this
 * @param validUntil the millisecond at which the first of their cells expires
 * @param summaries by {@linkplain #slot slot}, for the columns that are held
 */
@SuppressWarnings("ArrayRecordComponent")
record RowsHeader(
    int size,
    int keyStep,
    List<byte[]> keys,
    byte[] lastKey,
    long validFrom,
    long validUntil,
    @Nullable ColumnSummary[] summaries) {
  /** Holds when each row's next cell expires, or null for never. */
  static final TableColumn EXPIRY =
      new TableColumn(-1, "expiry", ScalarType.BIGINT, TableColumn.Role.REGULAR, false);

  private static final int KEY_OVERHEAD_BYTES = 24;
  private static final int SUMMARY_BYTES = 128;

  /** Returns the number under which a column is stored. */
  static int slot(TableColumn column) {
    return column.id() + 2;
  }

  static RowsHeader read(Decoder in) {
    return new RowsHeader(
        in.readVarInt(),
        in.readVarInt(),
        in.readList(in::readBytes),
        in.readBytes(),
        in.readLong(),
        in.readLong(),
        readSummaries(in));
  }

  private static @Nullable ColumnSummary[] readSummaries(Decoder in) {
    @Nullable ColumnSummary[] summaries = new ColumnSummary[in.readVarInt()];
    for (int slot = 0; slot < summaries.length; slot++) {
      summaries[slot] = in.readBoolean() ? ColumnSummary.read(in) : null;
    }
    return summaries;
  }

  void write(Encoder out) {
    out.writeVarLong(size).writeVarLong(keyStep).writeList(keys, out::writeBytes);
    out.writeBytes(lastKey).writeLong(validFrom).writeLong(validUntil);
    out.writeVarLong(summaries.length);
    for (ColumnSummary summary : summaries) {
      out.writeOptional(summary, present -> present.write(out));
    }
  }

  /** Returns how many of the listed keys are below one. */
  int keysBelow(byte[] key) {
    int found = Collections.binarySearch(keys, key, Keys::compare);
    return found >= 0 ? found : -found - 1;
  }

  long heapBytes() {
    long bytes = (long) SUMMARY_BYTES * summaries.length + lastKey.length;
    for (byte[] key : keys) {
      bytes += key.length + KEY_OVERHEAD_BYTES;
    }
    return bytes;
  }
}
