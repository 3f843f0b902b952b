package io.ringsql.storage.read;

import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.schema.Schema;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableColumn;
import java.util.List;
import java.util.function.Consumer;

/**
 * What to read. Only live rows are returned, and limits count those that pass the filter.
 *
 * @param reversed whether each partition is read against its stored order
 * @param selectors what each returned row holds, in order; none is enough to count rows
 * @param partitionLimit the most rows to return from one partition
 * @param limit the most rows to return
 * @param pageRows the most rows in a page. A store also ends a page that grows large in bytes
 * @param pageWork the most rows that a store which filters or aggregates examines for one page
 * @param nullsHigh clustering columns whose stored order the caller takes for one in which NULL
 *     sorts high. A store that keeps NULL low fails the read if one would be out of place
 * @param keyFilters hints, which a read with a limit never has
 */
public record ReadRequest(
    Table table,
    Source source,
    boolean reversed,
    List<Selector> selectors,
    Filter filter,
    long partitionLimit,
    long limit,
    int pageRows,
    int pageWork,
    List<TableColumn> nullsHigh,
    List<KeyFilter> keyFilters) {
  public static final long UNLIMITED = Long.MAX_VALUE;
  public static final int DEFAULT_PAGE_ROWS = 5000;

  /** Ends a page of which most rows are dead or filtered out, so that each takes bounded time. */
  public static final int DEFAULT_PAGE_WORK = 50_000;

  public ReadRequest(
      Table table,
      Source source,
      boolean reversed,
      List<Selector> selectors,
      Filter filter,
      long partitionLimit,
      long limit,
      int pageRows) {
    this(
        table,
        source,
        reversed,
        selectors,
        filter,
        partitionLimit,
        limit,
        pageRows,
        DEFAULT_PAGE_WORK,
        List.of(),
        List.of());
  }

  /** Returns a request for every column of every row of {@code source}. */
  public static ReadRequest of(Table table, Source source) {
    List<Selector> all = table.columns().stream().map(Selector::value).toList();
    return new ReadRequest(
        table, source, false, all, Filter.ALL, UNLIMITED, UNLIMITED, DEFAULT_PAGE_ROWS);
  }

  /** Fails unless the table, and the index if one is read, are still as {@code schema} has them. */
  public void checkCurrentIn(Schema schema) {
    schema.checkCurrent(table);
    // A client that has not heard of the change learns of it here, before it scans.
    if (table.options().scannable()
        && !(source instanceof Source.Partitions)
        && !schema.tableOrSummary(table.keyspace(), table.name()).options().scannable()) {
      throw SqlState.SCHEMA_CHANGED.error(
          "Table %s ceased to be scannable while in use", table.qualifiedName());
    }
    if (source instanceof Source.Indexed indexed
        && !schema.keyspace(table.keyspace()).readableIndexesOf(table).contains(indexed.index())) {
      throw SqlState.SCHEMA_CHANGED.error(
          "Index %s.%s was dropped while in use", table.keyspace(), indexed.index().name());
    }
  }

  /** Says whether the rows that come back stand for groups, as {@link Selector} explains. */
  public boolean aggregates() {
    for (Selector selector : selectors) {
      if (selector.isAggregate()) {
        return true;
      }
    }
    return false;
  }

  public ReadRequest withSource(Source source) {
    return with(draft -> draft.source = source);
  }

  public ReadRequest withReversed(boolean reversed) {
    return with(draft -> draft.reversed = reversed);
  }

  public ReadRequest withSelectors(List<Selector> selectors) {
    return with(draft -> draft.selectors = selectors);
  }

  public ReadRequest withFilter(Filter filter) {
    return with(draft -> draft.filter = filter);
  }

  public ReadRequest withLimits(long partitionLimit, long limit) {
    return with(
        draft -> {
          draft.partitionLimit = partitionLimit;
          draft.limit = limit;
        });
  }

  public ReadRequest withNullsHigh(List<TableColumn> nullsHigh) {
    return with(draft -> draft.nullsHigh = nullsHigh);
  }

  public ReadRequest withKeyFilters(List<KeyFilter> keyFilters) {
    return with(draft -> draft.keyFilters = keyFilters);
  }

  public ReadRequest withPageRows(int pageRows) {
    return withPage(pageRows, pageWork);
  }

  public ReadRequest withPage(int pageRows, int pageWork) {
    return with(
        draft -> {
          draft.pageRows = pageRows;
          draft.pageWork = pageWork;
        });
  }

  private ReadRequest with(Consumer<Draft> change) {
    Draft draft = new Draft();
    change.accept(draft);
    return new ReadRequest(
        table,
        draft.source,
        draft.reversed,
        draft.selectors,
        draft.filter,
        draft.partitionLimit,
        draft.limit,
        draft.pageRows,
        draft.pageWork,
        draft.nullsHigh,
        draft.keyFilters);
  }

  /** A copy of this request's fields that can be changed. */
  private final class Draft {
    Source source = source();
    boolean reversed = reversed();
    List<Selector> selectors = selectors();
    Filter filter = filter();
    long partitionLimit = partitionLimit();
    long limit = limit();
    int pageRows = pageRows();
    int pageWork = pageWork();
    List<TableColumn> nullsHigh = nullsHigh();
    List<KeyFilter> keyFilters = keyFilters();
  }
}
