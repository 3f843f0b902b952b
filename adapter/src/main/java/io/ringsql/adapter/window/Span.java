package io.ringsql.adapter.window;

/** The positions of a partition from {@code start} up to, but not including, {@code end}. */
record Span(int start, int end) {
  /** Returns the part of this span that lies in another, which may be empty. */
  Span within(int otherStart, int otherEnd) {
    int first = Math.max(start, otherStart);
    return new Span(first, Math.max(first, Math.min(end, otherEnd)));
  }
}
