package io.ringsql.tools.output;

import java.util.regex.Pattern;

/**
 * Keeps a spreadsheet from running text as a formula, by an apostrophe that can be taken off again.
 * It is for headers and the values of text columns: a number such as -5 is left as it is.
 */
public final class FormulaText {
  // Text that already looks escaped is escaped again, so that no two texts are written alike.
  private static final Pattern FORMULA = Pattern.compile("'*+(?:[\t\r]|\\s*+[=+\\-@])");

  private FormulaText() {}

  public static String escape(String text) {
    return FORMULA.matcher(text).lookingAt() ? "'" + text : text;
  }

  /** Undoes {@link #escape}. An apostrophe that guards no formula, as in {@code 'tis}, stays. */
  public static String unescape(String field) {
    return field.startsWith("'") && FORMULA.matcher(field).lookingAt() ? field.substring(1) : field;
  }
}
