package io.ringsql.storage.local.disk;

import static java.nio.charset.StandardCharsets.UTF_8;

/** The column families, in the order in which they are made, which gives them their ids. */
public enum Family {
  METADATA("default"),
  ROWS("rows"),
  DELETIONS("deletions"),
  INDEXES("indexes");

  private final String storedName;

  Family(String storedName) {
    this.storedName = storedName;
  }

  @SuppressWarnings("EnumOrdinal")
  public int id() {
    return ordinal();
  }

  public byte[] storedName() {
    return storedName.getBytes(UTF_8);
  }
}
