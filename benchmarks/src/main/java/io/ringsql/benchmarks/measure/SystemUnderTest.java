package io.ringsql.benchmarks.measure;

import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * A client in this JVM and the servers behind it. It supplies a {@link Candidate} for each
 * benchmark.
 */
public final class SystemUnderTest {
  private final String name;
  private final List<ProcessHandle> servers;
  private final Duration firstWarmUp;
  private final Set<String> warmed = new HashSet<>();

  private SystemUnderTest(String name, List<ProcessHandle> servers, Duration firstWarmUp) {
    this.name = name;
    this.servers = servers;
    this.firstWarmUp = firstWarmUp;
  }

  /** One whose servers, if it has any, were started here, so that their JIT can be watched. */
  public static SystemUnderTest watched(String name, List<ProcessHandle> servers) {
    return new SystemUnderTest(name, servers, Duration.ZERO);
  }

  /**
   * One whose JIT cannot be watched. It gets a long warm-up instead, once for each kind of work.
   */
  public static SystemUnderTest unwatched(String name, Duration firstWarmUp) {
    return new SystemUnderTest(name, List.of(), firstWarmUp);
  }

  public Candidate candidate(String kindOfWork, Worker.Source workers) {
    return new Candidate(
        name, servers, warmed.add(kindOfWork) ? firstWarmUp : Duration.ZERO, workers);
  }
}
