package io.ringsql.server.postgres.value;

import com.fasterxml.jackson.core.io.NumberOutput;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.ringsql.adapter.type.value.Numbers;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.List;

/** Writes a float with the fewest digits that identify it, in PostgreSQL's notation. */
final class FloatText {
  private static final BigDecimal HALF = new BigDecimal("0.5");

  private FloatText() {}

  static void write(double value, boolean single, ByteBuf out) {
    double size = Math.abs(value);
    double exponentFrom = single ? 1e6 : 1e15;
    if (size >= 1 && size < exponentFrom && value == Math.rint(value)) {
      Digits.write((long) value, out);
    } else if (size >= 1e-3 && size < 1e6) {
      // Here Java's notation has no exponent either.
      ByteBufUtil.writeAscii(
          out,
          single ? NumberOutput.toString((float) value, true) : NumberOutput.toString(value, true));
    } else if (Double.isFinite(value)
        && size != 0
        && (size >= (single ? 0x1p24 : 0x1p53)
            || size < (single ? Float.MIN_NORMAL : Double.MIN_NORMAL))) {
      ByteBufUtil.writeAscii(
          out, (value < 0 ? "-" : "") + scientific(strictlyNearest(size, single)));
    } else {
      ByteBufUtil.writeAscii(out, single ? Numbers.format((float) value) : Numbers.format(value));
    }
  }

  /**
   * Java's shortest digits differ from PostgreSQL's at both ends of the range: they may lie exactly
   * halfway to the next float, and they are never fewer than two.
   */
  private static BigDecimal strictlyNearest(double size, boolean single) {
    BigDecimal exact = new BigDecimal(size);
    double below = single ? Math.nextDown((float) size) : Math.nextDown(size);
    BigDecimal low = exact.add(new BigDecimal(below)).multiply(HALF);
    BigDecimal high =
        exact.add(new BigDecimal(single ? Math.ulp((float) size) : Math.ulp(size)).multiply(HALF));
    int javaDigits =
        new BigDecimal(
                single
                    ? NumberOutput.toString((float) size, true)
                    : NumberOutput.toString(size, true))
            .stripTrailingZeros()
            .precision();
    for (int digits = javaDigits <= 2 ? 1 : javaDigits; ; digits++) {
      // At a power of two the gap above is the wider one, so the farther digits may fit alone.
      for (RoundingMode mode :
          List.of(RoundingMode.HALF_EVEN, RoundingMode.UP, RoundingMode.DOWN)) {
        BigDecimal rounded = exact.round(new MathContext(digits, mode));
        if (rounded.compareTo(low) > 0 && rounded.compareTo(high) < 0) {
          return rounded.stripTrailingZeros();
        }
      }
    }
  }

  private static String scientific(BigDecimal number) {
    int exponent = number.precision() - number.scale() - 1;
    return new BigDecimal(number.unscaledValue(), number.precision() - 1).toPlainString()
        + (exponent < 0 ? "e-" : "e+")
        + (Math.abs(exponent) < 10 ? "0" : "")
        + Math.abs(exponent);
  }
}
