package io.ringsql.benchmarks.measure;

import java.math.BigDecimal;
import java.math.MathContext;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.time.Duration;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What was measured of one candidate.
 *
 * @param median of the rounds
 * @param spread the distance between the rounds' quartiles, as a share of the median; null if there
 *     was one round
 * @param p99 of single operations, in seconds; null if there were too few
 * @param steady false if its warm-up ran out while it was still getting faster
 * @param disturbed whether the machine's host stole time from rounds that had to count
 */
public record Figure(
    String name,
    Unit unit,
    double median,
    @Nullable Double spread,
    @Nullable Double p99,
    boolean steady,
    boolean disturbed) {

  public enum Unit {
    PER_SECOND,
    SECONDS,
    BYTES;

    public String format(double value) {
      return switch (this) {
        case PER_SECOND -> threeDigits(value) + "/s";
        case SECONDS -> value < 1 ? threeDigits(value * 1000) + " ms" : threeDigits(value) + " s";
        case BYTES -> threeDigits(value / (1 << 20)) + " MiB";
      };
    }
  }

  public static Figure once(String name, Unit unit, double value) {
    return new Figure(name, unit, value, null, null, true, false);
  }

  public static Figure once(String name, Duration time) {
    return once(name, Unit.SECONDS, time.toNanos() / 1e9);
  }

  /** How many times the other's time or memory this one takes for the same work. */
  public double costOver(Figure other) {
    return unit == Unit.PER_SECOND ? other.median / median : median / other.median;
  }

  public static String threeDigits(double value) {
    return new DecimalFormat("#,##0.######", DecimalFormatSymbols.getInstance(Locale.ROOT))
        .format(BigDecimal.valueOf(value).round(new MathContext(3)));
  }
}
