package io.ringsql.storage.cassandra.read;

/**
 * The most rows that one read asks for at a time. Cassandra gives up a page that passes too many
 * tombstones, so this falls after each such failure, and rises again while pages succeed.
 */
final class PageLimit {
  private static final int FALL = 4;
  private static final int PAGES_BEFORE_DOUBLING = 16;

  private int rows = Integer.MAX_VALUE;
  private int successes;

  int rows() {
    return rows;
  }

  /** Notes that a page of {@code asked} rows failed, and says whether a smaller one can be had. */
  boolean shrink(int asked) {
    rows = Math.max(1, Math.min(rows, asked / FALL));
    successes = 0;
    return asked > 1;
  }

  void noteSuccess() {
    if (++successes == PAGES_BEFORE_DOUBLING) {
      rows = (int) Math.min(Integer.MAX_VALUE, 2L * rows);
      successes = 0;
    }
  }
}
