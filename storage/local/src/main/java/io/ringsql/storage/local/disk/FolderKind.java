package io.ringsql.storage.local.disk;

/** What a data folder serves. The two keep their schema differently, so neither opens the other. */
public enum FolderKind {
  EMBEDDED("an embedded store"),
  NODE("a ring node");

  private final String description;

  FolderKind(String description) {
    this.description = description;
  }

  String description() {
    return description;
  }
}
