package io.ringsql.adapter.execute.spill;

import io.ringsql.adapter.execute.memory.HeapSize;
import io.ringsql.adapter.plan.read.Execution;
import io.ringsql.storage.vector.RowBatch;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Hands on single rows in batches, each small enough that no pool need count it. */
public final class RowGatherer {
  private final Consumer<RowBatch> sink;
  private final long maxBytes;
  private List<@Nullable Object[]> rows = new ArrayList<>();
  private long bytes;

  public RowGatherer(Consumer<RowBatch> sink, Execution execution) {
    this.sink = sink;
    this.maxBytes = SpillSpace.of(execution).bufferBytes();
  }

  public void add(@Nullable Object[] row) {
    rows.add(row);
    bytes += HeapSize.ofRow(row);
    if (bytes >= maxBytes) {
      flush();
    }
  }

  public void flush() {
    if (!rows.isEmpty()) {
      RowBatch batch = RowBatch.ofRows(rows);
      rows = new ArrayList<>();
      bytes = 0;
      sink.accept(batch);
    }
  }
}
