package io.ringsql.adapter.analyze.algebra;

import io.ringsql.storage.error.SqlState;

/**
 * Bounds the size of expressions. Forms such as BETWEEN use one operand twice, so nesting them
 * doubles the terms at each level, and Calcite visits every one.
 */
public final class Terms {
  private static final int MAX = 1_000_000;

  private Terms() {}

  public static void check(long terms) {
    if (terms > MAX) {
      throw SqlState.TOO_COMPLEX.error(
          "Over the limit of %,d terms, counting each use of a repeated operand", MAX);
    }
  }
}
