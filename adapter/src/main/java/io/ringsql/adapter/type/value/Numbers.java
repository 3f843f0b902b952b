package io.ringsql.adapter.type.value;

import com.fasterxml.jackson.core.io.NumberOutput;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Locale;
import java.util.regex.Pattern;

/** Reads, writes and converts numbers, rounding as PostgreSQL does and never wrapping. */
public final class Numbers {
  /** The most digits that a decimal has before its point. */
  public static final int MAX_WHOLE_DIGITS = 131_072;

  /** The most digits that a decimal has after its point. */
  public static final int MAX_SCALE = 16_383;

  /** The fewest significant digits that a quotient keeps. */
  public static final int QUOTIENT_DIGITS = 38;

  private static final int LONG_DIGITS = 19;
  private static final Pattern INTEGER = Pattern.compile("[+-]?\\d++");
  private static final Pattern DECIMAL =
      Pattern.compile("[+-]?(\\d++\\.?\\d*+|\\.\\d++)([eE][+-]?\\d++)?");

  private Numbers() {}

  /** Returns a decimal, unless it has more digits than it is safe to compute with. */
  public static BigDecimal bounded(BigDecimal value) {
    if (!isBounded(value)) {
      throw decimalOutOfRange();
    }
    return value;
  }

  /** Divides exactly where the quotient ends, and otherwise to {@link #QUOTIENT_DIGITS} or more. */
  public static BigDecimal divide(BigDecimal dividend, BigDecimal divisor) {
    if (divisor.signum() == 0) {
      throw divisionByZero();
    }
    long wholeDigits = wholeDigits(bounded(dividend)) - wholeDigits(bounded(divisor)) + 1;
    // Room for the whole part, and for as many decimals as either operand has.
    long digits =
        wholeDigits + Math.max(QUOTIENT_DIGITS / 2, Math.max(dividend.scale(), divisor.scale()));
    BigDecimal quotient =
        dividend.divide(divisor, new MathContext((int) Math.max(QUOTIENT_DIGITS, digits)));
    return fitScale(quotient);
  }

  /** Returns a computed decimal with a scale from zero to {@link #MAX_SCALE}. */
  public static BigDecimal fitScale(BigDecimal value) {
    if (wholeDigits(value) < -MAX_SCALE || (value.signum() == 0 && value.scale() < 0)) {
      return BigDecimal.ZERO;
    }
    if (wholeDigits(value) > MAX_WHOLE_DIGITS) {
      throw decimalOutOfRange();
    }
    return value.setScale(Math.max(0, Math.min(value.scale(), MAX_SCALE)), RoundingMode.HALF_UP);
  }

  public static RingSqlException divisionByZero() {
    return SqlState.DIVISION_BY_ZERO.error("Division by zero");
  }

  public static boolean isFinite(Number number) {
    return !isApproximate(number) || Double.isFinite(number.doubleValue());
  }

  /** Returns a number as a decimal. A float gives the fewest digits that identify it. */
  public static BigDecimal toDecimal(Number number) {
    if (number instanceof BigDecimal decimal) {
      return bounded(decimal);
    } else if (!isApproximate(number)) {
      return BigDecimal.valueOf(number.longValue());
    } else if (!isFinite(number)) {
      throw outOfRange(number, "DECIMAL");
    }
    return fitScale(shortest(number));
  }

  /** Rounds to a whole number in a range: a decimal's halves away from zero, a float's to even. */
  static long toWhole(Number number, long minimum, long maximum, String type) {
    long whole;
    if (number instanceof BigDecimal decimal) {
      if (decimal.signum() != 0 && wholeDigits(decimal) > LONG_DIGITS) {
        throw outOfRange(number, type);
      }
      BigInteger rounded =
          decimal.signum() == 0 || wholeDigits(decimal) < 0
              ? BigInteger.ZERO
              : decimal.setScale(0, RoundingMode.HALF_UP).toBigInteger();
      if (rounded.bitLength() >= Long.SIZE) {
        throw outOfRange(number, type);
      }
      whole = rounded.longValue();
    } else if (isApproximate(number)) {
      double rounded = Math.rint(number.doubleValue());
      if (!(rounded >= -0x1p63 && rounded < 0x1p63)) {
        throw outOfRange(number, type);
      }
      whole = (long) rounded;
    } else {
      whole = number.longValue();
    }
    if (whole < minimum || whole > maximum) {
      throw outOfRange(number, type);
    }
    return whole;
  }

  static double toDouble(Number number) {
    return checkApproximation(number, number.doubleValue(), "DOUBLE");
  }

  static float toFloat(Number number) {
    return (float) checkApproximation(number, number.floatValue(), "a 32-bit FLOAT");
  }

  /** Returns the 32-bit float that a number is stored as, or the number if it is out of range. */
  public static double nearestFloat(Number number) {
    float nearest = number.floatValue();
    return nearest == 0 || Float.isInfinite(nearest) ? toDouble(number) : nearest;
  }

  /** Returns the double that is written as a float is: 1.1 for 1.1, not 1.100000023841858. */
  public static double withSameDigits(Float number) {
    return isFinite(number) ? shortest(number).doubleValue() : number;
  }

  private static double checkApproximation(Number number, double approximation, String type) {
    boolean overflows = Double.isInfinite(approximation) && isFinite(number);
    boolean underflows =
        approximation == 0
            && (number instanceof BigDecimal decimal
                ? decimal.signum() != 0
                : number.doubleValue() != 0);
    if (overflows || underflows) {
      throw outOfRange(number, type);
    }
    return approximation;
  }

  static Number parseWhole(String text, String type) {
    String digits = text.strip();
    if (!INTEGER.matcher(digits).matches()) {
      throw Conversions.invalid(text, type);
    }
    return digits.length() < LONG_DIGITS
        ? (Number) Long.parseLong(digits)
        : parseDecimal(text, type);
  }

  /** Reads a number whose exponent may be of any size. */
  static BigDecimal parseDecimal(String text, String type) {
    String digits = text.strip();
    if (!DECIMAL.matcher(digits).matches()) {
      throw Conversions.invalid(text, type);
    }
    if (digits.length() > MAX_WHOLE_DIGITS + MAX_SCALE + 2) {
      throw outOfRange(text, type);
    }
    try {
      return new BigDecimal(digits);
    } catch (NumberFormatException exponentTooLarge) {
      throw outOfRange(text, type);
    }
  }

  static Number parseApproximate(String text, String type) {
    return switch (text.strip().toLowerCase(Locale.ROOT)) {
      case "nan" -> Double.NaN;
      case "infinity", "+infinity", "inf", "+inf" -> Double.POSITIVE_INFINITY;
      case "-infinity", "-inf" -> Double.NEGATIVE_INFINITY;
      default -> {
        BigDecimal exact = parseDecimal(text, type);
        yield exact.signum() == 0 && text.strip().startsWith("-") ? (Number) (-0.0) : exact;
      }
    };
  }

  public static String format(Number number) {
    if (number instanceof BigDecimal decimal) {
      return isBounded(decimal) ? decimal.toPlainString() : decimal.toString();
    } else if (!isApproximate(number) || !isFinite(number)) {
      return number.toString();
    } else if (number.doubleValue() == 0) {
      return Math.copySign(1, number.doubleValue()) < 0 ? "-0" : "0";
    }
    BigDecimal digits = shortest(number);
    int exponent = (int) wholeDigits(digits) - 1;
    if (exponent >= -4 && exponent < (number instanceof Float ? 6 : 15)) {
      return digits.toPlainString();
    }
    return String.format(
        Locale.ROOT,
        "%se%+03d",
        digits.movePointLeft(exponent).stripTrailingZeros().toPlainString(),
        exponent);
  }

  /** Java 17's own {@code toString} sometimes gives more digits than identify the number. */
  private static BigDecimal shortest(Number number) {
    String text =
        number instanceof Float single
            ? NumberOutput.toString(single.floatValue(), true)
            : NumberOutput.toString(number.doubleValue(), true);
    return new BigDecimal(text).stripTrailingZeros();
  }

  private static boolean isApproximate(Number number) {
    return number instanceof Double || number instanceof Float;
  }

  private static boolean isBounded(BigDecimal value) {
    return value.scale() <= MAX_SCALE && wholeDigits(value) <= MAX_WHOLE_DIGITS;
  }

  private static long wholeDigits(BigDecimal value) {
    return (long) value.precision() - value.scale();
  }

  private static RingSqlException decimalOutOfRange() {
    return SqlState.NUMBER_OUT_OF_RANGE.error(
        "A DECIMAL has at most %,d digits before its point and %,d after",
        MAX_WHOLE_DIGITS, MAX_SCALE);
  }

  private static RingSqlException outOfRange(Object value, String type) {
    return SqlState.NUMBER_OUT_OF_RANGE.error(
        "%s is out of range for %s", ValueText.excerpt(value), type);
  }
}
