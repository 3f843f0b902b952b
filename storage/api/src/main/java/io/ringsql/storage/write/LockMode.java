package io.ringsql.storage.write;

/** Why rows are locked. Writers share a row where their timestamps alone give a serial order. */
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
