package io.ringsql.storage.local.disk;

import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import java.nio.file.Path;

/**
 * Whether a data folder belongs to an embedded store or to a node. The two store their schema
 * differently, so neither opens the other's folder.
 */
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

  /** Returns the error for a damaged folder of this kind, which names the way out. */
  public RingSqlException damaged(Path folder, String fault) {
    return SqlState.CORRUPT_DATA.error(
        "Data folder %s is damaged: %s. %s", folder, fault, wayOut(folder));
  }

  String wayOut(Path folder) {
    return switch (this) {
      case EMBEDDED ->
          "Restore a backup, or save what can be read with: ringsql salvage " + folder + " NEW_DIR";
      case NODE ->
          "To rebuild the node from its replicas, start it with: ringsql node ... --rebuild";
    };
  }
}
