package io.ringsql.adapter.execute.window;

/** The positions of a partition from {@code start} up to, but not including, {@code end}. */
record PositionRange(long start, long end) {
  /** Returns the part of this span that lies in another, which may be empty. */
  PositionRange within(long otherStart, long otherEnd) {
    long first = Math.max(start, otherStart);
    return new PositionRange(first, Math.max(first, Math.min(end, otherEnd)));
  }
}
