package io.ringsql.storage.contract;

import static io.ringsql.storage.Failures.assertFails;
import static io.ringsql.storage.contract.Sandbox.between;
import static io.ringsql.storage.contract.Sandbox.delete;
import static io.ringsql.storage.contract.Sandbox.insert;
import static io.ringsql.storage.contract.Sandbox.key;
import static io.ringsql.storage.contract.Sandbox.partition;
import static io.ringsql.storage.contract.Sandbox.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.key.Bound;
import io.ringsql.storage.key.PartitionKey;
import io.ringsql.storage.key.Slice;
import io.ringsql.storage.key.TokenRange;
import io.ringsql.storage.read.Filter;
import io.ringsql.storage.read.Page;
import io.ringsql.storage.read.Pages;
import io.ringsql.storage.read.ReadRequest;
import io.ringsql.storage.read.Selector;
import io.ringsql.storage.read.Source;
import io.ringsql.storage.read.StoreAggregate;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableColumn;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Sources, order, filters, limits and pages. */
public interface ReadContract {
  Sandbox sandbox();

  /** Fills partitions {@code p0}, {@code p1}... with rows in which {@code b} is {@code c % 3}. */
  private Table grid(int partitions, int rows) {
    Table table = sandbox().createEvents();
    sandbox()
        .write(
            IntStream.range(0, partitions * rows)
                .mapToObj(i -> insert(table, 1, "p" + i / rows, i % rows, "a", i % rows % 3))
                .toList());
    return table;
  }

  @Test
  default void slicesComeInStoredOrderOrAgainstIt() {
    Sandbox box = sandbox();
    Slice open = new Slice(Bound.after(List.of(7)), Bound.LAST);
    ReadRequest request = partition(grid(2, 10), "p1", between(1, 2), between(5, 5), open);

    for (int pageRows : new int[] {1, 2, 100}) {
      ReadRequest paged = request.withPageRows(pageRows);
      assertThat(box.read(paged, "c")).containsExactly(1, 2, 5, 8, 9);
      assertThat(box.read(paged.withReversed(true), "c")).containsExactly(9, 8, 5, 2, 1);
    }
  }

  @Test
  default void eachListedPartitionHasItsOwnSlices() {
    Table table = grid(3, 4);
    Source source =
        new Source.Partitions(
            List.of(
                new Source.Partition(key(table, "p2"), List.of(between(0, 1))),
                new Source.Partition(key(table, "absent"), List.of(Slice.ALL)),
                new Source.Partition(key(table, "p0"), List.of(between(3, 3)))));

    assertThat(sandbox().read(ReadRequest.of(table, source)))
        .containsExactlyInAnyOrder(
            row("p2", 0, "a", 0), row("p2", 1, "a", 1), row("p0", 3, "a", 0));
  }

  @Test
  default void tokenRangeLeavesOutItsStartAndHoldsItsEnd() {
    Table table = grid(8, 1);
    List<PartitionKey> keys =
        IntStream.range(0, 8).mapToObj(i -> key(table, "p" + i)).sorted().toList();
    List<TokenRange> ranges =
        List.of(
            new TokenRange(keys.get(0).token(), keys.get(2).token()),
            new TokenRange(keys.get(6).token(), Long.MAX_VALUE));
    ReadRequest request = ReadRequest.of(table, new Source.TokenRanges(ranges, List.of(Slice.ALL)));

    assertThat(sandbox().read(request.withPageRows(1), "k"))
        .containsExactlyInAnyOrderElementsOf(
            Stream.of(1, 2, 7).map(i -> keys.get(i).values().get(0)).toList());
  }

  @Test
  default void filterComesBeforeTheLimitAndExaminedRowsAreCounted() {
    Sandbox box = sandbox();
    Table table = grid(1, 12);
    box.write(delete(table, 2, "p0", between(0, 2)));
    Filter filter = new Filter.Comparison(table.column("b"), Filter.Relation.EQUAL, 2);
    ReadRequest request = partition(table, "p0").withFilter(filter);
    assumeTrue(box.store().evaluates(table, request.source(), filter));

    assertThat(box.read(request.withLimits(ReadRequest.UNLIMITED, 2), "c")).containsExactly(5, 8);
    assertThat(box.pages(request.withPageRows(2)).stream().mapToLong(Page::rowsExamined).sum())
        .isEqualTo(9);
  }

  @Test
  default void aPageExaminesNoMoreRowsThanItsWork() {
    Sandbox box = sandbox();
    Table table = grid(1, 12);
    Filter filter = new Filter.Comparison(table.column("b"), Filter.Relation.EQUAL, -1);
    ReadRequest request = partition(table, "p0").withFilter(filter).withPage(100, 5);
    assumeTrue(box.store().evaluates(table, request.source(), filter));

    assertThat(box.pages(request).stream().map(Page::rowsExamined)).containsExactly(5L, 5L, 2L);
  }

  @Test
  default void partialAggregatesAreOfLiveRowsThatPassTheFilter() {
    Sandbox box = sandbox();
    assumeTrue(box.store().aggregates());
    Table table = grid(1, 12);
    box.write(
        delete(table, 2, "p0", between(0, 2)),
        insert(table, 2, "p0", 3, null, 0),
        insert(table, 2, "p0", 4, "a", null));
    TableColumn a = table.column("a");
    TableColumn c = table.column("c");
    ReadRequest request =
        partition(table, "p0")
            .withFilter(new Filter.Comparison(c, Filter.Relation.LESS, 11))
            .withSelectors(
                List.of(
                    Selector.value(table.column("b")),
                    new Selector(a, StoreAggregate.ROWS),
                    new Selector(a, StoreAggregate.COUNT),
                    new Selector(c, StoreAggregate.SUM),
                    new Selector(c, StoreAggregate.MIN),
                    new Selector(c, StoreAggregate.MAX)));

    assertThat(box.read(request))
        .containsExactly(
            row(0, 3L, 2L, 18L, 3, 9),
            row(null, 1L, 1L, 4L, 4, 4),
            row(2, 2L, 2L, 13L, 5, 8),
            row(1, 2L, 2L, 17L, 7, 10));
    assertThat(
            box.read(request.withPageRows(2)).stream()
                .mapToLong(group -> (Long) group.get(3))
                .sum())
        .isEqualTo(52);
  }

  @Test
  default void lowerLimitGivesAPrefix() {
    Sandbox box = sandbox();
    ReadRequest all = ReadRequest.of(grid(20, 3), Source.everything());
    List<List<Object>> longer = box.read(all.withLimits(ReadRequest.UNLIMITED, 40));

    assertThat(longer).hasSize(40).doesNotHaveDuplicates();
    assertThat(box.read(all.withLimits(ReadRequest.UNLIMITED, 17).withPageRows(4)))
        .isEqualTo(longer.subList(0, 17));
  }

  @Test
  default void partitionLimitHoldsAcrossPages() {
    ReadRequest request =
        ReadRequest.of(grid(5, 6), Source.everything()).withLimits(2, ReadRequest.UNLIMITED);

    assertThat(sandbox().read(request.withPageRows(1), "c"))
        .containsExactlyInAnyOrder(0, 0, 0, 0, 0, 1, 1, 1, 1, 1);
  }

  @Test
  default void rowsCanBeCountedWithoutSelectors() {
    ReadRequest request = ReadRequest.of(grid(30, 10), Source.everything());

    assertThat(sandbox().read(request.withSelectors(List.of()).withPageRows(7)))
        .hasSize(300)
        .containsOnly(row());
  }

  @Test
  default void pageOfLargeRowsEndsEarly() {
    Sandbox box = sandbox();
    Table table = box.createEvents();
    for (int c = 0; c < 6; c++) {
      box.write(insert(table, 1, "k", c, "x".repeat(2 << 20)));
    }

    List<Integer> sizes =
        box.pages(partition(table, "k")).stream().map(page -> page.rows().size()).toList();
    assertThat(sizes.stream().mapToInt(size -> size).sum()).isEqualTo(6);
    assertThat(Collections.max(sizes)).isLessThan(6);
  }

  @Test
  default void closedReadFailsRatherThanEndsEarly() {
    ReadRequest request = ReadRequest.of(grid(10, 10), Source.everything()).withPageRows(1);
    Pages pages = sandbox().store().read(request, Sandbox.QUORUM);
    assertThat(pages.next()).isNotNull();

    pages.close();

    assertFails(SqlState.CANCELLED, pages::next);
  }

  @Test
  default void abandonedReadsDoNotHoldUpOthers() {
    Table table = grid(10, 10);
    ReadRequest request = ReadRequest.of(table, Source.everything()).withPageRows(1);
    for (int i = 0; i < 20; i++) {
      assertThat(sandbox().store().read(request, Sandbox.QUORUM).next()).isNotNull();
    }

    assertThat(sandbox().read(request.withPageRows(10))).hasSize(100);
  }
}
