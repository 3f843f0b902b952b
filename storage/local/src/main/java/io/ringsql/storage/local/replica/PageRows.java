package io.ringsql.storage.local.replica;

import io.ringsql.storage.local.format.RowReader;
import io.ringsql.storage.read.ReadRequest;
import io.ringsql.storage.vector.RowBatch;

/** The result rows of one page, as they are gathered from stored rows. */
sealed interface PageRows permits SelectedRows, Groups {
  static PageRows startFor(ReadRequest request) {
    return request.aggregates() ? new Groups(request) : new SelectedRows(request.selectors());
  }

  /** Takes in the reader's row, and returns about how many bytes the page has grown by. */
  int add(RowReader row);

  int size();

  /** Returns the rows. Nothing is added afterwards. */
  RowBatch build();
}
