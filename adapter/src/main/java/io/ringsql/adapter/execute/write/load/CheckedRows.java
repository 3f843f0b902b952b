package io.ringsql.adapter.execute.write.load;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterators;
import io.ringsql.adapter.execute.buffer.RankedRowFile;
import io.ringsql.adapter.execute.buffer.RowFile;
import io.ringsql.adapter.execute.buffer.TemporaryRows;
import io.ringsql.storage.key.PartitionKey;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableColumn;
import io.ringsql.storage.type.DataType;
import io.ringsql.storage.type.ScalarType;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The rows that passed the check. They are loaded from here, so the file is parsed once, and what
 * is written is what was checked. The rows of one partition always keep the order of the file.
 */
public final class CheckedRows implements AutoCloseable {
  private static final int BUFFER_BYTES = 1 << 16;
  private static final int RUN_BYTES =
      (int) Math.min(16 << 20, Runtime.getRuntime().maxMemory() / 32);

  /** Each row has its line after its values. */
  private final TemporaryRows rows;

  /** A row, and the line that it came from. */
  public record Row(long line, List<@Nullable Object> values) {}

  /** Keeps rows in the order of the file. */
  public CheckedRows(List<TableColumn> columns) {
    this(new RowFile(typesOf(columns), BUFFER_BYTES));
  }

  private CheckedRows(TemporaryRows rows) {
    this.rows = rows;
  }

  /**
   * Keeps rows in the order of the high halves of their tokens. The first {@code columns} are the
   * table's partition key.
   */
  public static CheckedRows inTokenOrder(Table table, List<TableColumn> columns) {
    int keySize = table.partitionKey().size();
    ToIntFunction<@Nullable Object[]> rank =
        row -> {
          PartitionKey key = PartitionKey.of(table, Arrays.asList(Arrays.copyOf(row, keySize)));
          return (int) (key.token() >> Integer.SIZE);
        };
    return new CheckedRows(new RankedRowFile(typesOf(columns), rank, RUN_BYTES));
  }

  private static List<DataType> typesOf(List<TableColumn> columns) {
    return Stream.concat(columns.stream().map(TableColumn::type), Stream.of(ScalarType.BIGINT))
        .toList();
  }

  public long count() {
    return rows.count();
  }

  public long bytes() {
    return rows.bytes();
  }

  public void add(long line, List<@Nullable Object> values) {
    @Nullable Object[] row = values.toArray(new Object[values.size() + 1]);
    row[values.size()] = line;
    rows.add(row);
  }

  /** Reads the rows from the first. */
  public Iterator<Row> iterator() {
    return Iterators.transform(
        rows.iterator(),
        row ->
            new Row(
                (Long) requireNonNull(row[row.length - 1]),
                Arrays.asList(Arrays.copyOf(row, row.length - 1))));
  }

  @Override
  public void close() {
    rows.close();
  }
}
