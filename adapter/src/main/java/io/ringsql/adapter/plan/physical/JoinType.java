package io.ringsql.adapter.plan.physical;

/** Which rows a join returns. */
public enum JoinType {
  INNER,
  LEFT,
  RIGHT,
  FULL,
  SEMI,
  ANTI;

  /** Says whether the result has the right side's columns too. */
  public boolean projectsRight() {
    return this != SEMI && this != ANTI;
  }

  public boolean keepsUnmatchedLeft() {
    return this == LEFT || this == FULL || this == ANTI;
  }

  public boolean keepsUnmatchedRight() {
    return this == RIGHT || this == FULL;
  }
}
