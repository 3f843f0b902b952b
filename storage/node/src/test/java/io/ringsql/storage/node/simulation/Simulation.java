package io.ringsql.storage.node.simulation;

import static io.ringsql.storage.node.simulation.Timeline.SECOND;

import io.ringsql.storage.ring.metadata.Membership;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** One seed's run: requests under faults, then calm, a repair, and a last look at everything. */
final class Simulation implements AutoCloseable {
  private static final int STORMY_SECONDS = 16;

  /** How much runs did, and a fingerprint of all that happened in them. */
  record Totals(
      long writes,
      long reads,
      long increments,
      long batches,
      long moves,
      long purges,
      long localReads,
      long hints,
      long elections,
      long fingerprint) {
    static final Totals NOTHING = new Totals(0, 0, 0, 0, 0, 0, 0, 0, 0, 0);

    Totals plus(Totals other) {
      return new Totals(
          writes + other.writes,
          reads + other.reads,
          increments + other.increments,
          batches + other.batches,
          moves + other.moves,
          purges + other.purges,
          localReads + other.localReads,
          hints + other.hints,
          elections + other.elections,
          fingerprint ^ other.fingerprint);
    }
  }

  private final Timeline time;
  private final SimulatedCluster cluster;
  private final Model model = new Model();
  private final Bags bags;
  private final Batches batches;
  private final List<ReadingClient> readers = new ArrayList<>();

  Simulation(long seed, Path folder) {
    time = new Timeline(seed);
    cluster = new SimulatedCluster(time, folder);
    bags = new Bags(cluster);
    batches = new Batches(cluster);
  }

  Totals run() {
    WritingClient writer = new WritingClient(cluster, model, bags);
    Nemesis nemesis = new Nemesis(cluster);
    cluster.afterEachMove(this::audit);
    writer.start();
    nemesis.start();
    for (int i = 0; i < 3; i++) {
      newReader().start();
    }
    newReader().startBatches();
    newReader().startBatches();
    runAudited(STORMY_SECONDS);

    time.note("The faults stop");
    cluster.conditions().calm();
    runAudited((int) (NetworkConditions.MAX_DELAY / SECOND) + 2);
    time.runUntil("the ring settles", this::hasSettled);
    // A repair must outlast a disk that stalls for longer than its requests may take.
    long stall = time.chance(0.25) ? 30 * SECOND : 0;
    long resumes = time.now() + stall;
    time.oneOf(cluster.members()).stallDisk(stall);
    nemesis.repairAll();
    time.runUntil("the disk resumes", () -> time.now() >= resumes);
    audit();
    SimulationAudit.ofReplicas(cluster, model);
    time.runUntil("all spans are hashed", () -> SimulationAudit.allAreHashed(cluster));
    newReader().startLastRound();
    time.runUntil("the readers are done", () -> readers.stream().allMatch(ReadingClient::isDone));

    return new Totals(
        writer.acknowledged(),
        readers.stream().mapToLong(ReadingClient::reads).sum(),
        readers.stream().mapToLong(ReadingClient::increments).sum(),
        batches.acknowledged(),
        cluster.movesEnded(),
        cluster.purges(),
        cluster.localReads(),
        cluster.network().hints(),
        cluster.raft().term(),
        time.fingerprint());
  }

  @Override
  public void close() {
    readers.forEach(ReadingClient::close);
    cluster.close();
  }

  private ReadingClient newReader() {
    ReadingClient reader = new ReadingClient(cluster, model, bags, batches);
    readers.add(reader);
    return reader;
  }

  private void runAudited(int seconds) {
    for (int second = 0; second < seconds; second++) {
      time.runFor(SECOND);
      audit();
    }
  }

  private void audit() {
    SimulationAudit.ofQuorums(cluster, model);
    SimulationAudit.ofHashes(cluster, model);
  }

  private boolean hasSettled() {
    Membership ring = cluster.agreed().membership();
    return ring.move() == null
        && cluster.members().stream().allMatch(machine -> machine.hasCleanedFor(ring));
  }
}
