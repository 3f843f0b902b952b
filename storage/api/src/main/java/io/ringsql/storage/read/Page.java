package io.ringsql.storage.read;

import io.ringsql.storage.vector.RowBatch;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Some of a read's rows, with one column for each selector. It may be empty before the end.
 *
 * @param rowsExamined the live rows that were tested against the filter to fill this page
 */
public record Page(RowBatch batch, long rowsExamined) {
  public Page(List<@Nullable Object[]> rows, long rowsExamined) {
    this(RowBatch.ofRows(rows), rowsExamined);
  }

  /** Returns a view by row, in which each row may be made anew whenever it is asked for. */
  public List<@Nullable Object[]> rows() {
    return batch.rows();
  }
}
