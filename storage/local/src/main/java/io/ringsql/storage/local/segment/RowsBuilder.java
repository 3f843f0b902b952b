package io.ringsql.storage.local.segment;

import io.ringsql.storage.codec.Encoder;
import io.ringsql.storage.local.format.RowReader;
import io.ringsql.storage.local.replica.ReplicaBatch;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableColumn;
import io.ringsql.storage.vector.ColumnVector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns live rows, which come in key order, into encoded columns. It is used once. */
final class RowsBuilder {
  private final Table table;
  private final int keyStep;
  private final ColumnBuilder[] columns;
  private final ColumnBuilder expiries = new ColumnBuilder(RowsHeader.EXPIRY);
  private final List<byte[]> keys = new ArrayList<>();
  private byte[] lastKey = {};
  private int size;
  private long bytes;
  private long validFrom = Long.MIN_VALUE;
  private long validUntil = Long.MAX_VALUE;

  /** A header, and by slot the columns that it describes. */
  @SuppressWarnings("ArrayRecordComponent")
  record Built(RowsHeader header, byte[] @Nullable [] columns) {
    long bytes() {
      return Arrays.stream(columns).mapToLong(column -> column == null ? 0 : column.length).sum();
    }
  }

  RowsBuilder(Table table, int keyStep) {
    this.table = table;
    this.keyStep = keyStep;
    this.columns =
        table.columns().stream()
            .filter(ColumnBuilder::canHold)
            .map(ColumnBuilder::new)
            .toArray(ColumnBuilder[]::new);
  }

  int size() {
    return size;
  }

  /** Returns about how much heap the values take. */
  long bytes() {
    return bytes;
  }

  /** Adds a batch's row if it is live, and says whether it is. */
  boolean add(RowReader reader, ReplicaBatch batch, int row, byte[] key) {
    boolean live = reader.moveTo(batch.rows(), row, batch.deletions().timestampAt(key));
    validFrom = Math.max(validFrom, reader.lastExpiry());
    if (live) {
      for (ColumnBuilder column : columns) {
        bytes += column.add(reader, key.length);
      }
      endRow(key, reader.nextExpiry() == Long.MAX_VALUE ? null : reader.nextExpiry());
    }
    return live;
  }

  /** Returns what adds one of some other rows, given its position there. */
  IntConsumer copierFrom(ColumnarRows source) {
    validFrom = Math.max(validFrom, source.header().validFrom());
    @Nullable ColumnVector[] vectors = new ColumnVector[columns.length];
    for (int i = 0; i < columns.length; i++) {
      TableColumn column = columns[i].column();
      vectors[i] = source.holds(column) ? source.column(column).decode(null) : null;
    }
    ColumnVector expiry = source.column(RowsHeader.EXPIRY).decode(null);
    return row -> {
      for (int i = 0; i < columns.length; i++) {
        ColumnVector vector = vectors[i];
        if (vector == null) {
          columns[i].leaveOut();
        } else {
          columns[i].add(vector.get(row));
        }
      }
      endRow(source.key(row), (Long) expiry.get(row));
    };
  }

  Built build() {
    int slots = table.nextColumnId() + 2;
    @Nullable ColumnSummary[] summaries = new ColumnSummary[slots];
    byte[] @Nullable [] encoded = new byte[slots][];
    Stream.concat(Stream.of(expiries), Arrays.stream(columns))
        .filter(ColumnBuilder::isHeld)
        .forEach(
            column -> {
              Encoder out = new Encoder();
              int slot = RowsHeader.slot(column.column());
              summaries[slot] = column.write(out);
              encoded[slot] = out.toArray();
            });
    return new Built(
        new RowsHeader(size, keyStep, keys, lastKey, validFrom, validUntil, summaries), encoded);
  }

  private void endRow(byte[] key, @Nullable Long expiry) {
    expiries.add(expiry);
    validUntil = expiry == null ? validUntil : Math.min(validUntil, expiry);
    if (size++ % keyStep == 0) {
      keys.add(key);
    }
    lastKey = key;
  }
}
