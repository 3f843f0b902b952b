package io.ringsql.adapter.execute.window;

import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import io.ringsql.adapter.execute.BatchCursor;
import io.ringsql.adapter.execute.Operator;
import io.ringsql.adapter.execute.read.ReadChain;
import io.ringsql.adapter.execute.read.RowSequence;
import io.ringsql.adapter.execute.sort.BatchSorter;
import io.ringsql.adapter.execute.sort.SortingSink;
import io.ringsql.adapter.plan.physical.PlanNode;
import io.ringsql.adapter.plan.physical.Scalar;
import io.ringsql.adapter.plan.physical.SortKey;
import io.ringsql.adapter.plan.read.Execution;
import io.ringsql.adapter.plan.read.RowLimit;
import io.ringsql.storage.vector.LongForm;
import io.ringsql.storage.vector.LongVector;
import io.ringsql.storage.vector.Positions;
import io.ringsql.storage.vector.RowBatch;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Computes window functions, and returns the rows in input order, because Calcite assumes that a
 * projection keeps the order.
 *
 * <p>A window whose order the rows are stored in takes them as they come. For the others the rows
 * are numbered, sorted for each window in turn, and sorted back by their numbers. If the store
 * keeps their partitions together, that is done for a few partitions at a time.
 */
public final class WindowProjection implements Operator {
  private final Operator input;
  private final @Nullable ReadChain stored;
  private final List<WindowGroup> windows;
  private final int width;

  public WindowProjection(PlanNode.Window node, Operator input) {
    List<Scalar> columns = node.input().columns();
    this.input = input;
    this.stored = ReadChain.under(node.input());
    this.width = columns.size();
    this.windows =
        node.windows().stream()
            .map(window -> WindowGroup.compile(window, column -> isFixed(columns.get(column))))
            .toList();
  }

  private static boolean isFixed(Scalar value) {
    return value instanceof Scalar.Constant
        || value instanceof Scalar.Variable
        || value instanceof Scalar.Once;
  }

  @Override
  public BatchCursor open(Execution execution) {
    RowSequence sequence = stored == null ? null : stored.sequenceIn(execution);
    List<SortKey> groupKeys =
        sequence == null
            ? null
            : sequence.keepTogether(Lists.transform(windows, WindowGroup::spec));
    if (sequence == null || groupKeys == null) {
      return fill(input.open(execution), window -> false, List.of(), execution);
    }
    return RowSequence.withFirstRow(
        input.open(execution),
        (rows, first) ->
            fill(rows, window -> sequence.serves(window.spec(), first), groupKeys, execution));
  }

  private BatchCursor fill(
      BatchCursor source,
      Predicate<WindowGroup> isInOrder,
      List<SortKey> groupKeys,
      Execution execution) {
    List<WindowGroup> unsorted = new ArrayList<>();
    BatchCursor rows = source;
    for (WindowGroup window : windows) {
      if (window.keys().isEmpty() || isInOrder.test(window)) {
        rows = window.fill(rows, execution);
      } else {
        unsorted.add(window);
      }
    }
    if (unsorted.isEmpty()) {
      return rows;
    }
    return groupKeys.isEmpty()
        ? sortAndFill(rows, unsorted, execution)
        : BatchCursor.concat(
                Iterators.transform(
                    new GroupChunks(rows, groupKeys),
                    chunk -> sortAndFill(chunk, unsorted, execution)))
            .onEnd(rows::close);
  }

  private BatchCursor sortAndFill(
      BatchCursor source, List<WindowGroup> unsorted, Execution execution) {
    SortKey byNumber = SortingSink.byNumber(width);
    AtomicLong count = new AtomicLong();
    BatchCursor rows =
        source.flatMap(batch -> BatchCursor.of(numbered(batch, count.getAndAdd(batch.size()))));
    for (int i = 0; i < unsorted.size(); i++) {
      List<SortKey> keys = new ArrayList<>(unsorted.get(i).keys());
      if (i > 0) {
        // Peers are in input order, which an earlier window has upset.
        keys.add(byNumber);
      }
      rows =
          unsorted
              .get(i)
              .fill(BatchSorter.sort(rows, keys, RowLimit.UNLIMITED, execution), execution);
    }
    int[] kept = Positions.range(0, width);
    return BatchSorter.sort(rows, List.of(byNumber), RowLimit.UNLIMITED, execution)
        .flatMap(batch -> BatchCursor.of(batch.project(kept)));
  }

  private static RowBatch numbered(RowBatch batch, long first) {
    long[] numbers = LongStream.range(first, first + batch.size()).toArray();
    return batch.beside(RowBatch.of(batch.size(), new LongVector(LongForm.BIGINT, numbers, null)));
  }
}
