package io.ringsql.storage.contract;

import static io.ringsql.storage.contract.Sandbox.delete;
import static io.ringsql.storage.contract.Sandbox.insert;
import static io.ringsql.storage.contract.Sandbox.key;
import static io.ringsql.storage.contract.Sandbox.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.storage.key.Bound;
import io.ringsql.storage.key.Slice;
import io.ringsql.storage.key.TokenRange;
import io.ringsql.storage.read.ReadRequest;
import io.ringsql.storage.read.Source;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.type.ScalarType;
import io.ringsql.storage.write.Change;
import io.ringsql.storage.write.Mutation;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Random writes and reads, checked against a model that keeps every write. */
public interface ModelContract {
  int PARTITIONS = 3;
  int VALUES = 4;

  Sandbox sandbox();

  @ParameterizedTest(name = "seed {0}")
  @ValueSource(ints = {1, 2, 3})
  default void readsMatchTheModel(int seed) {
    Sandbox box = sandbox();
    Table table =
        box.create(
            box.define("model")
                .column("k", ScalarType.INT)
                .column("x", ScalarType.INT)
                .column("y", ScalarType.INT)
                .column("v", ScalarType.BIGINT)
                .partitionKey("k")
                .clustering("x", "y")
                .descending("y"));
    Random random = new Random(seed);
    List<Mutation> history = new ArrayList<>();
    for (int round = 0; round < 20; round++) {
      List<Mutation> writes = new ArrayList<>();
      for (int i = 0; i < 12; i++) {
        int k = random.nextInt(PARTITIONS);
        long time = round * 2L + random.nextInt(12);
        writes.add(
            i % 4 == 0
                ? delete(table, time - 4, k, slices(table, random, 1).get(0))
                : insert(table, time, k, random.nextInt(VALUES), random.nextInt(VALUES), time));
      }
      box.write(writes);
      history.addAll(writes);
      checkRandomRead(table, history, random);
    }
  }

  private void checkRandomRead(Table table, List<Mutation> history, Random random) {
    List<Slice> slices = slices(table, random, 1 + random.nextInt(3));
    Source source =
        random.nextBoolean()
            ? new Source.TokenRanges(List.of(TokenRange.ALL), slices)
            : new Source.Partitions(
                IntStream.range(0, PARTITIONS)
                    .mapToObj(k -> new Source.Partition(key(table, k), slices))
                    .toList());
    ReadRequest request =
        ReadRequest.of(table, source)
            .withReversed(random.nextBoolean())
            .withPageRows(1 + random.nextInt(4))
            .withLimits(random.nextBoolean() ? 2 : ReadRequest.UNLIMITED, ReadRequest.UNLIMITED);

    List<List<Object>> expected = new ArrayList<>();
    for (int k = 0; k < PARTITIONS; k++) {
      List<List<Object>> rows = liveRows(table, history, k);
      rows.removeIf(row -> slices.stream().noneMatch(s -> holds(table, s, row.subList(1, 3))));
      if (request.reversed()) {
        Collections.reverse(rows);
      }
      rows.stream().limit(request.partitionLimit()).forEach(expected::add);
    }
    List<List<Object>> actual = new ArrayList<>(sandbox().read(request));
    actual.sort(Comparator.comparing(row -> (Integer) row.get(0)));
    assertThat(actual).as("%s", request).isEqualTo(expected);
  }

  private static List<List<Object>> liveRows(Table table, List<Mutation> history, int k) {
    List<Change> changes =
        history.stream()
            .filter(mutation -> mutation.key().equals(key(table, k)))
            .flatMap(mutation -> mutation.changes().stream())
            .toList();
    List<List<Object>> rows = new ArrayList<>();
    for (int x = 0; x < VALUES; x++) {
      for (int y = VALUES - 1; y >= 0; y--) {
        long written = Long.MIN_VALUE;
        long deleted = Long.MIN_VALUE;
        for (Change change : changes) {
          if (change instanceof Change.Put put && put.clustering().equals(row(x, y))) {
            written = Math.max(written, put.timestamp());
          } else if (change instanceof Change.Delete gone
              && holds(table, gone.slice(), row(x, y))) {
            deleted = Math.max(deleted, gone.timestamp());
          }
        }
        if (written > deleted) {
          rows.add(row(k, x, y, written));
        }
      }
    }
    return rows;
  }

  private static boolean holds(Table table, Slice slice, List<Object> clustering) {
    Comparator<Bound> order = Bound.order(table.clustering());
    return order.compare(slice.start(), Bound.before(clustering)) <= 0
        && order.compare(Bound.after(clustering), slice.end()) <= 0;
  }

  private static List<Slice> slices(Table table, Random random, int most) {
    Supplier<List<Integer>> prefix =
        () -> random.ints(random.nextInt(3), 0, VALUES).boxed().toList();
    Supplier<Bound> bound = () -> new Bound(List.copyOf(prefix.get()), random.nextBoolean());
    Supplier<Slice> slice =
        () -> random.nextInt(3) == 0 ? Slice.of(prefix.get()) : new Slice(bound.get(), bound.get());
    List<Slice> slices = List.of();
    while (slices.isEmpty()) {
      slices = Slice.normalize(table, Stream.generate(slice).limit(most).toList());
    }
    return slices;
  }
}
