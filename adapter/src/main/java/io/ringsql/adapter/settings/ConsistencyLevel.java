package io.ringsql.adapter.settings;

import io.ringsql.storage.Consistency;

/** How many replicas a statement waits for. */
public enum ConsistencyLevel {
  /** A plain INSERT waits for none. Everything else runs at ONE, after such inserts have landed. */
  ZERO,
  ONE,
  QUORUM,
  ALL,
  LOCAL_ONE,
  LOCAL_QUORUM;

  public Consistency forStore() {
    return this == ZERO ? Consistency.ONE : Consistency.valueOf(name());
  }
}
