package io.ringsql.storage.local.segment;

import java.util.List;

/**
 * What one atomic write must do to the stored segments.
 *
 * @param removed the segments that lose all their values
 * @param changed those that lose their header, since it will no longer list all their changes
 * @param onWritten to be run once the write has succeeded, and can be read
 */
public record SegmentWrite(
    List<Long> removed, List<Long> changed, List<Value> values, Runnable onWritten) {
  /** The slot of a segment's header. Its columns have higher ones. */
  public static final int HEADER = 0;

  public boolean isEmpty() {
    return removed.isEmpty() && changed.isEmpty() && values.isEmpty();
  }

  /** A header or a column to store. */
  @SuppressWarnings("ArrayRecordComponent")
  public record Value(long id, int slot, byte[] bytes) {}
}
