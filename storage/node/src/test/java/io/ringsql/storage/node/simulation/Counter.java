package io.ringsql.storage.node.simulation;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * The model of one row under conditional increments. Each writes its own tag beside the count, and
 * of all that start from one count, exactly one may ever take effect. A missing row counts zero.
 */
final class Counter {
  private final int partition;

  /** The increments that may have been applied. */
  private final Set<Row> possible = new HashSet<>();

  private final Map<Integer, Row> winners = new HashMap<>();
  private int floor;

  Counter(int partition) {
    this.partition = partition;
  }

  /** Returns the least count that a request which begins now may see. */
  int floor() {
    return floor;
  }

  void begin(Row increment) {
    possible.add(increment);
  }

  void applied(Row increment, int floorAtStart) {
    check(
        increment.value() > floorAtStart,
        increment + " was applied after the count was " + floorAtStart);
    show(increment);
  }

  /** The increment started from a count that had been read, so another must have got ahead. */
  void outrun(Row increment) {
    refuse(increment);
    check(
        possible.stream().anyMatch(other -> other.value() == increment.value()),
        increment + " was turned down, though no other can have been applied");
    floor = Math.max(floor, increment.value());
  }

  void refuse(Row increment) {
    check(
        !increment.equals(winners.get(increment.value())),
        increment + " was read, and then reported as not applied");
    possible.remove(increment);
  }

  void explain(String reader, int floorAtStart, Row found) {
    check(
        (found == null ? 0 : found.value()) >= floorAtStart,
        reader + " found " + found + " after the count was " + floorAtStart);
    check(
        found == null || possible.contains(found),
        reader + " found " + found + ", which was not applied");
  }

  void show(Row found) {
    Row winner = winners.computeIfAbsent(found.value(), count -> found);
    check(winner.equals(found), "both " + winner + " and " + found + " were applied");
    floor = Math.max(floor, found.value());
  }

  private void check(boolean holds, String otherwise) {
    if (!holds) {
      throw new AssertionError("In counter " + partition + ", " + otherwise);
    }
  }
}
