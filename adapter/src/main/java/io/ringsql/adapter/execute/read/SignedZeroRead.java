package io.ringsql.adapter.execute.read;

import io.ringsql.adapter.execute.BatchCursor;
import io.ringsql.adapter.execute.Cursor;
import io.ringsql.adapter.execute.memory.MemoryAccount;
import io.ringsql.adapter.execute.sort.Sorting;
import io.ringsql.adapter.plan.access.Access;
import io.ringsql.adapter.plan.physical.SortKey;
import io.ringsql.adapter.plan.read.Execution;
import io.ringsql.adapter.plan.read.ReadRun;
import io.ringsql.adapter.type.value.Equality;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.key.Bound;
import io.ringsql.storage.key.PartitionKey;
import io.ringsql.storage.key.Slice;
import io.ringsql.storage.read.ReadRequest;
import io.ringsql.storage.read.Selector;
import io.ringsql.storage.read.Source;
import io.ringsql.storage.schema.TableColumn;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Reads in an order that goes on past a FLOAT or DOUBLE clustering column. Cassandra keeps all rows
 * of -0.0 before those of 0.0, where SQL takes the two as equal and orders by the next column. So
 * when a read reaches a zero, that zero's rows are read apart and sorted, and take the place of the
 * stored ones. This can give more rows than the request's limits.
 */
final class SignedZeroRead implements Cursor {
  private final ReadRun run;
  private final Access access;
  private final ReadRequest request;
  private final int width;
  private final Execution execution;

  /** Where a row's partition key starts. The ordered clustering columns follow it. */
  private final int keyStart;

  private final int clusteringStart;
  private final Cursor stored;
  private final MemoryAccount memory;

  /** The zeros whose rows have been given, each by the key values before it. */
  private final Set<List<?>> replaced = new HashSet<>();

  private Cursor sorted = Cursor.of(List.of());

  SignedZeroRead(ReadRun run, Access access, ReadRequest request, int width, Execution execution) {
    List<Selector> selectors = new ArrayList<>(request.selectors());
    this.keyStart = selectors.size();
    request.table().partitionKey().forEach(column -> selectors.add(Selector.value(column)));
    this.clusteringStart = selectors.size();
    access.pastZeros().forEach(column -> selectors.add(Selector.value(column)));
    this.run = run;
    this.access = access;
    this.request = request.withSelectors(selectors);
    this.width = width;
    this.execution = execution;
    this.memory = new MemoryAccount(execution.memory());
    this.stored = pages(this.request);
  }

  @Override
  public @Nullable Object @Nullable [] next() {
    @Nullable Object[] row = sorted.next();
    while (row == null) {
      row = stored.next();
      if (row == null) {
        close();
        return null;
      }
      int zero = firstZero(row);
      if (zero >= 0) {
        replace(values(row, keyStart, clusteringStart), values(row, clusteringStart, zero + 1));
        row = sorted.next();
      }
    }
    return Arrays.copyOf(row, width);
  }

  /** The last column is left out, since nothing is ordered after it. */
  private int firstZero(@Nullable Object[] row) {
    for (int i = clusteringStart; i < row.length - 1; i++) {
      if ((row[i] instanceof Double wide && wide == 0)
          || (row[i] instanceof Float narrow && narrow == 0)) {
        return i;
      }
    }
    return -1;
  }

  private List<Object> values(@Nullable Object[] row, int from, int to) {
    List<Object> values = new ArrayList<>();
    for (int i = from; i < to; i++) {
      Object value = row[i];
      if (value == null) {
        throw SqlState.UNSUPPORTED.error(
            "A key of %s has a value of no bytes before a zero, so its rows cannot be read in this order",
            run.context().rights().nameOf(request.table()));
      }
      values.add(value);
    }
    return values;
  }

  /** Sorts the rows that start with {@code prefix}, unless that has been done. */
  private void replace(List<Object> key, List<Object> prefix) {
    List<?> group = List.of(key, Objects.requireNonNull(Equality.key(prefix)));
    if (!replaced.add(group)) {
      return;
    }
    memory.reserveEntry(List.of(key, prefix));
    PartitionKey partition = PartitionKey.of(request.table(), key);
    Source source =
        new Source.Partitions(
            List.of(new Source.Partition(partition, within(partition, Slice.of(prefix)))));
    ReadRequest whole =
        request.withSource(source).withLimits(ReadRequest.UNLIMITED, ReadRequest.UNLIMITED);
    long wanted = Math.min(request.partitionLimit(), request.limit());
    sorted.close();
    sorted =
        new Sorting(same -> BatchCursor.of(pages(whole)), order(), same -> wanted).rows(execution);
  }

  /** Returns what the request reads of one slice of a partition. */
  private List<Slice> within(PartitionKey key, Slice group) {
    List<Slice> asked =
        request.source() instanceof Source.Partitions named
            ? named.partitions().stream()
                .filter(partition -> partition.key().equals(key))
                .flatMap(partition -> partition.slices().stream())
                .toList()
            : ((Source.TokenRanges) request.source()).slices();
    Comparator<Bound> order = Bound.order(request.table().clustering());
    return Slice.normalize(
        request.table(),
        asked.stream()
            .map(
                slice ->
                    new Slice(
                        BinaryOperator.maxBy(order).apply(slice.start(), group.start()),
                        BinaryOperator.minBy(order).apply(slice.end(), group.end())))
            .toList());
  }

  /** Returns the order of the read, in which the store has NULL low. */
  private List<SortKey> order() {
    List<SortKey> keys = new ArrayList<>();
    for (TableColumn column : access.pastZeros()) {
      boolean rising = column.descending() == request.reversed();
      keys.add(
          new SortKey(
              clusteringStart + keys.size(), column::compareStored, request.reversed(), rising));
    }
    return keys;
  }

  private Cursor pages(ReadRequest part) {
    return PageCursor.open(run, access, part, part.selectors().size(), execution).rows();
  }

  @Override
  public void close() {
    sorted.close();
    sorted = Cursor.of(List.of());
    stored.close();
    memory.close();
  }
}
