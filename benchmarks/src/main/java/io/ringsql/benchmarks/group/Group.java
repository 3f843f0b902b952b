package io.ringsql.benchmarks.group;

import io.ringsql.benchmarks.contest.Referee;
import java.util.Locale;

/**
 * The contests, in the order in which they run. Those that share servers are neighbours, and each
 * of them needs all that the ones before it have started.
 */
public enum Group {
  /** Comes first, while this JVM's compiled code knows one store only, as a user's does. */
  EMBEDDED("Embedded", false, EmbeddedContests::run),
  CASSANDRA("Cassandra", false, CassandraContests::run),
  SERVER("Server over one node", true, ServerContests::run),
  NODE("One node", true, RingContests::runOnOneNode),
  THREE("Three nodes, QUORUM", false, RingContests::runOnThreeNodes),
  SCALE("One node, ten times the rows", false, ScaleContests::run),
  STARTUP("Starting and planning", false, StartupContests::run);

  static final int MANY_THREADS = 16;
  static final String GROUP_HUB = "GROUP BY in one partition";
  static final String GROUP_ALL = "GROUP BY over all flights";
  static final String JOIN_HUB = "One partition joined to airports";

  private final String title;
  private final boolean inheritsServers;

  @SuppressWarnings("ImmutableEnumChecker") // Each is a static method.
  private final Contests contests;

  private interface Contests {
    void run(SharedServers stage, Referee referee, Scoreboard board) throws Exception;
  }

  Group(String title, boolean inheritsServers, Contests contests) {
    this.title = title;
    this.inheritsServers = inheritsServers;
    this.contests = contests;
  }

  public String title() {
    return title;
  }

  public void run(SharedServers stage, Referee referee, Scoreboard board) throws Exception {
    if (!inheritsServers) {
      stage.clear();
    }
    contests.run(stage, referee, board);
  }

  static String onThreads(String work, int threads) {
    return work + ", " + threads + (threads == 1 ? " thread" : " threads");
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
