package io.ringsql.storage.ring;

import io.ringsql.storage.ring.placement.Address;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Picks the coordinators of a client's writes. Every replica does a write's work, whichever
 * coordinates it. But small writes that pass through one node reach each replica together, and so
 * share system calls and syncs. So while writes are under way, others follow them where they can. A
 * convoy's length is bounded, which lets the nodes take turns.
 */
final class CoordinatorSelector {
  static final int MAX_BYTES = 32 << 10;

  // Guarded by this.
  private @Nullable Address coordinator;
  private long bytes;
  private int underWay;

  /** Returns a write's replicas in the order in which to try them. Call {@link #leave} after it. */
  synchronized List<Address> join(List<Address> replicas, int writeBytes) {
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

  synchronized void leave() {
    underWay--;
  }
}
