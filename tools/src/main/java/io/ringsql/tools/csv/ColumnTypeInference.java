package io.ringsql.tools.csv;

import io.ringsql.adapter.type.value.ValueText;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.type.ScalarType;
import java.math.BigDecimal;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Infers a new column's type: the narrowest that holds each of its values without loss. */
final class ColumnTypeInference {
  private static final int DOUBLE_DIGITS = 15;
  private static final int PLAINLY_TEXT = 100;
  private static final List<ScalarType> NUMBERS =
      List.of(ScalarType.INT, ScalarType.BIGINT, ScalarType.DOUBLE, ScalarType.DECIMAL);
  private static final Set<ScalarType> DAYS = Set.of(ScalarType.DATE, ScalarType.TIMESTAMP);
  private static final Set<String> NOT_FINITE =
      Set.of("NaN", "Infinity", "-Infinity", "inf", "-inf");

  /** Postal codes, telephone numbers and the likes of 0E8, whose spelling a number would lose. */
  private static final Pattern CODE =
      Pattern.compile("-?0\\d.*|\\+[\\d\\h]++|\\d++[eE]\\d++|\\d++( \\d++)++");

  /** Numbers with a currency, a percent sign, or an accountant's brackets or minus. */
  private static final Pattern AMOUNT =
      Pattern.compile("[-(]?\\p{Sc}\\h?-?[\\d.,]++\\)?|-?[\\d.,]++\\h?[\\p{Sc}%-]|\\([\\d.,]++\\)");

  private static final Pattern SHORTENED = Pattern.compile("-?\\d([.,]\\d{1,5})?E\\+1\\d");
  private static final Pattern UUID =
      Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

  private final NumberFields numbers;
  private final @Nullable DateFormat dateFormat;
  private final @Nullable String nullWord;
  private @Nullable ScalarType type;
  private boolean overDoublePrecision;
  private boolean notFinite;
  private long typed;
  private long texts;
  private boolean onlyAmounts = true;
  private @Nullable String firstText;

  ColumnTypeInference(CsvDialect dialect) {
    this.numbers = new NumberFields(dialect);
    this.dateFormat = dialect.dateFormat();
    this.nullWord = dialect.nullWord();
  }

  void see(@Nullable String field, long line) {
    String text = field == null || texts > 2 * typed + PLAINLY_TEXT ? "" : FieldReader.trim(field);
    if (text.isEmpty() || text.equals(nullWord)) {
      return;
    }
    ScalarType seen = typeOf(text);
    type = type == null ? seen : widen(type, seen);
    if (seen != ScalarType.TEXT) {
      typed++;
      return;
    }
    onlyAmounts = onlyAmounts && AMOUNT.matcher(text).matches();
    if (texts++ == 0) {
      firstText = ValueText.excerpt(text) + " on line " + line;
    }
  }

  /** Returns the value that made this a column of text, if the column looks like another type. */
  @Nullable String firstOutlier() {
    return onlyAmounts || texts <= 2 * typed ? firstText : null;
  }

  ScalarType type() {
    if (type == ScalarType.DECIMAL || (type == ScalarType.DOUBLE && overDoublePrecision)) {
      return notFinite ? ScalarType.TEXT : ScalarType.DECIMAL;
    }
    return type == null ? ScalarType.TEXT : type;
  }

  private ScalarType typeOf(String text) {
    ScalarType temporal = DateFields.typeOf(text, dateFormat);
    if (temporal != null) {
      // A value such as 36:15 is a duration or a score, not a time of day.
      return temporal == ScalarType.TIME && !isTime(text) ? ScalarType.TEXT : temporal;
    } else if (NumberFields.looksLikeNumber(text)) {
      return CODE.matcher(text).matches() ? ScalarType.TEXT : numberType(text);
    } else if (NOT_FINITE.contains(text)) {
      notFinite = true;
      return ScalarType.DOUBLE;
    } else if (text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false")) {
      return ScalarType.BOOLEAN;
    }
    return UUID.matcher(text).matches() ? ScalarType.UUID : ScalarType.TEXT;
  }

  private static boolean isTime(String text) {
    try {
      DateFields.time(text);
      return true;
    } catch (RingSqlException e) {
      return false;
    }
  }

  /**
   * An ambiguous number still counts as a number, so that it is reported and not loaded as text.
   */
  private ScalarType numberType(String text) {
    if (SHORTENED.matcher(text).matches()) {
      return ScalarType.BIGINT;
    }
    BigDecimal value;
    try {
      value = new BigDecimal(numbers.plain(text));
    } catch (RingSqlException | NumberFormatException ambiguous) {
      return ScalarType.INT;
    }
    overDoublePrecision |= value.precision() > DOUBLE_DIGITS;
    if (value.scale() != 0) {
      return ScalarType.DOUBLE;
    }
    int bits = value.unscaledValue().bitLength();
    if (bits >= Long.SIZE) {
      return ScalarType.DECIMAL;
    }
    return bits < Integer.SIZE ? ScalarType.INT : ScalarType.BIGINT;
  }

  private static ScalarType widen(ScalarType known, ScalarType seen) {
    if (known == seen) {
      return known;
    } else if (NUMBERS.contains(known) && NUMBERS.contains(seen)) {
      return NUMBERS.get(Math.max(NUMBERS.indexOf(known), NUMBERS.indexOf(seen)));
    }
    return DAYS.contains(known) && DAYS.contains(seen) ? ScalarType.TIMESTAMP : ScalarType.TEXT;
  }
}
