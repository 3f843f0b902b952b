package io.ringsql.storage.ring.socket;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Flow control for the large calls to one node. A rejected call has crossed the network for
 * nothing, so without this an overloaded node and its callers would spend their time resending the
 * same bytes. The window grows as calls are answered and shrinks as they are rejected. One call
 * always fits.
 */
final class SendWindow {
  private static final int SMALL_BYTES = 16 << 10;
  private static final long FIRST_BYTES = 2 << 20;
  private static final long MAX_BYTES = 64 << 20;

  /**
   * The costs of calls by their numbers: of those that wait, in order, and of those let through.
   */
  private final Map<Integer, Integer> waiting = new LinkedHashMap<>();

  private final Map<Integer, Integer> inside = new HashMap<>();
  private long width = FIRST_BYTES;
  private long used;

  /** Says whether a call has to wait until {@link #next} returns it. */
  boolean holdsBack(int number, int cost) {
    if (cost <= SMALL_BYTES) {
      return false;
    }
    boolean first = waiting.isEmpty();
    waiting.put(number, cost);
    return !first || next() == null;
  }

  /** Lets the first waiting call through, if it fits. */
  @Nullable Integer next() {
    if (waiting.isEmpty() || used > width) {
      return null;
    }
    Integer number = waiting.keySet().iterator().next();
    int cost = requireNonNull(waiting.remove(number));
    inside.put(number, cost);
    used += cost;
    return number;
  }

  List<Integer> waiting() {
    return List.copyOf(waiting.keySet());
  }

  void answered(int number) {
    width = Math.min(MAX_BYTES, width + inside.getOrDefault(number, 0) / 4);
  }

  void turnedBack(int number) {
    if (inside.containsKey(number)) {
      width = Math.min(width, used) / 2;
    }
  }

  void remove(int number) {
    waiting.remove(number);
    used -= Objects.requireNonNullElse(inside.remove(number), 0);
  }
}
