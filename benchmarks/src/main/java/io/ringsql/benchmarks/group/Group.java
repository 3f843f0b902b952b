package io.ringsql.benchmarks.group;

import io.ringsql.benchmarks.measure.Harness;
import java.util.Locale;

/**
 * The benchmarks, in the order in which they run. Those that share servers are neighbours, and each
 * of them needs all that the ones before it have started.
 */
public enum Group {
  /** Comes first, while this JVM's compiled code knows one store only, as a user's does. */
  EMBEDDED("Embedded", false, EmbeddedBenchmarks::run),
  POSTGRES("The PostgreSQL port", false, PostgresBenchmarks::run),
  CASSANDRA("Cassandra", false, CassandraBenchmarks::run),
  SERVER("Server over one node", true, ServerBenchmarks::run),
  NODE("One node", true, RingBenchmarks::runOnOneNode),
  THREE("Three nodes, QUORUM", false, RingBenchmarks::runOnThreeNodes),
  TRANSACTIONS("Transactions on a ring", false, TransactionBenchmarks::run),
  SCALE("One node, ten times the rows", false, ScaleBenchmarks::run),
  CACHE("One node, rows four times its cache", false, CacheBenchmarks::run),
  TPCH("Embedded, TPC-H", false, TpchBenchmarks::runEmbedded),
  TPCH_CASSANDRA("Cassandra, TPC-H", false, TpchBenchmarks::runOnCassandra),
  STARTUP("Starting and planning", false, StartupBenchmarks::run);

  static final int MANY_THREADS = 16;
  static final String GROUP_HUB = "GROUP BY in one partition";
  static final String GROUP_ALL = "GROUP BY over all flights";
  static final String JOIN_HUB = "One partition joined to airports";

  private final String title;
  private final boolean inheritsServers;

  @SuppressWarnings("ImmutableEnumChecker") // Each is a static method.
  private final Benchmarks benchmarks;

  private interface Benchmarks {
    void run(SharedServers shared, Harness harness, GroupRun results) throws Exception;
  }

  Group(String title, boolean inheritsServers, Benchmarks benchmarks) {
    this.title = title;
    this.inheritsServers = inheritsServers;
    this.benchmarks = benchmarks;
  }

  String title() {
    return title;
  }

  void run(SharedServers shared, Harness harness, GroupRun results) throws Exception {
    if (!inheritsServers) {
      shared.clear();
    }
    benchmarks.run(shared, harness, results);
  }

  static String onThreads(String work, int threads) {
    return work + ", " + threads + (threads == 1 ? " thread" : " threads");
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
