package io.ringsql.adapter.execute.kernel;

import io.ringsql.adapter.type.Domain;
import io.ringsql.storage.vector.LongForm;
import io.ringsql.storage.vector.LongVector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Arithmetic and conversions of numbers. What would fail or outgrow a long is left to the row's
 * code.
 */
public final class NumberKernels {
  /** A double holds every integer of up to so many bits. */
  private static final int DOUBLE_BITS = 52;

  private NumberKernels() {}

  /** Returns null for a function that is not arithmetic. */
  public static @Nullable Kernel call(String name, List<BatchExpression> operands) {
    if (operands.size() != 2 || name.length() != 1 || !"+-*/%".contains(name)) {
      return null;
    }
    char operator = name.charAt(0);
    return (batch, context) -> {
      LongVector left = Longs.of(operands.get(0).eagerly(batch, context));
      LongVector right = left == null ? null : Longs.of(operands.get(1).eagerly(batch, context));
      if (left == null || right == null || left.form().kind() != right.form().kind()) {
        return null;
      } else if (left.form().kind() == LongForm.Kind.DOUBLE) {
        return onDoubles(operator, left, right);
      } else if (left.form().isInteger() && (operator == '/' || operator == '%')) {
        return divide(operator, left, right);
      }
      return left.form().isInteger() || left.form().isDecimal()
          ? onExact(operator, left, right)
          : null;
    };
  }

  private static @Nullable LongVector onExact(char operator, LongVector left, LongVector right) {
    int scale =
        operator == '*'
            ? left.form().scale() + right.form().scale()
            : Math.max(left.form().scale(), right.form().scale());
    long[] values =
        switch (operator) {
          case '*' -> multiply(left.values(), right.values());
          case '+', '-' ->
              add(Longs.atScale(left, scale), operator == '-', Longs.atScale(right, scale));
          default -> null;
        };
    if (values == null || scale > LongForm.MAX_SCALE) {
      return null;
    }
    boolean[] nulls = Longs.nullsOfEither(left, right);
    return left.form().isDecimal()
        ? new LongVector(LongForm.decimal(scale), values, nulls)
        : Longs.asIntegers(left.form(), values, nulls);
  }

  private static long @Nullable [] add(
      long @Nullable [] left, boolean subtract, long @Nullable [] right) {
    if (left == null || right == null) {
      return null;
    }
    // Subtracting is adding the inverse and one.
    long invert = subtract ? -1 : 0;
    long[] sums = new long[left.length];
    long overflow = 0;
    for (int i = 0; i < sums.length; i++) {
      long addend = right[i] ^ invert;
      long sum = left[i] + addend - invert;
      overflow |= (left[i] ^ sum) & (addend ^ sum);
      sums[i] = sum;
    }
    return overflow < 0 ? null : sums;
  }

  private static long @Nullable [] multiply(long[] left, long[] right) {
    if (Longs.bits(left) + Longs.bits(right) >= Long.SIZE - 1) {
      return null;
    }
    long[] products = new long[left.length];
    for (int i = 0; i < products.length; i++) {
      products[i] = left[i] * right[i];
    }
    return products;
  }

  private static @Nullable LongVector divide(char operator, LongVector left, LongVector right) {
    boolean[] nulls = Longs.nullsOfEither(left, right);
    long[] dividends = left.values();
    long[] divisors = right.values();
    long[] results = new long[dividends.length];
    for (int i = 0; i < results.length; i++) {
      if (nulls == null || !nulls[i]) {
        if (divisors[i] == 0 || dividends[i] == Long.MIN_VALUE) {
          return null;
        }
        results[i] = operator == '/' ? dividends[i] / divisors[i] : dividends[i] % divisors[i];
      }
    }
    return Longs.asIntegers(left.form(), results, nulls);
  }

  private static @Nullable LongVector onDoubles(char operator, LongVector left, LongVector right) {
    boolean[] nulls = Longs.nullsOfEither(left, right);
    long[] results = new long[left.size()];
    for (int i = 0; i < results.length; i++) {
      double a = Double.longBitsToDouble(left.values()[i]);
      double b = Double.longBitsToDouble(right.values()[i]);
      double result =
          switch (operator) {
            case '+' -> a + b;
            case '-' -> a - b;
            case '*' -> a * b;
            case '/' -> a / b;
            default -> a % b;
          };
      // An overflow and a division by zero both show in this way.
      if (!Double.isFinite(result) && (nulls == null || !nulls[i])) {
        return null;
      }
      results[i] = Double.doubleToLongBits(result);
    }
    return new LongVector(LongForm.DOUBLE, results, nulls);
  }

  /** Returns null unless the conversion is to a number. */
  public static @Nullable Kernel convert(BatchExpression input, Domain target) {
    if (!target.isNumber() || target == Domain.FLOAT) {
      return null;
    }
    return (batch, context) -> {
      if (!(input.eagerly(batch, context) instanceof LongVector numbers)
          || !(numbers.form().isInteger() || numbers.form().isDecimal())) {
        return null;
      }
      int scale = numbers.form().scale();
      return switch (target) {
        case DOUBLE -> toDoubles(numbers);
        case DECIMAL ->
            numbers.form().isDecimal()
                ? null
                : new LongVector(LongForm.decimal(0), numbers.values(), numbers.nulls());
        default ->
            scale == 0
                ? Longs.asIntegers(integerForm(target), numbers.values(), numbers.nulls())
                : null;
      };
    };
  }

  private static LongForm integerForm(Domain domain) {
    return new LongForm(LongForm.Kind.valueOf(domain.name()), 0);
  }

  /** Dividing two exact doubles rounds once, as converting the decimal does. */
  private static @Nullable LongVector toDoubles(LongVector numbers) {
    long[] values = numbers.values();
    if (Longs.bits(values) > DOUBLE_BITS) {
      return null;
    }
    double divisor = (double) LongForm.powerOfTen(numbers.form().scale());
    long[] results = new long[values.length];
    for (int i = 0; i < results.length; i++) {
      results[i] = Double.doubleToLongBits(values[i] / divisor);
    }
    return new LongVector(LongForm.DOUBLE, results, numbers.nulls());
  }
}
