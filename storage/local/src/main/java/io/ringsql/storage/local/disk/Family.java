package io.ringsql.storage.local.disk;

import static java.nio.charset.StandardCharsets.UTF_8;

/** The column families, in the order in which they are made, which gives them their ids. */
public enum Family {
  METADATA("default"),
  ROWS("rows"),
  DELETIONS("deletions"),
  INDEXES("indexes"),
  SEGMENTS("segments"),
  HASHES("hashes"),
  DEAD_RUNS("dead_runs");

  private final String storedName;

  Family(String storedName) {
    this.storedName = storedName;
  }

  @SuppressWarnings("EnumOrdinal")
  public int id() {
    return ordinal();
  }

  /** Says whether a folder of an older format lacks it, until it is first opened for writing. */
  boolean isOptional() {
    return compareTo(INDEXES) > 0;
  }

  public byte[] storedName() {
    return storedName.getBytes(UTF_8);
  }
}
