package io.ringsql.storage.write;

/**
 * The purpose of a row lock. Two writers may hold the same row's lock if their timestamps alone put
 * their writes in a serial order.
 */
public enum LockMode {
  /** Writes rows without reading them. It shares them with its own kind. */
  INSERT,
  /**
   * Sets given values in one row if it exists, and leaves it to exist for just as long. It shares
   * the row with its own kind.
   */
  OVERWRITE,
  EXCLUSIVE;

  boolean excludes(LockMode other) {
    return this != other || this == EXCLUSIVE;
  }
}
