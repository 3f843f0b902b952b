package io.ringsql.storage.cassandra.read;

/**
 * An estimate of the size of rows, from recent pages. Cassandra limits a page only by its number of
 * rows, so this is what keeps pages of large rows within memory. Threads may lose each other's
 * updates, which does no harm.
 */
final class RowSize {
  static final int PAGE_BYTES = 2 << 20;

  private static final int FIRST_PAGE_ROWS = 64;

  /** Lets one small row after large ones raise the rows in a page only so far. */
  private static final int FASTEST_FALL = 128;

  private volatile int bytes = PAGE_BYTES / FIRST_PAGE_ROWS;

  int rowsInPage() {
    return Math.max(1, PAGE_BYTES / bytes);
  }

  void observe(int rows, int totalBytes) {
    if (rows > 0) {
      int floor = Math.max(1, bytes / FASTEST_FALL);
      int observed = Math.max(floor, totalBytes / rows);
      // Each write would take the field out of the other cores' caches.
      if (observed != bytes) {
        bytes = observed;
      }
    }
  }
}
