package io.ringsql.adapter.execute.write.load;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterators;
import io.ringsql.adapter.execute.buffer.RowFile;
import io.ringsql.storage.schema.TableColumn;
import io.ringsql.storage.type.DataType;
import io.ringsql.storage.type.ScalarType;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The rows that passed the check, in the order of the file. They are loaded from here, so the file
 * is parsed once, and what is written is what was checked.
 */
public final class CheckedRows implements AutoCloseable {
  private static final int BUFFER_BYTES = 1 << 16;

  /** Each row has its line after its values. */
  private final RowFile rows;

  /** A row, and the line that it came from. */
  public record Row(long line, List<@Nullable Object> values) {}

  public CheckedRows(List<TableColumn> columns) {
    Stream<DataType> types =
        Stream.concat(columns.stream().map(TableColumn::type), Stream.of(ScalarType.BIGINT));
    this.rows = new RowFile(types.toList(), BUFFER_BYTES);
  }

  public long count() {
    return rows.count();
  }

  public long bytes() {
    return rows.bytes();
  }

  public void add(long line, List<@Nullable Object> values) {
    @Nullable Object[] row = Arrays.copyOf(values.toArray(), values.size() + 1);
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
                Arrays.asList(row).subList(0, row.length - 1)));
  }

  @Override
  public void close() {
    rows.close();
  }
}
