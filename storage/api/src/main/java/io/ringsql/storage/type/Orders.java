package io.ringsql.storage.type;

import java.util.UUID;

/** The orders that differ from their Java class's {@code compareTo}. */
final class Orders {
  /** Flips the sign of each byte, so that an unsigned comparison sees signed bytes. */
  private static final long SIGNED_BYTES = 0x8080808080808080L;

  private Orders() {}

  static int byCodePoint(String left, String right) {
    int shared = Math.min(left.length(), right.length());
    for (int i = 0; i < shared; i++) {
      char a = left.charAt(i);
      char b = right.charAt(i);
      if (a != b) {
        return Integer.compare(codePointRank(a), codePointRank(b));
      }
    }
    return Integer.compare(left.length(), right.length());
  }

  /** A surrogate stands for a code point above every other char. */
  private static int codePointRank(char c) {
    return Character.isSurrogate(c) ? c + 0x10000 : c;
  }

  /** The two zeros are equal, and NaN equals itself and is above every number. */
  static int byMagnitude(double left, double right) {
    return left == right ? 0 : Double.compare(left, right);
  }

  static int asUuid(UUID left, UUID right) {
    int order = byVersionThenTime(left, right);
    return order != 0
        ? order
        : Long.compareUnsigned(left.getLeastSignificantBits(), right.getLeastSignificantBits());
  }

  /** Cassandra breaks a tie between time UUIDs by signed bytes. */
  static int asTimeUuid(UUID left, UUID right) {
    int order = byVersionThenTime(left, right);
    return order != 0
        ? order
        : Long.compareUnsigned(
            left.getLeastSignificantBits() ^ SIGNED_BYTES,
            right.getLeastSignificantBits() ^ SIGNED_BYTES);
  }

  private static int byVersionThenTime(UUID left, UUID right) {
    if (left.version() != right.version()) {
      return Integer.compare(left.version(), right.version());
    }
    return left.version() == 1
        ? Long.compare(left.timestamp(), right.timestamp())
        : Long.compareUnsigned(left.getMostSignificantBits(), right.getMostSignificantBits());
  }
}
