package io.ringsql.adapter.plan.estimate;

import com.google.common.primitives.Doubles;
import java.util.Collections;
import java.util.List;

/**
 * About how many rows a part of a plan gives.
 *
 * @param unfiltered how many it would give without its conditions
 * @param domains for each field, from how many different values it takes its own. A condition does
 *     not lower that, so that those on two sides of a join count as independent
 */
public record Estimate(double rows, double unfiltered, List<Double> domains) {
  /** Keeps the costs of large cross products finite. */
  private static final double MAX_ROWS = 1e30;

  public Estimate {
    rows = Doubles.constrainToRange(rows, 1, MAX_ROWS);
    unfiltered = Doubles.constrainToRange(unfiltered, rows, MAX_ROWS);
  }

  /** Returns the estimate of rows in which every value is different. */
  static Estimate ofDistinct(double rows, int width) {
    return new Estimate(rows, rows, Collections.nCopies(width, Math.max(1, rows)));
  }

  Estimate withRows(double newRows) {
    return new Estimate(newRows, unfiltered, domains);
  }

  /** Returns how many combinations of some fields' values the rows have. */
  public double groups(Iterable<Integer> fields) {
    double product = 1;
    for (int field : fields) {
      product *= domains.get(field);
    }
    return Math.min(rows, product);
  }
}
