package io.ringsql.storage.node.simulation;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** What the clients have been told so far, and so what each row may hold. */
final class Model {
  static final int PARTITIONS = 16;
  static final int POSITIONS = 3;
  static final int COUNTERS = 3;

  private final List<Register> registers =
      IntStream.range(0, PARTITIONS * POSITIONS)
          .mapToObj(place -> new Register("row " + place / POSITIONS + "/" + place % POSITIONS))
          .toList();
  private final List<Counter> counters =
      IntStream.range(0, COUNTERS).mapToObj(Counter::new).toList();

  static int place(int partition, int position) {
    return partition * POSITIONS + position;
  }

  /** Returns the places of the rows in a partition, in order. */
  static List<Integer> places(int partition) {
    return IntStream.range(place(partition, 0), place(partition + 1, 0)).boxed().toList();
  }

  /** Returns rows by their places, and fails if one comes twice. */
  static Map<Integer, Row> byPlace(List<Row> rows) {
    return rows.stream()
        .collect(Collectors.toMap(row -> place(row.partition(), row.position()), row -> row));
  }

  Register register(int place) {
    return registers.get(place);
  }

  Counter counter(int partition) {
    return counters.get(partition);
  }

  long[] floors() {
    return registers.stream().mapToLong(Register::floor).toArray();
  }
}
