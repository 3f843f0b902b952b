package io.ringsql.adapter.plan.physical;

import io.ringsql.storage.read.Filter;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The description of a join that all join algorithms share.
 *
 * @param equalities the hash keys; each expression reads the row of its own side only
 * @param inequalities comparisons that the residual implies, by which partners can be searched for
 * @param build the side whose rows are held in the hash table
 * @param residual the rest of the condition, over a left row followed by a right one
 */
public record JoinSpec(
    JoinType type,
    int leftWidth,
    int rightWidth,
    List<KeyPair> equalities,
    List<Inequality> inequalities,
    BuildSide build,
    @Nullable Scalar residual) {
  /** Which input a hash join holds. It streams the other past those rows. */
  public enum BuildSide {
    LEFT,
    RIGHT,
    /** The sizes are not known, so both are read in turn until one ends. */
    SMALLER
  }

  /** Two values that must be equal. With {@code nullMatches}, two nulls count as equal. */
  public record KeyPair(Scalar left, Scalar right, boolean nullMatches) {}

  /** A comparison of a value of each side, which is one of {@code < <= > >=}. */
  public record Inequality(
      Scalar left, Filter.Relation relation, Scalar right, Comparator<Object> order) {}

  public int pairWidth() {
    return leftWidth + rightWidth;
  }
}
