package io.ringsql.adapter.execute.write.conditional;

import io.ringsql.adapter.execute.memory.MemoryAccount;
import io.ringsql.adapter.execute.query.Invocation;
import io.ringsql.adapter.execute.write.pipeline.RowWrite;
import io.ringsql.storage.write.RowId;
import java.util.Set;
import java.util.TreeSet;

/** The rows that a statement has dealt with. They count against its memory. */
public final class SeenRows implements AutoCloseable {
  private static final int ENTRY_BYTES = 200;

  private final Set<RowId> rows = new TreeSet<>(FoundRows.ORDER);
  private final MemoryAccount memory;

  public SeenRows(Invocation invocation) {
    this.memory =
        new MemoryAccount(invocation.memory().forQuery(invocation.settings().maxQueryMemory()));
  }

  public boolean contains(RowId row) {
    return rows.contains(row);
  }

  /** Says whether the row is new. */
  public boolean add(RowId row) {
    if (!rows.add(row)) {
      return false;
    }
    memory.reserve(
        ENTRY_BYTES
            + RowWrite.sizeOf(row.partition().values())
            + RowWrite.sizeOf(row.clustering()));
    return true;
  }

  @Override
  public void close() {
    memory.close();
  }
}
