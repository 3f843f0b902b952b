package io.ringsql.adapter.plan.physical;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What any way of joining two inputs must know.
 *
 * @param equalities what can be hashed, each over its own side's rows
 * @param residual the rest of the condition, over a left row followed by a right one
 */
public record JoinSpec(
    JoinType type,
    int leftWidth,
    int rightWidth,
    List<KeyPair> equalities,
    @Nullable Scalar residual) {
  /** Two values that must be equal. With {@code nullMatches}, two nulls are. */
  public record KeyPair(Scalar left, Scalar right, boolean nullMatches) {}

  public int pairWidth() {
    return leftWidth + rightWidth;
  }
}
