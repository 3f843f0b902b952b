package io.ringsql.adapter.execute.write;

import io.ringsql.adapter.execute.Cursor;
import io.ringsql.adapter.execute.query.QueryRun;
import io.ringsql.storage.type.DataType;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Streams the rows of a write's query to the store. */
final class RowStream {
  private RowStream() {}

  /**
   * Writes something for each row, and returns how many there were.
   *
   * @param convert checks a row and gives its values the {@code types}
   * @param spooled whether all rows must be read first, because the query could see the writes
   */
  static long write(
      QueryRun run,
      UnaryOperator<@Nullable Object[]> convert,
      List<DataType> types,
      boolean spooled,
      Function<@Nullable Object[], List<RowWrite>> toWrites,
      WritePipeline pipeline) {
    Cursor converted = converted(run.open(), convert);
    try (Cursor rows = spooled || run.isBounded() ? Spool.of(converted, types) : converted) {
      return pipeline.writeAll(
          () -> {
            @Nullable Object[] row = rows.next();
            return row == null ? null : toWrites.apply(row);
          });
    }
  }

  static Cursor converted(Cursor rows, UnaryOperator<@Nullable Object[]> convert) {
    return new Cursor() {
      @Override
      public @Nullable Object @Nullable [] next() {
        @Nullable Object[] row = rows.next();
        return row == null ? null : convert.apply(row);
      }

      @Override
      public void close() {
        rows.close();
      }
    };
  }
}
