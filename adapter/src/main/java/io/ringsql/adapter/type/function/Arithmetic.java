package io.ringsql.adapter.type.function;

import static io.ringsql.adapter.type.function.Type.DECIMAL;
import static io.ringsql.adapter.type.function.Type.DOUBLE;
import static io.ringsql.adapter.type.function.Type.FLOAT;

import io.ringsql.adapter.type.Domain;
import io.ringsql.adapter.type.value.Conversions;
import io.ringsql.adapter.type.value.Numbers;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.DoubleBinaryOperator;
import java.util.function.LongBinaryOperator;
import java.util.function.LongUnaryOperator;

/** The operators on numbers. None wraps, and none drops a digit of an exact sum or product. */
final class Arithmetic {
  private static final List<Domain> INTEGERS =
      List.of(Domain.INT, Domain.BIGINT, Domain.SMALLINT, Domain.TINYINT);

  private Arithmetic() {}

  static void define(LibraryBuilder library) {
    onIntegers(library, "+", Math::addExact);
    onIntegers(library, "-", Math::subtractExact);
    onIntegers(library, "*", Math::multiplyExact);
    onIntegers(library, "/", (a, b) -> b == -1 ? Math.negateExact(a) : a / nonZero(b));
    onIntegers(library, "% MOD", (a, b) -> a % nonZero(b));
    onIntegers(library, "& BITAND", (a, b) -> a & b);
    onIntegers(library, "BITOR", (a, b) -> a | b);
    onIntegers(library, "BITXOR", (a, b) -> a ^ b);
    onIntegers(library, "<< LEFTSHIFT", Arithmetic::shiftLeft);
    onInteger(library, "BITNOT", a -> ~a);
    onInteger(library, "-", Math::negateExact);
    onInteger(library, "FLOOR CEIL CEILING ROUND TRUNC TRUNCATE", a -> a);
    onInteger(library, "ABS", Math::absExact);
    onInteger(library, "SIGN", Long::signum);

    onDecimals(library, "+", BigDecimal::add);
    onDecimals(library, "-", BigDecimal::subtract);
    onDecimals(library, "*", BigDecimal::multiply);
    onDecimals(library, "/", Numbers::divide);
    onDecimals(library, "% MOD", Arithmetic::remainder);
    library.add("-", DECIMAL, DECIMAL, BigDecimal::negate);

    onFloats(library, "+", (a, b) -> a + b);
    onFloats(library, "-", (a, b) -> a - b);
    onFloats(library, "*", (a, b) -> a * b);
    onFloats(library, "/", (a, b) -> a / nonZero(b));
    onFloats(library, "% MOD", (a, b) -> a % nonZero(b));
    library.add("-", DOUBLE, DOUBLE, a -> -a);
    library.add("-", FLOAT, FLOAT, a -> -a);
  }

  /** Returns a result, unless finite operands made it infinite. */
  static double checked(double result, double left, double right) {
    if (Double.isInfinite(result) && Double.isFinite(left) && Double.isFinite(right)) {
      throw new ArithmeticException("overflow");
    }
    return result;
  }

  static double nonZero(double divisor) {
    if (divisor == 0) {
      throw Numbers.divisionByZero();
    }
    return divisor;
  }

  private static long nonZero(long divisor) {
    if (divisor == 0) {
      throw Numbers.divisionByZero();
    }
    return divisor;
  }

  private static long shiftLeft(long value, long places) {
    if (places < 0 || places >= Long.SIZE || (value << places) >> places != value) {
      throw new ArithmeticException("overflow");
    }
    return value << places;
  }

  private static BigDecimal remainder(BigDecimal dividend, BigDecimal divisor) {
    if (divisor.signum() == 0) {
      throw Numbers.divisionByZero();
    }
    int scale = Math.max(dividend.scale(), divisor.scale());
    BigInteger digits = dividend.setScale(scale).unscaledValue();
    return new BigDecimal(digits.remainder(divisor.setScale(scale).unscaledValue()), scale);
  }

  private static void onInteger(LibraryBuilder library, String names, LongUnaryOperator operator) {
    for (Domain domain : INTEGERS) {
      library.add(
          names,
          new FixedOverload(
              List.of(domain),
              domain,
              (values, execution) -> narrow(operator.applyAsLong(whole(values[0])), domain)));
    }
  }

  private static void onIntegers(
      LibraryBuilder library, String names, LongBinaryOperator operator) {
    for (Domain domain : INTEGERS) {
      library.add(
          names,
          new FixedOverload(
              List.of(domain, domain),
              domain,
              (values, execution) ->
                  narrow(operator.applyAsLong(whole(values[0]), whole(values[1])), domain)));
    }
  }

  private static void onDecimals(
      LibraryBuilder library, String names, BinaryOperator<BigDecimal> operator) {
    library.add(
        names,
        DECIMAL,
        DECIMAL,
        DECIMAL,
        (a, b) -> Numbers.fitScale(operator.apply(Numbers.bounded(a), Numbers.bounded(b))));
  }

  private static void onFloats(
      LibraryBuilder library, String names, DoubleBinaryOperator operator) {
    library.add(
        names, DOUBLE, DOUBLE, DOUBLE, (a, b) -> checked(operator.applyAsDouble(a, b), a, b));
    library.add(
        names,
        FLOAT,
        FLOAT,
        FLOAT,
        (a, b) -> (float) checked((float) operator.applyAsDouble(a, b), a, b));
  }

  private static long whole(Object value) {
    return ((Number) value).longValue();
  }

  private static Object narrow(long value, Domain domain) {
    if (domain == Domain.INT) {
      return Math.toIntExact(value);
    }
    return Conversions.toNumber(value, domain.javaClass());
  }
}
