package io.ringsql.adapter.parse.shape;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import io.ringsql.adapter.type.value.ValueText;
import io.ringsql.storage.error.SqlState;

/** Reads hints, which are comments that start with a plus sign. */
final class Hints {
  private static final String START = "/*+";
  private static final String END = "*/";
  private static final String FULL_SCAN = "FULL_SCAN";
  private static final Splitter NAMES =
      Splitter.on(CharMatcher.whitespace().or(CharMatcher.is(','))).omitEmptyStrings();

  private Hints() {}

  /** A line of plus signs is only a decoration. */
  static boolean isHint(String comment) {
    return comment.startsWith(START) && comment.chars().anyMatch(Character::isLetter);
  }

  /**
   * Says whether a comment is the hint FULL_SCAN, and refuses any other, which would be ignored.
   */
  static boolean allowsFullScan(String comment) {
    if (!isHint(comment)) {
      return false;
    }
    String text = comment.substring(START.length(), comment.length() - END.length());
    if (!NAMES.splitToStream(text).allMatch(FULL_SCAN::equalsIgnoreCase)) {
      throw SqlState.SYNTAX_ERROR.error(
          "Unknown hint %s. The only hint is /*+ FULL_SCAN */, which takes no arguments and covers"
              + " its whole statement. For a comment, leave out the +",
          ValueText.excerpt(text.strip()));
    }
    return true;
  }
}
