package io.ringsql.storage.ring.socket;

import java.util.OptionalInt;

/** The versions of the ring protocol that one end of a connection speaks. */
record ProtocolRange(int oldest, int newest) {
  static final ProtocolRange OWN = new ProtocolRange(3, 5);

  /**
   * Reads the newest version from the low half, and how many older ones there are from the high.
   */
  static ProtocolRange decode(int field) {
    int newest = field & 0xffff;
    return new ProtocolRange(newest - (field >>> 16), newest);
  }

  /** One version alone is just its number, which is all that protocol 2 sent. */
  int encode() {
    return (newest - oldest) << 16 | newest;
  }

  /** Returns the version in which the two ends talk: the newest that both speak. */
  OptionalInt agreeWith(ProtocolRange theirs) {
    int shared = Math.min(newest, theirs.newest);
    return shared >= Math.max(oldest, theirs.oldest) ? OptionalInt.of(shared) : OptionalInt.empty();
  }

  @Override
  public String toString() {
    return oldest == newest ? "version " + newest : "versions " + oldest + " to " + newest;
  }
}
