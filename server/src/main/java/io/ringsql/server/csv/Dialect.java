package io.ringsql.server.csv;

import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/**
 * What the user says about how a file is written.
 *
 * @param delimiter null for whichever of comma, semicolon and tab the header has
 * @param headerLine 0 for the line that names the most columns
 * @param thousands whether the mark that is not the decimal one groups digits
 * @param allRows whether a row is data even if it looks like a footer or a second header
 */
public record Dialect(
    Charset encoding,
    @Nullable Character delimiter,
    int headerLine,
    @Nullable DateFormat dateFormat,
    DecimalMark decimalMark,
    boolean thousands,
    boolean allRows) {
  static final Dialect PLAIN =
      new Dialect(StandardCharsets.UTF_8, null, 0, null, DecimalMark.UNSTATED, false, false);

  /** What starts a number's decimals. If that is unstated, it is a point wherever that is plain. */
  public enum DecimalMark {
    UNSTATED,
    POINT,
    COMMA
  }

  boolean decimalComma() {
    return decimalMark == DecimalMark.COMMA;
  }
}
