package io.ringsql.tools.csv;

import com.google.common.base.CharMatcher;
import io.ringsql.adapter.type.value.Conversions;
import io.ringsql.adapter.type.value.ValueText;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.type.ScalarType;
import java.math.BigDecimal;
import java.time.ZoneOffset;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads numbers as files spell them, and refuses one that could mean two things. */
final class NumberFields {
  private static final int SAFE_LONG_DIGITS = 18;
  private static final int SAFE_DOUBLE_LENGTH = 30;
  private static final String SPACES = " \u00A0\u202F\u2009'\u2019";
  private static final Pattern WITH_POINT = grammar('.', ',');
  private static final Pattern WITH_COMMA = grammar(',', '.');
  private static final Pattern ONE_GROUP = Pattern.compile("[+-]?[1-9]\\d{0,2}[.,]\\d{3}");

  private final CsvDialect dialect;

  NumberFields(CsvDialect dialect) {
    this.dialect = dialect;
  }

  private static Pattern grammar(char decimal, char group) {
    return Pattern.compile(
        "(?=\\D{0,2}\\d)(?<sign>[+-]?)(?<whole>[1-9]\\d{0,2}(?:["
            + group
            + SPACES
            + "]\\d{3})++|\\d*+)(?:["
            + decimal
            + "](?<fraction>\\d*+))?(?<exponent>[eE][+-]?\\d++)?");
  }

  /** Says whether text is a number with either decimal mark. */
  static boolean looksLikeNumber(String text) {
    String signed = withHyphen(text);
    return WITH_POINT.matcher(signed).matches() || WITH_COMMA.matcher(signed).matches();
  }

  /** Says whether text is like 1.234 or 1,234, whose mark may start decimals or group thousands. */
  static boolean couldBeGrouped(String text) {
    return ONE_GROUP.matcher(text).matches();
  }

  Object whole(String text, ScalarType type) {
    if (text.length() <= SAFE_LONG_DIGITS && isPlain(text, false)) {
      long value = Long.parseLong(text);
      if (type == ScalarType.INT && value == (int) value) {
        return (int) value;
      } else if (type == ScalarType.BIGINT) {
        return value;
      }
      return Conversions.toStored(value, type, ZoneOffset.UTC);
    }
    String plain = plain(text);
    if (!looksLikeNumber(text)) {
      throw notWhole(text, type);
    }
    if (dialect.pointIsAmbiguous() && couldBeGrouped(text)) {
      throw SqlState.INVALID_CAST.error(
          "%s is not plainly a whole number. If its point groups thousands, give --decimal-comma and --thousands; if not, --decimal-point",
          ValueText.excerpt(text));
    }
    BigDecimal value = exact(text, plain, type);
    if (value.stripTrailingZeros().scale() > 0) {
      throw notWhole(text, type);
    }
    return Conversions.toStored(value, type, ZoneOffset.UTC);
  }

  Object fractional(String text, ScalarType type) {
    if (type == ScalarType.DOUBLE
        && text.length() <= SAFE_DOUBLE_LENGTH
        && isPlain(text, !dialect.decimalComma())) {
      return Double.parseDouble(text);
    }
    if (type == ScalarType.DECIMAL
        && text.length() <= SAFE_LONG_DIGITS
        && isPlain(text, !dialect.decimalComma())) {
      return new BigDecimal(text);
    }
    String plain = plain(text);
    return type == ScalarType.DECIMAL
        ? exact(text, plain, type)
        : Conversions.toStored(plain, type, ZoneOffset.UTC);
  }

  /** Refuses the likes of 1.23457E+11, whose exponent stands for digits that are not there. */
  private BigDecimal exact(String text, String plain, ScalarType type) {
    BigDecimal value = (BigDecimal) Conversions.toStored(plain, ScalarType.DECIMAL, ZoneOffset.UTC);
    // The tools write a DECIMAL of negative scale in this way, with every digit that it has.
    boolean complete = type == ScalarType.DECIMAL && dialect.producer().isTool();
    if (!complete && plain.contains("E") && new BigDecimal(plain).scale() < 0) {
      throw shortened(text, type);
    }
    return value;
  }

  /** Respells a number as SQL would write it. Other text is left for the cast to judge. */
  String plain(String field) {
    String text = withHyphen(field);
    boolean comma = dialect.decimalComma();
    Matcher number = (comma ? WITH_COMMA : WITH_POINT).matcher(text);
    if (!number.matches()) {
      if (looksLikeNumber(text)) {
        throw SqlState.INVALID_CAST.error(
            comma
                ? "%s has a decimal point, but --decimal-comma was given"
                : "%s has a decimal comma, or is not a number. To read it, give --decimal-comma",
            ValueText.excerpt(field));
      }
      return field;
    }
    String fraction = number.group("fraction");
    String exponent = number.group("exponent");
    if (fraction == null && !dialect.thousands() && couldBeGrouped(text)) {
      throw SqlState.INVALID_CAST.error(
          comma
              ? "%s is ambiguous. If its point groups thousands, give --thousands; if not, leave out --decimal-comma"
              : "%s is ambiguous. Give --decimal-comma if its comma starts the decimals, or --thousands if it groups digits",
          ValueText.excerpt(field));
    }
    String whole = CharMatcher.inRange('0', '9').retainFrom(number.group("whole"));
    return number.group("sign")
        + (whole.isEmpty() ? "0" : whole)
        + (fraction == null ? "" : "." + fraction)
        + (exponent == null ? "" : "E" + exponent.substring(1));
  }

  private static String withHyphen(String text) {
    return text.replace('\u2212', '-');
  }

  /**
   * Says whether text is just digits, with perhaps a minus before them and one point among them.
   */
  private static boolean isPlain(String text, boolean pointAllowed) {
    int start = text.charAt(0) == '-' ? 1 : 0;
    int point = pointAllowed ? text.indexOf('.', start + 1) : -1;
    for (int i = start; i < text.length(); i++) {
      if (i != point && (text.charAt(i) < '0' || text.charAt(i) > '9')) {
        return false;
      }
    }
    return start < text.length();
  }

  private static RingSqlException notWhole(String text, ScalarType type) {
    return SqlState.INVALID_CAST.error("%s is not a valid %s", ValueText.excerpt(text), type);
  }

  private static RingSqlException shortened(String text, ScalarType type) {
    return SqlState.INVALID_CAST.error(
        "%s is not an exact %s: a spreadsheet may have dropped digits. Save the column with all of them%s",
        ValueText.excerpt(text),
        type,
        type == ScalarType.DECIMAL
            ? ". Give " + Producer.CQLSH.advice() + ", or " + Producer.DSBULK.advice()
            : "");
  }
}
