package io.ringsql.storage.local.segment;

import static java.util.Objects.requireNonNull;

import io.ringsql.storage.codec.Decoder;
import io.ringsql.storage.key.PartitionKey;
import io.ringsql.storage.local.format.Keys;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableColumn;
import io.ringsql.storage.vector.EncodedColumn;
import io.ringsql.storage.vector.ValueCodec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

/** Live rows in key order, whose columns are loaded when they are asked for. */
record ColumnarRows(Table table, RowsHeader header, Function<TableColumn, EncodedColumn> columns) {
  static EncodedColumn decode(byte[] bytes, TableColumn column, int size) {
    return EncodedColumn.read(bytes, new Decoder(bytes), size, ValueCodec.of(column.type()));
  }

  int size() {
    return header.size();
  }

  boolean holds(TableColumn column) {
    return header.summaries()[RowsHeader.slot(column)] != null;
  }

  /** Takes a column that is held. */
  ColumnSummary summary(TableColumn column) {
    return requireNonNull(header.summaries()[RowsHeader.slot(column)]);
  }

  EncodedColumn column(TableColumn column) {
    return columns.apply(column);
  }

  byte[] key(int row) {
    return row % header.keyStep() == 0
        ? header.keys().get(row / header.keyStep())
        : new KeyColumns().key(row);
  }

  /** Returns how many rows lie before a position. */
  int rowsBefore(byte[] position) {
    if (size() == 0 || Keys.compare(position, header.lastKey()) > 0) {
      return size();
    }
    int listed = header.keysBelow(position);
    int high = Math.min(size() - 1, listed * header.keyStep());
    int low = listed == 0 ? 0 : (listed - 1) * header.keyStep() + 1;
    if (low == high
        || (listed < header.keys().size() && Arrays.equals(header.keys().get(listed), position))) {
      return high;
    }
    KeyColumns keys = new KeyColumns();
    while (low < high) {
      int middle = (low + high) >>> 1;
      int order = Keys.compare(keys.key(middle), position);
      if (order == 0) {
        return middle;
      } else if (order < 0) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  /** The loaded columns from which keys are made again. */
  private final class KeyColumns {
    private final EncodedColumn[] partition = load(table.partitionKey());
    private final EncodedColumn[] clustering = load(table.clustering());

    byte[] key(int row) {
      int[] position = {row};
      PartitionKey key = PartitionKey.of(table, values(partition, position));
      return Keys.row(table, Keys.partition(table.id(), key), values(clustering, position));
    }

    private EncodedColumn[] load(List<TableColumn> wanted) {
      EncodedColumn[] loaded = new EncodedColumn[wanted.size()];
      Arrays.setAll(loaded, i -> column(wanted.get(i)));
      return loaded;
    }

    private List<Object> values(EncodedColumn[] loaded, int[] position) {
      List<Object> values = new ArrayList<>(loaded.length);
      for (EncodedColumn column : loaded) {
        values.add(requireNonNull(column.decode(position).get(0)));
      }
      return values;
    }
  }
}
