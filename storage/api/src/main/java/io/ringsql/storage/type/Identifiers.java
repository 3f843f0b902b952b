package io.ringsql.storage.type;

/** Writes names into SQL and CQL, which quote them in the same way. */
public final class Identifiers {
  private Identifiers() {}

  /** Returns the name in double quotes, so that it is read exactly, whatever it contains. */
  public static String quote(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }
}
