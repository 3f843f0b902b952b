package io.ringsql.adapter.execute.sort;

import io.ringsql.adapter.execute.BatchCursor;
import io.ringsql.adapter.execute.spill.RowGatherer;
import io.ringsql.adapter.plan.physical.SortKey;
import io.ringsql.adapter.plan.read.Execution;
import io.ringsql.adapter.type.Orderings;
import io.ringsql.storage.type.ScalarType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gives a sort its rows one by one. */
public final class SortingSink implements AutoCloseable {
  private final BatchSorter sorter;
  private final RowGatherer rows;

  public SortingSink(List<SortKey> keys, Execution execution) {
    this.sorter = new BatchSorter(keys, execution);
    this.rows = new RowGatherer(sorter::add, execution);
  }

  /** Returns a key that sorts by a column of whole numbers. */
  public static SortKey byNumber(int column) {
    return new SortKey(column, Orderings.of(ScalarType.BIGINT), false, false);
  }

  public void add(@Nullable Object[] row) {
    rows.add(row);
  }

  /** As {@link BatchSorter#sorted}. */
  public BatchCursor sorted() {
    rows.flush();
    return sorter.sorted();
  }

  @Override
  public void close() {
    sorter.close();
  }
}
