package io.ringsql.adapter.settings;

import java.util.Locale;

/** Keyspace and table names that are given outside SQL, read as SQL would read them. */
public final class Names {
  private Names() {}

  /** Returns a double-quoted name exactly as it is spelled, and any other in lower case. */
  public static String fold(String name) {
    boolean quoted = name.length() > 2 && name.startsWith("\"") && name.endsWith("\"");
    return quoted
        ? name.substring(1, name.length() - 1).replace("\"\"", "\"")
        : name.toLowerCase(Locale.ROOT);
  }
}
