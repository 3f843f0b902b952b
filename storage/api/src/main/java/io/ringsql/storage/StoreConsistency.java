package io.ringsql.storage;

/** How many of a partition's replicas must answer a request. */
public enum StoreConsistency {
  ONE,
  QUORUM,
  ALL,
  LOCAL_ONE,
  LOCAL_QUORUM;

  /** Returns this level, or the quorum of the same data centres if that is stronger. */
  public StoreConsistency atLeastQuorum() {
    return switch (this) {
      case ONE, QUORUM -> QUORUM;
      case LOCAL_ONE, LOCAL_QUORUM -> LOCAL_QUORUM;
      case ALL -> ALL;
    };
  }

  /** Returns how many of {@code replicas} in one data centre must answer. */
  public int required(int replicas) {
    return switch (this) {
      case ONE, LOCAL_ONE -> 1;
      case QUORUM, LOCAL_QUORUM -> replicas / 2 + 1;
      case ALL -> replicas;
    };
  }
}
