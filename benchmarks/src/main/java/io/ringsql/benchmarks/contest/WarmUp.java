package io.ringsql.benchmarks.contest;

import java.time.Duration;
import java.util.StringJoiner;
import java.util.function.Consumer;

/**
 * One rival's rounds that do not count. A rate can stay level for many seconds while the JIT works
 * through its queue, so only rounds in which the JIT is calm show that a rival is steady. While it
 * is busy, rounds have few threads, since many would leave it little of the cores.
 */
final class WarmUp {
  private static final int FEW_THREADS = 2;
  private static final double CALM_JIT_SHARE = 0.33;
  private static final Duration PATIENCE_PER_SERVER = Duration.ofSeconds(25);

  private final Rival rival;
  private final Team team;
  private final Schedule schedule;
  private final Consumer<String> log;
  private final Series calmRates = new Series();
  private final StringJoiner history = new StringJoiner(" ");
  private boolean jitBusy;
  private long nanosPlayed;

  WarmUp(Rival rival, Team team, Schedule schedule, Consumer<String> log) {
    this.rival = rival;
    this.team = team;
    this.schedule = schedule;
    this.log = log;
  }

  /** Plays one more round, unless it is over. Returns whether it played. */
  boolean advance() throws Exception {
    if (isOver()) {
      return false;
    }
    int threads = jitBusy ? Math.min(FEW_THREADS, team.size()) : team.size();
    JitThreads before = new JitThreads(rival.servers());
    long start = System.nanoTime();
    double rate = team.play(threads, schedule.round()).rate();
    long elapsed = System.nanoTime() - start;
    nanosPlayed += elapsed;
    jitBusy = new JitThreads(rival.servers()).busyNanosSince(before) > CALM_JIT_SHARE * elapsed;
    if (!jitBusy && threads == team.size()) {
      calmRates.add(rate);
    }
    history.add(Figure.threeDigits(rate) + (jitBusy ? "*" : ""));
    if (isOver()) {
      log.accept(rival.name() + " warms up, per second (* with a busy JIT): " + history);
    }
    return true;
  }

  boolean isSteady() {
    return !jitBusy && calmRates.hasLevelledOff();
  }

  private boolean isOver() {
    Duration patience = PATIENCE_PER_SERVER.multipliedBy(Math.max(1, rival.servers().size()));
    Duration due = isSteady() ? rival.warmUp() : rival.warmUp().plus(patience);
    return nanosPlayed > schedule.warmUpFactor() * due.toNanos();
  }
}
