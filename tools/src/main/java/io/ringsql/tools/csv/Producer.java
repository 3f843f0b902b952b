package io.ringsql.tools.csv;

import io.ringsql.storage.error.SqlState;
import java.util.Locale;

/** The program that wrote a file, as {@code --dialect} names it. */
public enum Producer {
  /** As {@link #PLAIN}, but a file that reads otherwise in another dialect is refused. */
  UNSTATED("", "any program"),
  /** RFC 4180, in which a backslash is a character like any other. */
  PLAIN("plain", "any other program"),
  /** {@code COPY TO} escapes text as it does for the screen, and its CSV writer does so again. */
  CQLSH("cqlsh", "cqlsh"),
  /** Before Python 3.10, the CSV writer put a field with a backslash in quotes instead. */
  CQLSH_LEGACY("cqlsh-legacy", "cqlsh on Python before 3.10"),
  /** A backslash is an escape inside quotes, and only there. */
  DSBULK("dsbulk", "DSBulk");

  private final String dialect;
  private final String program;

  Producer(String dialect, String program) {
    this.dialect = dialect;
    this.program = program;
  }

  public static Producer named(String dialect) {
    for (Producer producer : values()) {
      if (producer != UNSTATED && producer.dialect.equals(dialect.toLowerCase(Locale.ROOT))) {
        return producer;
      }
    }
    throw SqlState.INVALID_ARGUMENT.error("--dialect takes cqlsh, cqlsh-legacy, dsbulk or plain");
  }

  boolean isCqlsh() {
    return this == CQLSH || this == CQLSH_LEGACY;
  }

  /** Says whether a tool wrote the file, so that it has no padding, totals or guarded formulas. */
  boolean isTool() {
    return isCqlsh() || this == DSBULK;
  }

  /** Returns the words that follow "give" in a message. */
  String advice() {
    return "--dialect " + dialect + " if " + program + " wrote the file";
  }
}
