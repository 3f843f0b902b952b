package io.ringsql.server.postgres;

import io.ringsql.storage.error.RingSqlException;

/** Finds the character that an error is about, under which clients draw a mark. */
final class ErrorPositions {
  private ErrorPositions() {}

  /**
   * Returns its number in {@code text}, counting code points from 1, or 0 if that is not known.
   *
   * @param start where the statement that failed starts
   */
  static int of(RingSqlException error, String text, int start) {
    RingSqlException.Place place = error.place();
    if (place == null) {
      return 0;
    }
    int index = start;
    for (int line = 1; line < place.line() && index < text.length(); index++) {
      char c = text.charAt(index);
      if (c == '\n' || (c == '\r' && !text.startsWith("\n", index + 1))) {
        line++;
      }
    }
    index += place.column() - 1;
    return index > text.length() ? 0 : text.codePointCount(0, index) + 1;
  }
}
