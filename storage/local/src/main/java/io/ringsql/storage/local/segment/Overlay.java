package io.ringsql.storage.local.segment;

/**
 * The rows that have changed or expired since a segment was built, as they now read.
 *
 * @param rows those that are live. Its header lists all their keys
 * @param places for each of those, how many of the segment's rows come before it
 * @param hidden the segment's rows that no longer count, in order
 * @param applied how many of the segment's changes this surely shows
 * @param segmentValidUntil when a cell of the segment's other rows next expires
 */
@SuppressWarnings("ArrayRecordComponent")
record Overlay(
    ColumnarRows rows,
    int[] places,
    int[] hidden,
    int applied,
    long segmentValidUntil,
    long heapBytes) {
  /** Returns about how many rows it stands for. */
  int size() {
    return Math.max(places.length, hidden.length);
  }
}
