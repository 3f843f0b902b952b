package io.ringsql.benchmarks.contest;

import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * A client in this JVM and the servers behind it, which enter contests as one rival after another.
 */
public final class Contender {
  private final String name;
  private final List<ProcessHandle> servers;
  private final Duration firstWarmUp;
  private final Set<String> warmed = new HashSet<>();

  private Contender(String name, List<ProcessHandle> servers, Duration firstWarmUp) {
    this.name = name;
    this.servers = servers;
    this.firstWarmUp = firstWarmUp;
  }

  /** One whose servers, if it has any, were started here, so that their JIT can be watched. */
  public static Contender watched(String name, List<ProcessHandle> servers) {
    return new Contender(name, servers, Duration.ZERO);
  }

  /**
   * One whose JIT cannot be watched. It gets a long warm-up instead, once for each kind of work.
   */
  public static Contender unwatched(String name, Duration firstWarmUp) {
    return new Contender(name, List.of(), firstWarmUp);
  }

  public Rival enter(String kindOfWork, Worker.Source workers) {
    return new Rival(name, servers, warmed.add(kindOfWork) ? firstWarmUp : Duration.ZERO, workers);
  }
}
