package io.ringsql.storage.contract;

import static io.ringsql.storage.contract.Sandbox.TIMEOUT;
import static io.ringsql.storage.contract.Sandbox.delete;
import static io.ringsql.storage.contract.Sandbox.insert;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.storage.Eventually;
import io.ringsql.storage.key.Slice;
import io.ringsql.storage.read.TableSize;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.write.Change;
import io.ringsql.storage.write.Mutation;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What every store promises of its estimates of size. */
public interface SizeContract {
  Sandbox sandbox();

  @Test
  default void aSmallTableIsCountedWithEachLiveRowOnce() {
    Sandbox box = sandbox();
    Table table = box.createEvents();
    assertThat(box.store().estimateSize(table, TIMEOUT)).isEqualTo(TableSize.EMPTY);

    box.write(
        IntStream.range(0, 60).mapToObj(i -> insert(table, 1, "k" + i % 20, i, "a")).toList());
    box.write(delete(table, 2, "k0", Slice.ALL));

    // The replica that is asked may not be among those that have acknowledged the writes.
    Eventually.await(() -> Objects.equals(box.store().estimateSize(table, TIMEOUT).rows(), 57L));
    assertThat(box.store().estimateSize(table, TIMEOUT).partitions()).isEqualTo(19);
  }

  @Test
  default void aLargeTableIsEstimatedFromASample() {
    Sandbox box = sandbox();
    Table table = box.createEvents();
    for (int first = 0; first < 300; first += 50) {
      box.write(
          IntStream.range(first, first + 50).mapToObj(k -> partition(table, "k" + k, 80)).toList());
    }

    TableSize size = box.store().estimateSize(table, TIMEOUT);
    assertThat(size.rows()).isBetween(12_000L, 75_000L);
    assertThat(size.partitions()).isBetween(200L, 450L);
  }

  @Test
  default void aTableOfFewLongPartitionsIsEstimatedToo() {
    Sandbox box = sandbox();
    Table table = box.createEvents();
    box.write(IntStream.range(0, 12).mapToObj(k -> partition(table, "k" + k, 1_000)).toList());

    Eventually.await(
        () -> Objects.equals(box.store().estimateSize(table, TIMEOUT).partitions(), 12L));
    assertThat(box.store().estimateSize(table, TIMEOUT).rows()).isBetween(8_000L, 16_000L);
  }

  private static Mutation partition(Table table, String key, int size) {
    List<Change> rows =
        IntStream.range(0, size).mapToObj(c -> insert(table, 1, key, c).changes().get(0)).toList();
    return new Mutation(table, Sandbox.key(table, key), rows);
  }
}
