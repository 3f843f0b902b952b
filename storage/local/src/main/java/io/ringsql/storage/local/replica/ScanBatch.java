package io.ringsql.storage.local.replica;

import io.ringsql.storage.type.Bytes;
import org.jspecify.annotations.Nullable;

/** The next part of a scan, for a {@link RowCollector} to take. It is immutable. */
public sealed interface ScanBatch permits ReplicaBatch, ResultBatch {
  /** Returns the position from which the scan goes on, or null if this batch finishes it. */
  @Nullable Bytes end();
}
