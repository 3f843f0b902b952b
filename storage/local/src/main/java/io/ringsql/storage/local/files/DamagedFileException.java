package io.ringsql.storage.local.files;

import java.io.IOException;

/** Says what is wrong with a file's bytes, or that it is missing, in words fit for a user. */
public final class DamagedFileException extends IOException {
  private static final long serialVersionUID = 1;

  public DamagedFileException(String fault) {
    super(fault);
  }
}
