package io.ringsql.benchmarks.contest;

import java.time.Duration;
import java.util.HashSet;
import java.util.Set;

/**
 * Grants a client and its server a long warm-up, once for each kind of work. A rate can stay level
 * for seconds while the JIT's queue is full, so a level rate alone does not show that code is warm.
 */
public final class WarmUps {
  private final Duration first;
  private final Set<String> granted = new HashSet<>();

  public WarmUps(Duration first) {
    this.first = first;
  }

  public Duration before(String work) {
    return granted.add(work) ? first : Duration.ZERO;
  }
}
