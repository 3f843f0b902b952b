package io.ringsql.adapter.session.settings;

import io.ringsql.storage.type.Identifiers;
import java.util.Locale;
import java.util.regex.Pattern;

/** Keyspace and table names that are given outside SQL, read as SQL would read them. */
public final class Names {
  private static final Pattern PLAIN = Pattern.compile("[a-z_][a-z0-9_]*");

  private Names() {}

  /** Returns the text that {@link #fold} reads as this name. */
  public static String quoteIfNeeded(String name) {
    return PLAIN.matcher(name).matches() ? name : Identifiers.quote(name);
  }

  /** Returns a double-quoted name exactly as it is spelled, and any other in lower case. */
  public static String fold(String name) {
    boolean quoted = name.length() > 2 && name.startsWith("\"") && name.endsWith("\"");
    return quoted
        ? name.substring(1, name.length() - 1).replace("\"\"", "\"")
        : name.toLowerCase(Locale.ROOT);
  }
}
