package io.ringsql.driver.meta;

import io.ringsql.adapter.execute.Cursor;
import io.ringsql.adapter.execute.memory.HeapSize;
import io.ringsql.adapter.plan.physical.ResultColumn;
import io.ringsql.driver.link.FrameLimit;
import io.ringsql.storage.error.SqlState;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.avatica.Meta;
import org.jspecify.annotations.Nullable;

/** Cuts a result into Avatica's frames. Only the last one can be empty. */
final class FrameReader {

  private final Cursor rows;
  private final List<ResultColumn> columns;
  private final FrameLimit limit;
  private final AvaticaValues values;
  private @Nullable Object @Nullable [] upcoming;
  private long position;

  FrameReader(Cursor rows, List<ResultColumn> columns, FrameLimit limit, AvaticaValues values) {
    this.values = values;
    this.rows = rows;
    this.columns = columns;
    this.limit = limit;
    this.upcoming = rows.next();
  }

  Meta.Frame read(long offset, int size) {
    if (offset != position) {
      throw SqlState.INVALID_CURSOR_STATE.error(
          "Rows from %,d were asked for, but the cursor is at %,d", offset, position);
    }
    int wanted = limit.rowsFor(size);
    long bytes = 0;
    List<Object> frame = new ArrayList<>();
    while (upcoming != null && frame.size() < wanted && bytes < limit.bytes()) {
      frame.add(toWire(upcoming));
      bytes += HeapSize.ofRow(upcoming);
      position++;
      upcoming = rows.next();
    }
    return new Meta.Frame(offset, upcoming == null, frame);
  }

  /** No later fetch can pass a row that cannot be sent, so that ends the query. */
  private List<@Nullable Object> toWire(@Nullable Object[] row) {
    try {
      return values.row(row, columns);
    } catch (RuntimeException e) {
      rows.close();
      throw e;
    }
  }
}
