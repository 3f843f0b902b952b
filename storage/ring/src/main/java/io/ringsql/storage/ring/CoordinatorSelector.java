package io.ringsql.storage.ring;

import io.ringsql.storage.ring.placement.Address;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Picks the coordinator of each write that a client sends.
 *
 * <p>Every replica does a write's work, whichever one coordinates it. But small writes that go
 * through the same node reach each replica together, and share system calls and syncs. So while any
 * write is in flight, new writes use its coordinator if that is one of their replicas. After {@link
 * #MAX_BYTES} the coordinator is picked again, which spreads the load.
 */
final class CoordinatorSelector {
  static final int MAX_BYTES = 32 << 10;

  // Guarded by this.
  private @Nullable Address coordinator;
  private long bytes;
  private int underWay;

  /**
   * Returns a write's replicas in the order in which to try them. Call {@link #release} after it.
   */
  synchronized List<Address> select(List<Address> replicas, int writeBytes) {
    bytes += writeBytes;
    if (underWay++ == 0 || bytes > MAX_BYTES) {
      coordinator = replicas.get(0);
      bytes = writeBytes;
    }
    int place = replicas.indexOf(coordinator);
    if (place <= 0) {
      return replicas;
    }
    List<Address> rotated = new ArrayList<>(replicas);
    Collections.rotate(rotated, -place);
    return rotated;
  }

  synchronized void release() {
    underWay--;
  }
}
