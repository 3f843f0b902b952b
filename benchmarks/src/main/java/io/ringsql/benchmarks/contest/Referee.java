package io.ringsql.benchmarks.contest;

import io.ringsql.benchmarks.contest.Figure.Unit;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import org.HdrHistogram.Histogram;

/** Has two rivals take turns, so that a change in the machine's speed hits them alike. */
public final class Referee {
  private static final int FEWEST_FOR_P99 = 100;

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
    Score subjects = new Score(subject.name(), Unit.SECONDS, true);
    Score baselines = new Score(baseline.name(), Unit.SECONDS, true);
    alternate(
        schedule.trials(),
        () -> subjects.add(subject.run().call().toNanos() / 1e9),
        () -> baselines.add(baseline.run().call().toNanos() / 1e9));
    return new Outcome(subjects.figure(), baselines.figure());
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

      Score subjects = new Score(subject.name(), unit, subjectWarmUp.isSteady());
      Score baselines = new Score(baseline.name(), unit, baselineWarmUp.isSteady());
      alternate(
          schedule.rounds(),
          () -> subjects.add(subjectTeam.play(threads, schedule.round())),
          () -> baselines.add(baselineTeam.play(threads, schedule.round())));
      return new Outcome(subjects.figure(), baselines.figure());
    }
  }

  /** The order is A B, B A, A B, so that neither always follows the other. */
  private static void alternate(int rounds, Callable<?> first, Callable<?> second)
      throws Exception {
    for (int round = 0; round < rounds; round++) {
      for (Callable<?> turn : round % 2 == 0 ? List.of(first, second) : List.of(second, first)) {
        turn.call();
      }
    }
  }

  /** The rounds of one rival that count. */
  private final class Score {
    private final String name;
    private final Unit unit;
    private final boolean steady;
    private final Series rounds = new Series();
    private final Histogram latencies = Team.noLatencies();

    Score(String name, Unit unit, boolean steady) {
      this.name = name;
      this.unit = unit;
      this.steady = steady;
    }

    Score add(Team.Round round) {
      latencies.add(round.latencies());
      return add(unit == Unit.PER_SECOND ? round.rate() : 1 / round.rate());
    }

    Score add(double value) {
      rounds.add(value);
      return this;
    }

    Figure figure() {
      log.accept(name + ", " + unit + ": " + rounds);
      Double p99 =
          latencies.getTotalCount() < FEWEST_FOR_P99
              ? null
              : latencies.getValueAtPercentile(99) / 1e9;
      return new Figure(name, unit, rounds.median(), rounds.spread(), p99, steady);
    }
  }
}
