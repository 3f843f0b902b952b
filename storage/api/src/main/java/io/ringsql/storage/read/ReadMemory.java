package io.ringsql.storage.read;

/**
 * Accounts for the heap that one read holds in pages which its caller has not taken yet. A store
 * reports each page as it arrives, on any thread, and drops the page if that fails. When the read
 * is closed, the caller releases whatever is still counted.
 */
public interface ReadMemory {
  /** For a caller that bounds its open reads by itself. */
  ReadMemory UNCOUNTED =
      new ReadMemory() {
        @Override
        public long sizeOf(Page page) {
          return 0;
        }

        @Override
        public void reserve(long bytes) {}

        @Override
        public void release(long bytes) {}

        @Override
        public boolean canSpare(long bytes) {
          return true;
        }
      };

  /** Estimates the heap that a page of this read takes. */
  long sizeOf(Page page);

  /** Counts {@code bytes}, or fails with SQLState 53200 and counts nothing. */
  void reserve(long bytes);

  void release(long bytes);

  /** Says whether so many more bytes may go to pages that only make the read faster. */
  boolean canSpare(long bytes);
}
