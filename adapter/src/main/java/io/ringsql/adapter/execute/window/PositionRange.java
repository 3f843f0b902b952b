package io.ringsql.adapter.execute.window;

/** The positions of a partition from {@code start} up to, but not including, {@code end}. */
record PositionRange(int start, int end) {
  /** Returns the part of this span that lies in another, which may be empty. */
  PositionRange within(int otherStart, int otherEnd) {
    int first = Math.max(start, otherStart);
    return new PositionRange(first, Math.max(first, Math.min(end, otherEnd)));
  }
}
