package io.ringsql.storage.node.simulation;

import static io.ringsql.storage.node.simulation.Timeline.MILLI;
import static io.ringsql.storage.node.simulation.Timeline.SECOND;

import java.util.List;

/** How often things go wrong. Each seed has its own mix, since one fault tends to mask another. */
final class NetworkConditions {
  static final long MAX_DELAY = 8 * SECOND;

  private final Timeline time;
  private final double loss;
  private final double writeLoss;
  private final double lateness;
  private final double slowness;
  private long jamEnds;
  private boolean calm;

  NetworkConditions(Timeline time) {
    this.time = time;
    loss = time.oneOf(List.of(0.0, 0.005, 0.02));
    writeLoss = time.oneOf(List.of(0.0, 0.1, 0.3, 0.4));
    lateness = time.oneOf(List.of(0.0, 0.005, 0.02));
    slowness = time.oneOf(List.of(0.0, 0.01, 0.05));
  }

  void calm() {
    calm = true;
  }

  boolean isCalm() {
    return calm;
  }

  /** Writes between replicas fare worst, so that they differ while the ring still gets on. */
  boolean loses(boolean replicaWrite) {
    return strikes(replicaWrite ? writeLoss : loss);
  }

  boolean repeats(boolean replicaWrite) {
    return strikes(replicaWrite ? 0.25 : 0.02);
  }

  long messageDelay() {
    return strikes(lateness) ? longDelay() : delay(3 * MILLI, 200 * MILLI);
  }

  /** Holds up the writes that replicas are sent for a while, but for less than a timeout. */
  void jamWrites(long span) {
    jamEnds = time.now() + span;
  }

  long requestDelay(boolean replicaWrite) {
    return replicaWrite && time.now() < jamEnds
        ? time.between(400 * MILLI, 700 * MILLI)
        : messageDelay();
  }

  long longDelay() {
    return time.between(0, MAX_DELAY);
  }

  long taskDelay() {
    return delay(MILLI, 300 * MILLI);
  }

  long backgroundDelay() {
    return time.between(0, strikes(0.3) ? SECOND : 5 * MILLI);
  }

  private long delay(long usual, long slow) {
    return time.between(1, strikes(slowness) ? slow : usual);
  }

  private boolean strikes(double probability) {
    return !calm && time.chance(probability);
  }
}
