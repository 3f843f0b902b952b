package io.ringsql.benchmarks.group;

import static io.ringsql.benchmarks.report.RatioGoal.atMostTimesTheCost;

import io.ringsql.benchmarks.client.ScanHeap;
import io.ringsql.benchmarks.data.Flights;
import io.ringsql.benchmarks.data.KeySpace;
import io.ringsql.benchmarks.data.Question;
import io.ringsql.benchmarks.data.Tables;
import io.ringsql.benchmarks.measure.Figure;
import io.ringsql.benchmarks.measure.Figure.Unit;
import io.ringsql.benchmarks.measure.Harness;
import io.ringsql.benchmarks.measure.Harness.Outcome;
import io.ringsql.benchmarks.process.Child;
import io.ringsql.benchmarks.process.Machine;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A node with ten times the keys and flights, against a node with the usual ones. */
final class ScaleBenchmarks {
  private static final int TIMES = 10;
  private static final String LARGE = "ten times the rows";
  private static final String SMALL = "the usual rows";

  private ScaleBenchmarks() {}

  static void run(SharedServers shared, Harness harness, GroupRun results) throws Exception {
    Machine machine = shared.machine();
    KeySpace fewKeys = shared.workload().keys();
    KeySpace manyKeys = new KeySpace(TIMES * fewKeys.count());
    // Both files are written here, so that they differ only in length.
    Path folder = machine.newFolder("flights");
    Flights few = shared.workload().flights().repeat(1, folder.resolve("few.csv"));
    Flights many = few.repeat(TIMES, folder.resolve("many.csv"));

    try (LoadedRing small = new LoadedRing(machine, SMALL, 1, fewKeys);
        LoadedRing large = new LoadedRing(machine, LARGE, 1, manyKeys)) {
      // A cold node would lengthen the short import by more, and flatter the ratio.
      small.importFlights(few);
      Figure shortImport = Figure.once(SMALL, small.timeImport(few));
      Figure longImport = Figure.once(LARGE, large.importFlights(many));
      Question groupMany = many.groupAll(Tables.FLIGHTS);
      large.client().check(groupMany);
      results.add(
          "Import of all flights", atMostTimesTheCost(12), new Outcome(longImport, shortImport));
      results.add(
          "Client's heap in a scan",
          atMostTimesTheCost(1.1),
          new Outcome(heap(machine, LARGE, large, many), heap(machine, SMALL, small, few)));
      results.add(
          Group.GROUP_ALL,
          atMostTimesTheCost(12),
          harness.latency(
              large.client().answers(groupMany),
              small.client().answers(few.groupAll(Tables.FLIGHTS))));
      // Random reads would fill the block cache too slowly for the warm-up to see the rate rise.
      large.client().check(counting(manyKeys));
      small.client().check(counting(fewKeys));
      results.add(
          "Time of a prepared read",
          atMostTimesTheCost(1.5),
          harness.latency(large.client().reads(manyKeys), small.client().reads(fewKeys)));
    }
  }

  private static Question counting(KeySpace keys) {
    return new Question(
        "SELECT /*+ FULL_SCAN */ 'keys', COUNT(*) FROM " + Tables.READS,
        Map.of("keys", List.of((long) keys.count())));
  }

  private static Figure heap(Machine machine, String name, LoadedRing ring, Flights flights)
      throws Exception {
    Child scan = machine.program(ScanHeap.class, ring.nodes().url(), Long.toString(flights.rows()));
    scan.finish();
    return Figure.once(name, Unit.BYTES, Double.parseDouble(scan.await(ScanHeap.LABEL)));
  }
}
