package io.ringsql.adapter.execute.read;

import io.ringsql.adapter.execute.BatchCursor;
import io.ringsql.adapter.execute.transaction.TransactionStore;
import io.ringsql.adapter.plan.physical.PlanNode;
import io.ringsql.adapter.plan.physical.SortKey;
import io.ringsql.adapter.plan.physical.WindowSpec;
import io.ringsql.adapter.plan.read.ReadRun;
import io.ringsql.adapter.type.Orderings;
import io.ringsql.storage.key.Bound;
import io.ringsql.storage.key.Slice;
import io.ringsql.storage.read.ReadRequest;
import io.ringsql.storage.read.Source;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableColumn;
import io.ringsql.storage.type.ScalarType;
import io.ringsql.storage.vector.RowBatch;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The order in which the rows of a {@link ReadChain} come in one execution, which can spare sorting
 * them.
 */
public final class RowSequence {
  private final ReadChain rows;
  private final ReadRun run;
  private final ReadRequest request;
  private final Table table;
  private final boolean onePartition;

  /** The clustering columns after those that the read gives a single value. */
  private final List<TableColumn> varying;

  RowSequence(ReadChain rows, ReadRun run, ReadRequest request) {
    this.rows = rows;
    this.run = run;
    this.request = request;
    this.table = request.table();
    List<Slice> slices;
    if (request.source() instanceof Source.Partitions named) {
      this.onePartition = named.partitions().size() == 1;
      slices = named.partitions().stream().flatMap(each -> each.slices().stream()).toList();
    } else {
      this.onePartition = false;
      slices = ((Source.TokenRanges) request.source()).slices();
    }
    int fixed = 0;
    while (hasOneValue(slices, fixed) && !mayTie(table.clustering().get(fixed))) {
      fixed++;
    }
    this.varying = table.clustering().subList(fixed, table.clustering().size());
  }

  /** Reads a first batch, and has {@code rest} go on with all the rows, having seen that one. */
  public static BatchCursor withFirstRow(
      BatchCursor input, BiFunction<BatchCursor, RowBatch, BatchCursor> rest) {
    try {
      RowBatch first = input.next(1);
      return first == null
          ? input
          : rest.apply(BatchCursor.of(first).followedBy(() -> input).onEnd(input::close), first);
    } catch (RuntimeException | Error e) {
      input.close();
      throw e;
    }
  }

  /**
   * Has the read, which must not be open yet, keep together the rows of each partition of all these
   * windows. Returns keys that the rows then come grouped by, and that split no such partition, or
   * null if it cannot.
   */
  public @Nullable List<SortKey> keepTogether(List<WindowSpec> windows) {
    Map<TableColumn, SortKey> shared = byColumn(windows.get(0).partition());
    windows.forEach(window -> shared.keySet().retainAll(byColumn(window.partition()).keySet()));
    List<TableColumn> grouped = new ArrayList<>(leadingAmong(shared.keySet()));
    if (!onePartition) {
      if (!shared.keySet().containsAll(table.partitionKey()) || !canKeepPartitionsTogether()) {
        return null;
      }
      run.keepPartitionsTogether();
      grouped.addAll(table.partitionKey());
    }
    return grouped.stream().map(column -> Objects.requireNonNull(shared.get(column))).toList();
  }

  /** After {@link #keepTogether}, says whether rows that start so are in a window's order. */
  public boolean serves(WindowSpec window, RowBatch first) {
    return serves(window, run.isReversed(request), first);
  }

  /**
   * Says whether the rows may be in an order, which {@link #isSorted} settles. The read must not be
   * open yet: if {@code mayTurn}, it is turned round where that helps and changes no answer.
   */
  public boolean trySorting(List<SortKey> keys, boolean mayTurn) {
    boolean reversed = run.isReversed(request);
    if (!onePartition) {
      return false;
    } else if (gives(List.of(), keys, reversed, null)) {
      return true;
    }
    boolean turns =
        mayTurn
            && request.partitionLimit() == ReadRequest.UNLIMITED
            && run.access().leftoverLimit() == null
            && rows.read().order().isEmpty()
            && hasNoTies(keys)
            && gives(List.of(), keys, !reversed, null)
            && rows.steps().stream().allMatch(step -> servesTurned(step, !reversed));
    if (turns) {
      run.turnRound();
    }
    return turns;
  }

  /** After {@link #trySorting}, says whether rows that start so are in that order. */
  public boolean isSorted(List<SortKey> keys, RowBatch first) {
    return gives(List.of(), keys, run.isReversed(request), first);
  }

  private boolean servesTurned(PlanNode step, boolean reversed) {
    if (!(step instanceof PlanNode.Window node)) {
      return true;
    }
    RowSequence below =
        new RowSequence(Objects.requireNonNull(ReadChain.under(node.input())), run, request);
    return node.windows().stream()
        .allMatch(
            window ->
                below.serves(window, reversed, null)
                    && below.hasNoTies(
                        Stream.concat(window.partition().stream(), window.order().stream())
                            .toList()));
  }

  private boolean serves(WindowSpec window, boolean reversed, @Nullable RowBatch first) {
    if (window.partition().stream().anyMatch(key -> rows.keyColumnOf(key) == null)) {
      return false;
    }
    Set<TableColumn> parting = byColumn(window.partition()).keySet();
    List<TableColumn> leading = leadingAmong(parting);
    return Collections.disjoint(parting, varying.subList(leading.size(), varying.size()))
        && gives(leading, window.order(), reversed, first);
  }

  /** Says whether the rows that agree in the {@code leading} columns are in an order. */
  private boolean gives(
      List<TableColumn> leading, List<SortKey> keys, boolean reversed, @Nullable RowBatch first) {
    List<TableColumn> ordering = varying.subList(leading.size(), varying.size());
    int matched = 0;
    for (SortKey key : keys) {
      TableColumn column = rows.keyColumnOf(key);
      if (matched == ordering.size()) {
        return true;
      } else if (column == null || ordering.indexOf(column) > matched) {
        return false;
      } else if (ordering.indexOf(column) == matched) {
        if (mayTie(column)
            || key.descending() != (column.descending() != reversed)
            || !hasNullsInPlace(key, column, first)) {
          return false;
        }
        matched++;
      }
    }
    return true;
  }

  /** Cassandra reads a value of no bytes as NULL, and keeps it lowest. */
  private boolean hasNullsInPlace(SortKey key, TableColumn column, @Nullable RowBatch first) {
    if (!table.nullableKeys()
        || key.nullsFirst() != key.descending()
        || Orderings.isOfText(key.order())) {
      return true;
    }
    // The first row shows that there is none, if the read starts with the lowest value of all.
    return onePartition
        && !key.descending()
        && column.equals(varying.get(0))
        && (first == null || !first.column(key.column()).isNull(0));
  }

  private boolean canKeepPartitionsTogether() {
    // Equal keys that are spelled differently are different partitions.
    boolean keysMayTie =
        table.partitionKey().stream()
            .anyMatch(column -> column.type().hashesApart() || isFloating(column));
    // For the last rows of each partition, Cassandra is much faster in no order.
    boolean slows =
        table.nullableKeys()
            && request.partitionLimit() != ReadRequest.UNLIMITED
            && (request.reversed() || !request.nullsHigh().isEmpty());
    boolean isOverlaid =
        run.context().store() instanceof TransactionStore transaction
            && transaction.hasWritten(table.qualifiedName());
    return !keysMayTie && !slows && !isOverlaid;
  }

  private boolean hasNoTies(List<SortKey> keys) {
    return leadingAmong(byColumn(keys).keySet()).size() == varying.size();
  }

  private List<TableColumn> leadingAmong(Set<TableColumn> columns) {
    return varying.stream()
        .takeWhile(column -> columns.contains(column) && !mayTie(column))
        .toList();
  }

  private Map<TableColumn, SortKey> byColumn(List<SortKey> keys) {
    Map<TableColumn, SortKey> found = new HashMap<>();
    for (SortKey key : keys) {
      TableColumn column = rows.keyColumnOf(key);
      if (column != null) {
        found.put(column, key);
      }
    }
    return found;
  }

  /** Cassandra keeps -0.0 apart from 0.0. */
  private boolean mayTie(TableColumn column) {
    return table.nullableKeys() && isFloating(column);
  }

  private static boolean isFloating(TableColumn column) {
    return column.type() == ScalarType.FLOAT || column.type() == ScalarType.DOUBLE;
  }

  private static boolean hasOneValue(List<Slice> slices, int column) {
    Set<Object> values = new HashSet<>();
    for (Slice slice : slices) {
      for (Bound bound : List.of(slice.start(), slice.end())) {
        if (bound.prefix().size() <= column) {
          return false;
        }
        values.add(bound.prefix().get(column));
      }
    }
    return values.size() == 1;
  }
}
