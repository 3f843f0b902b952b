package io.ringsql.adapter.session.settings;

import io.ringsql.storage.StoreConsistency;

/** How many replicas a statement waits for. */
public enum ConsistencyLevel {
  /** A plain INSERT waits for none. Everything else runs at ONE, after such inserts have landed. */
  ZERO,
  ONE,
  QUORUM,
  ALL,
  LOCAL_ONE,
  LOCAL_QUORUM;

  public StoreConsistency forStore() {
    return this == ZERO ? StoreConsistency.ONE : StoreConsistency.valueOf(name());
  }
}
