package io.ringsql.tools.csv;

import com.google.common.base.CharMatcher;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import java.io.IOException;
import java.io.Reader;

/**
 * Rewrites a file from cqlsh or DSBulk for the CSV parser, which takes every backslash for an
 * escape. It doubles the backslashes that those tools do not escape.
 *
 * <p>{@link #spell} puts a backslash before a formula, so that no spreadsheet runs it, and this
 * reader removes it. That is safe, since neither tool starts a field with a backslash unless a
 * letter, a quote or another backslash follows.
 */
final class EscapeReader extends Reader {
  private static final String BACKSLASH = "\\\\";

  private final Reader in;
  private final String file;
  private final Producer producer;
  private final char delimiter;
  private final StringBuilder ready = new StringBuilder();
  private boolean mayOpenQuote = true;
  private boolean quoted;
  private boolean escaped;
  private boolean fieldHasText;
  private boolean fieldHasDelimiter;
  private boolean fieldHasBackslash;

  EscapeReader(Reader in, String file, Producer producer, char delimiter) {
    this.in = in;
    this.file = file;
    this.producer = producer;
    this.delimiter = delimiter;
  }

  /** Writes a field so that it is read back the same, and so that no spreadsheet runs it. */
  static String spell(String field, boolean guarded, Producer producer, char delimiter) {
    String text = producer == Producer.CQLSH_LEGACY ? field : field.replace("\\", BACKSLASH);
    text = (guarded ? "\\" : "") + text.replace("\"", "\\\"");
    boolean needsQuotes =
        producer == Producer.DSBULK || CharMatcher.anyOf("\r\n" + delimiter).matchesAnyOf(field);
    return needsQuotes ? '"' + text + '"' : text;
  }

  @Override
  public int read(char[] into, int offset, int length) throws IOException {
    while (ready.isEmpty() && length > 0) {
      int count = in.read(into, offset, length);
      if (count < 0 && !escaped) {
        return -1;
      } else if (count < 0) {
        escaped = false;
        ready.append(BACKSLASH);
      }
      for (int i = 0; i < count; i++) {
        if (escaped) {
          takeEscaped(into[offset + i]);
        } else {
          take(into[offset + i]);
        }
      }
    }
    int count = Math.min(length, ready.length());
    ready.getChars(0, count, into, offset);
    ready.delete(0, count);
    return count;
  }

  @Override
  public void close() throws IOException {
    in.close();
  }

  private void take(char c) {
    if (c == '\\' && (quoted || producer != Producer.DSBULK)) {
      escaped = true;
      mayOpenQuote = false;
      return;
    }
    ready.append(c);
    if (c == '"' && (quoted || mayOpenQuote)) {
      if (quoted && producer == Producer.CQLSH && fieldHasBackslash && !fieldHasDelimiter) {
        throw escapedOnce();
      }
      quoted = !quoted;
      mayOpenQuote = true;
    } else if (!quoted && (c == delimiter || c == '\r' || c == '\n')) {
      mayOpenQuote = true;
      fieldHasText = false;
      fieldHasDelimiter = false;
      fieldHasBackslash = false;
    } else {
      if (c == '"' && producer == Producer.DSBULK) {
        throw SqlState.INVALID_DATA.error(
            "%s has a quote within a field that is not in quotes, which DSBulk does not write. Give %s",
            file, Producer.CQLSH.advice());
      } else if (c == '\\') {
        ready.append(c);
      }
      mayOpenQuote = false;
      fieldHasText = true;
      fieldHasDelimiter |= c == delimiter;
    }
  }

  private void takeEscaped(char c) {
    escaped = false;
    if (c == '"') {
      ready.append("\\\"");
    } else if (c == '\\') {
      ready.append(BACKSLASH.repeat(producer == Producer.CQLSH_LEGACY ? 2 : 1));
      fieldHasBackslash = true;
    } else if (!fieldHasText && !Character.isLetter(c)) {
      take(c);
      return;
    } else if (producer == Producer.CQLSH) {
      throw escapedOnce();
    } else {
      ready.append(BACKSLASH);
      take(c);
      return;
    }
    fieldHasText = true;
  }

  private RingSqlException escapedOnce() {
    return SqlState.INVALID_DATA.error(
        "%s escapes its text once, and today's cqlsh does so twice. Give %s",
        file, Producer.CQLSH_LEGACY.advice());
  }
}
