package io.ringsql.driver.meta;

import io.ringsql.adapter.runtime.Cursor;
import io.ringsql.storage.error.SqlState;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.avatica.Meta;
import org.jspecify.annotations.Nullable;

/** Cuts a result into Avatica's frames. Only the last one can be empty. */
final class FrameReader {
  private static final int DEFAULT_ROWS = 1_000;
  private static final int MOST_ROWS = 10_000;

  private final Cursor rows;
  private @Nullable Object @Nullable [] upcoming;
  private long position;

  FrameReader(Cursor rows) {
    this.rows = rows;
    this.upcoming = rows.next();
  }

  /** Returns the next frame. Clients send a size of zero or less to leave it to the server. */
  Meta.Frame read(long offset, int size) {
    if (offset != position) {
      throw SqlState.INVALID_CURSOR_STATE.error(
          "Rows from %,d were asked for, but the cursor is at %,d", offset, position);
    }
    int wanted = size <= 0 ? DEFAULT_ROWS : Math.min(size, MOST_ROWS);
    List<Object> frame = new ArrayList<>();
    while (upcoming != null && frame.size() < wanted) {
      frame.add(WireValues.row(upcoming));
      position++;
      upcoming = rows.next();
    }
    return new Meta.Frame(offset, upcoming == null, frame);
  }
}
