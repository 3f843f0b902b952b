package io.ringsql.benchmarks.measure;

import java.time.Duration;
import java.util.StringJoiner;
import java.util.function.Consumer;

/**
 * One candidate's rounds that do not count. A rate can stay level for many seconds while the JIT
 * works through its queue, so only rounds in which the JIT is idle show that a candidate is steady.
 * While it is busy, rounds have few threads, since many would leave it little of the cores.
 */
final class WarmUp {
  private static final int FEW_THREADS = 2;
  private static final double IDLE_JIT_SHARE = 0.33;
  private static final Duration MAX_TIME_PER_SERVER = Duration.ofSeconds(25);

  private final Candidate candidate;
  private final WorkerPool pool;
  private final Schedule schedule;
  private final Consumer<String> log;
  private final Series jitIdleRates = new Series();
  private final StringJoiner history = new StringJoiner(" ");
  private boolean jitBusy;
  private long nanosRun;

  WarmUp(Candidate candidate, WorkerPool pool, Schedule schedule, Consumer<String> log) {
    this.candidate = candidate;
    this.pool = pool;
    this.schedule = schedule;
    this.log = log;
  }

  /** Runs one more round, unless it is over. Returns whether it ran. */
  boolean advance() throws Exception {
    if (isOver()) {
      return false;
    }
    int threads = jitBusy ? Math.min(FEW_THREADS, pool.size()) : pool.size();
    JitThreads before = new JitThreads(candidate.servers());
    long start = System.nanoTime();
    double rate = pool.run(threads, schedule.round()).rate();
    long elapsed = System.nanoTime() - start;
    nanosRun += elapsed;
    jitBusy = new JitThreads(candidate.servers()).busyNanosSince(before) > IDLE_JIT_SHARE * elapsed;
    if (!jitBusy && threads == pool.size()) {
      jitIdleRates.add(rate);
    }
    history.add(Figure.threeDigits(rate) + (jitBusy ? "*" : ""));
    if (isOver()) {
      log.accept(candidate.name() + " warms up, per second (* with a busy JIT): " + history);
    }
    return true;
  }

  boolean isSteady() {
    return !jitBusy && jitIdleRates.hasLevelledOff();
  }

  private boolean isOver() {
    Duration timeout = MAX_TIME_PER_SERVER.multipliedBy(Math.max(1, candidate.servers().size()));
    Duration due = isSteady() ? candidate.warmUp() : candidate.warmUp().plus(timeout);
    return nanosRun > schedule.warmUpFactor() * due.toNanos();
  }
}
