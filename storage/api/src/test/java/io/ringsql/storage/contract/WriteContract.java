package io.ringsql.storage.contract;

import static io.ringsql.storage.Failures.assertFails;
import static io.ringsql.storage.contract.Sandbox.between;
import static io.ringsql.storage.contract.Sandbox.delete;
import static io.ringsql.storage.contract.Sandbox.insert;
import static io.ringsql.storage.contract.Sandbox.key;
import static io.ringsql.storage.contract.Sandbox.partition;
import static io.ringsql.storage.contract.Sandbox.put;
import static io.ringsql.storage.contract.Sandbox.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.storage.error.Limit;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.key.Slice;
import io.ringsql.storage.read.Selector;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.type.ScalarType;
import io.ringsql.storage.write.Change;
import io.ringsql.storage.write.Mutation;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Which write wins, what a delete hides, and which writes are refused. */
public interface WriteContract {
  Sandbox sandbox();

  @Test
  default void showsARowsLatestWriteEvenIfThatLeftNoValue() {
    Table table = sandbox().createEvents();
    sandbox().write(insert(table, 5, "k", 1, "a", 1), put(table, false, 9, 0, "k", 1, null));
    Selector latest = new Selector(table.column("k"), Selector.Aspect.ROW_WRITE_TIME);
    Long expected = sandbox().store().showsMarkers() ? 9L : null;
    assertThat(sandbox().read(partition(table, "k").withSelectors(List.of(latest))))
        .containsExactly(Collections.singletonList(expected));
  }

  @Test
  default void newestTimestampWinsInEachCell() {
    Sandbox box = sandbox();
    Table table = box.createEvents();
    box.write(insert(table, 20, "k", 1, "newer"));
    box.write(insert(table, 10, "k", 1, "older", 7));

    assertThat(box.readAll(table)).containsExactly(row("k", 1, "newer", 7));
    List<Selector> times =
        Stream.of("a", "b")
            .map(name -> new Selector(table.column(name), Selector.Aspect.WRITE_TIME))
            .toList();
    assertThat(box.read(partition(table, "k").withSelectors(times))).containsExactly(row(20L, 10L));
  }

  @Test
  default void onATieADeleteWins() {
    Sandbox box = sandbox();
    Table table = box.createEvents();
    box.write(insert(table, 5, "k", 1, null), delete(table, 5, "k", between(2, 2)));
    box.write(delete(table, 5, "k", between(3, 9)));
    box.write(IntStream.of(1, 2, 3).mapToObj(c -> insert(table, 5, "k", c, "a", 1)).toList());

    assertThat(box.readAll(table)).containsExactly(row("k", 1, null, 1));
  }

  @Test
  default void onATieOneWriteWinsInEveryCellWhateverTheOrder() {
    Sandbox box = sandbox();
    Table table = box.createEvents();
    box.write(insert(table, 5, "k", 1, "z", 1), insert(table, 5, "k", 2, "a", 9));
    box.write(insert(table, 5, "k", 1, "a", 9), insert(table, 5, "k", 2, "z", 1));

    assertThat(box.readAll(table))
        .isIn(
            List.of(row("k", 1, "z", 1), row("k", 2, "z", 1)),
            List.of(row("k", 1, "a", 9), row("k", 2, "a", 9)));
  }

  @Test
  default void rowLivesByItsMarkerOrByALiveCell() {
    Sandbox box = sandbox();
    Table table = box.createEvents();
    box.write(insert(table, 1, "k", 1, "inserted"), put(table, false, 1, 0, "k", 2, "updated"));
    assertThat(box.read(partition(table, "k"), "c")).containsExactly(1, 2);

    box.write(put(table, false, 2, 0, "k", 1, null), put(table, false, 2, 0, "k", 2, null));
    assertThat(box.readAll(table)).containsExactly(row("k", 1, null, null));
  }

  @Test
  default void deleteHidesOlderCellsEvenIfTheyArriveLater() {
    Sandbox box = sandbox();
    Table table = box.createEvents();
    box.write(delete(table, 10, "k", between(2, 5)), delete(table, 10, "k", between(7, 7)));
    box.write(IntStream.range(1, 9).mapToObj(c -> insert(table, 9, "k", c, "old", c)).toList());
    box.write(insert(table, 11, "k", 4, "new"), insert(table, 1, "other", 3));

    assertThat(box.read(partition(table, "k"), "c")).containsExactly(1, 4, 6, 8);
    assertThat(box.read(partition(table, "k", between(3, 3)))).isEmpty();
    assertThat(box.read(partition(table, "k", between(4, 4))))
        .containsExactly(row("k", 4, "new", null));

    box.write(delete(table, 11, "k", Slice.ALL));
    assertThat(box.readAll(table)).containsExactly(row("other", 3, null, null));
  }

  @Test
  default void ttlShowsTheSecondsLeft() {
    Sandbox box = sandbox();
    Table table = box.createEvents();
    long now = sandbox().store().clock().next();
    box.write(put(table, true, now, 5000, "k", 1, "brief"), insert(table, now, "k", 2, "endless"));

    Selector ttl = new Selector(table.column("a"), Selector.Aspect.TTL);
    List<List<Object>> rows = box.read(partition(table, "k").withSelectors(List.of(ttl)));
    assertThat((Integer) rows.get(0).get(0)).isBetween(4000, 5000);
    assertThat(rows.get(1)).isEqualTo(row((Object) null));
  }

  @Test
  default void concurrentWritesToOneRowAllTakePart() {
    Sandbox box = sandbox();
    Table table = box.createEvents();
    IntStream.rangeClosed(1, 100)
        .mapToObj(
            i -> i % 2 == 0 ? insert(table, i, "k", 1, "a" + i) : insert(table, i, "k", 1, "", i))
        .map(mutation -> box.store().write(List.of(mutation), Sandbox.QUORUM))
        .toList()
        .forEach(CompletableFuture::join);

    assertThat(box.readAll(table)).containsExactly(row("k", 1, "a100", 99));
  }

  @Test
  default void badMutationIsRefusedWhole() {
    Sandbox box = sandbox();
    Table table = box.createEvents();
    Mutation good = insert(table, 1, "k", 1, "x".repeat(5 << 20));
    long tomorrow = sandbox().store().clock().next() + TimeUnit.DAYS.toMicros(1);
    Function<Mutation, Mutation> afterGood =
        bad ->
            new Mutation(
                table, key(table, "k"), List.of(good.changes().get(0), bad.changes().get(0)));

    assertFails(SqlState.MISSING_KEY, () -> box.write(insert(table, 1, "", 1)))
        .hasMessageContaining("empty");
    assertFails(
            SqlState.INVALID_ARGUMENT,
            () -> box.write(afterGood.apply(insert(table, tomorrow, "k", 2))))
        .hasMessageContaining("ahead");
    assertFails(
            SqlState.LIMIT_EXCEEDED,
            () -> box.write(insert(table, 1, "k", 2, "x".repeat((8 << 20) + 1))))
        .hasMessageContaining("for a value");
    assertFails(
            SqlState.LIMIT_EXCEEDED,
            () -> box.write(afterGood.apply(insert(table, 1, "k", 2, "x".repeat(4 << 20)))))
        .hasMessageContaining("atomic write");
    assertThat(box.readAll(table)).isEmpty();
  }

  @Test
  default void badMutationStopsTheWritesToOtherPartitions() {
    Sandbox box = sandbox();
    Table table = box.createEvents();
    // These are too large to travel together.
    List<Mutation> good =
        IntStream.range(0, 3)
            .mapToObj(i -> insert(table, 1, "k" + i, 1, "x".repeat(1 << 20)))
            .toList();
    Function<Mutation, List<Mutation>> afterGood =
        bad -> Stream.concat(good.stream(), Stream.of(bad)).toList();
    Change noClustering = new Change.Put(List.of(), List.of(), List.of(), true, 1, 0);
    Mutation partialKey = new Mutation(table, key(table, "k"), List.of(noClustering));

    assertFails(
            SqlState.INVALID_ARGUMENT,
            () -> box.write(afterGood.apply(insert(table, Long.MIN_VALUE, "k", 1))))
        .hasMessageContaining("out of range");
    assertFails(
            SqlState.INVALID_ARGUMENT,
            () -> box.write(afterGood.apply(put(table, true, 1, -1, "k", 1))))
        .hasMessageContaining("negative");
    assertFails(SqlState.MISSING_KEY, () -> box.write(afterGood.apply(partialKey)))
        .hasMessageContaining("each clustering column");
    assertThat(box.readAll(table)).isEmpty();
  }

  @Test
  default void keysMayBeAsLongAsTheLimitAndNoLonger() {
    Sandbox box = sandbox();
    Table table =
        box.create(
            box.define("long_keys")
                .column("k", ScalarType.TEXT)
                .column("c", ScalarType.TEXT)
                .partitionKey("k")
                .clustering("c"));
    String longest = "x".repeat(Limit.KEY_BYTES.maximum());
    box.write(insert(table, 1, longest, longest));

    assertFails(SqlState.LIMIT_EXCEEDED, () -> box.write(insert(table, 1, "k", longest + "x")));
    assertThat(box.readAll(table)).containsExactly(row(longest, longest));
  }
}
