package io.ringsql.server.postgres;

import io.ringsql.adapter.parse.shape.CommandTag;
import io.ringsql.storage.error.RingSqlException;

/** Finds the character that an error is about, under which clients draw a mark. */
final class ErrorPositions {

  private ErrorPositions() {}

  /**
   * Returns its number in {@code text}, counting code points from 1, or 0 if that is not known.
   *
   * @param start where the statement that failed starts
   * @param end where it ends
   */
  static int of(RingSqlException error, String text, int start, int end) {
    RingSqlException.Place place = error.place();
    if (place == null || runsOtherText(text.substring(start, end))) {
      return 0;
    }
    int index = start;
    for (int line = 1; line < place.line() && index < text.length(); index++) {
      char c = text.charAt(index);
      if (c == '\n' || (c == '\r' && !text.startsWith("\n", index + 1))) {
        line++;
      }
    }
    index = Math.min(index + place.column() - 1, end);
    return text.codePointCount(0, index) + 1;
  }

  /** The session counts from the start of the statement that one of these holds or names. */
  private static boolean runsOtherText(String sql) {
    return CommandTag.of(sql).words().matches("PREPARE|EXECUTE|DECLARE CURSOR|FETCH|MOVE|COPY");
  }
}
