package io.ringsql.benchmarks.group;

import static io.ringsql.benchmarks.group.Group.MANY_THREADS;
import static io.ringsql.benchmarks.group.Group.onThreads;

import io.ringsql.benchmarks.data.KeySpace;
import io.ringsql.benchmarks.measure.Harness;
import io.ringsql.benchmarks.process.Machine;
import io.ringsql.benchmarks.process.Servers;
import java.util.List;
import java.util.Locale;

/** A node whose rows outgrow its block cache, against one whose rows fit. */
final class CacheBenchmarks {
  /** The largest heap with which the cache has its least size, 256 MiB. */
  private static final String HEAP = "2g";

  /** A stored row takes over 128 bytes, so this many times the default keys fill four caches. */
  private static final int TIMES = 42;

  private CacheBenchmarks() {}

  static void run(SharedServers shared, Harness harness, GroupRun results) throws Exception {
    Machine machine = shared.machine();
    KeySpace few = shared.workload().keys();
    KeySpace many = new KeySpace(Math.multiplyExact(TIMES, few.count()));
    results.describeData(String.format(Locale.ROOT, "%,d keys on the large node", many.count()));
    try (LoadedRing large =
            new LoadedRing(machine, SharedServers.RINGSQL, Servers.node(machine, HEAP), many);
        LoadedRing small =
            new LoadedRing(machine, "cached rows", Servers.node(machine, HEAP), few)) {
      for (int threads : List.of(MANY_THREADS, 1)) {
        results.add(
            onThreads("Prepared reads", threads),
            null,
            harness.throughput(threads, large.client().reads(many), small.client().reads(few)));
      }
    }
  }
}
