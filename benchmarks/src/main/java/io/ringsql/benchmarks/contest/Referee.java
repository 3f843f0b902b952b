package io.ringsql.benchmarks.contest;

import io.ringsql.benchmarks.contest.Figure.Unit;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.function.DoubleUnaryOperator;

/** Has two rivals take turns, so that a change in the machine's speed hits them alike. */
public final class Referee {
  /** How long a contest goes on past its rounds, in search of undisturbed ones. */
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  private final Schedule schedule;
  private final Consumer<String> log;

  /** The figures of what is being judged, and of what it is judged against. */
  public record Outcome(Figure subject, Figure baseline) {}

  public Referee(Schedule schedule, Consumer<String> log) {
    this.schedule = schedule;
    this.log = log;
  }

  /** Measures operations a second. */
  public Outcome throughput(int threads, Rival subject, Rival baseline) throws Exception {
    return race(Unit.PER_SECOND, threads, subject, baseline);
  }

  /** Measures the time of one operation, on one thread. */
  public Outcome latency(Rival subject, Rival baseline) throws Exception {
    return race(Unit.SECONDS, 1, subject, baseline);
  }

  /** Measures whole processes, which start cold by nature. */
  public Outcome duration(Trial subject, Trial baseline) throws Exception {
    return alternate(schedule.trials(), entry(subject), entry(baseline));
  }

  private Outcome race(Unit unit, int threads, Rival subject, Rival baseline) throws Exception {
    try (Team subjectTeam = new Team(subject, threads);
        Team baselineTeam = new Team(baseline, threads)) {
      // By turns too: rivals share code, and one that came later would undo the other's JIT work.
      WarmUp subjectWarmUp = new WarmUp(subject, subjectTeam, schedule, log);
      WarmUp baselineWarmUp = new WarmUp(baseline, baselineTeam, schedule, log);
      boolean warming;
      do {
        warming = baselineWarmUp.advance();
        warming |= subjectWarmUp.advance();
      } while (warming);

      return alternate(
          schedule.rounds(),
          entry(subject.name(), unit, subjectWarmUp, subjectTeam),
          entry(baseline.name(), unit, baselineWarmUp, baselineTeam));
    }
  }

  /** A rival's score, and the way to play one more turn for it. */
  private record Entry(Score score, Callable<Team.Round> round, DoubleUnaryOperator valueOfRate) {
    void play() throws Exception {
      CoreTimes before = CoreTimes.now();
      Team.Round played = round.call();
      double stolen = CoreTimes.now().shareStolenSince(before);
      score.add(
          new Score.Turn(valueOfRate.applyAsDouble(played.rate()), played.latencies(), stolen));
    }
  }

  private Entry entry(Trial trial) {
    return new Entry(
        new Score(trial.name(), Unit.SECONDS, true, schedule.trials()),
        () -> new Team.Round(1e9 / trial.run().call().toNanos(), Team.noLatencies()),
        rate -> 1 / rate);
  }

  private Entry entry(String name, Unit unit, WarmUp warmUp, Team team) {
    return new Entry(
        new Score(name, unit, warmUp.isSteady(), schedule.rounds()),
        () -> team.play(team.size(), schedule.round()),
        rate -> unit == Unit.PER_SECOND ? rate : 1 / rate);
  }

  private Outcome alternate(int rounds, Entry subject, Entry baseline) throws Exception {
    int round = 0;
    while (round < rounds) {
      playRound(round++, subject, baseline);
    }
    long end = System.nanoTime() + PATIENCE.toNanos();
    while (!(subject.score.isComplete() && baseline.score.isComplete())
        && System.nanoTime() - end < 0) {
      playRound(round++, subject, baseline);
    }
    log.accept(subject.score.toString());
    log.accept(baseline.score.toString());
    return new Outcome(subject.score.figure(), baseline.score.figure());
  }

  /** The order is A B, B A, A B, so that neither always follows the other. */
  private static void playRound(int round, Entry first, Entry second) throws Exception {
    for (Entry entry : round % 2 == 0 ? List.of(first, second) : List.of(second, first)) {
      entry.play();
    }
  }
}
