package io.ringsql.benchmarks;

import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** Runs rivals in alternating rounds, so that a change in the machine's load hits them alike. */
final class Contest {
  private static final int WARM_UP_ROUNDS = 5;
  private static final int ROUNDS = 9;
  private static final Duration ROUND = Duration.ofSeconds(1);

  /** One operation, which checks its own answer. */
  interface Work {
    void run() throws SQLException;
  }

  /** Operations a second, over the measured rounds. */
  record Rate(double median, double lowest, double highest) {
    @Override
    public String toString() {
      return String.format(Locale.ROOT, "%,.0f/s (%,.0f to %,.0f)", median, lowest, highest);
    }
  }

  private Contest() {}

  static List<Rate> run(List<Work> rivals) throws SQLException {
    double[][] rates = new double[rivals.size()][ROUNDS];
    for (int round = -WARM_UP_ROUNDS; round < ROUNDS; round++) {
      for (int rival = 0; rival < rivals.size(); rival++) {
        rates[rival][Math.max(round, 0)] = measure(rivals.get(rival));
      }
    }
    List<Rate> results = new ArrayList<>();
    for (double[] rounds : rates) {
      Arrays.sort(rounds);
      results.add(new Rate(rounds[ROUNDS / 2], rounds[0], rounds[ROUNDS - 1]));
    }
    return results;
  }

  private static double measure(Work work) throws SQLException {
    long start = System.nanoTime();
    long count = 0;
    long elapsed;
    do {
      work.run();
      count++;
      elapsed = System.nanoTime() - start;
    } while (elapsed < ROUND.toNanos());
    return count * 1e9 / elapsed;
  }
}
