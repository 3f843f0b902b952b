package io.ringsql.adapter.execute.aggregate;

import com.google.common.collect.Iterators;
import io.ringsql.adapter.execute.Cursor;
import io.ringsql.adapter.execute.Operator;
import io.ringsql.adapter.execute.buffer.BufferingOperator;
import io.ringsql.adapter.execute.buffer.RowBuffer;
import io.ringsql.adapter.execute.memory.HeapSize;
import io.ringsql.adapter.execute.memory.MemoryAccount;
import io.ringsql.adapter.plan.physical.PlanNode;
import io.ringsql.adapter.plan.read.Execution;
import io.ringsql.adapter.type.runtime.Expression;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * GROUP BY, for all grouping sets in one pass. Each set's groups are returned in the order in which
 * they were first seen.
 */
public final class HashAggregate implements BufferingOperator {
  private static final int GROUP_BYTES = 24;

  private final Operator input;
  private final List<GroupingSet> sets;
  private final List<Aggregation> aggregations;

  private static final class Group {
    private final GroupingSet set;
    private final @Nullable Object[] result;
    private final Accumulator[] accumulators;

    Group(GroupingSet set, @Nullable Object[] result, Accumulator[] accumulators) {
      this.set = set;
      this.result = result;
      this.accumulators = accumulators;
    }

    void add(@Nullable Object[] row) {
      for (Accumulator accumulator : accumulators) {
        accumulator.add(row);
      }
    }

    @Nullable Object[] finish() {
      set.finishResult(result, accumulators);
      return result;
    }
  }

  public HashAggregate(PlanNode.Aggregate aggregate, Operator input) {
    this.input = input;
    this.sets =
        aggregate.sets().stream()
            .map(set -> new GroupingSet(set, aggregate.resultColumns()))
            .toList();
    this.aggregations = aggregate.calls().stream().map(Aggregation::compile).toList();
  }

  @Override
  public Cursor open(Execution execution, MemoryAccount memory) {
    Groups[] tables =
        sets.stream().map(set -> new Groups(set, memory, execution)).toArray(Groups[]::new);
    RowBuffer.drain(
        input,
        execution,
        row -> {
          for (Groups table : tables) {
            table.groupOf(row).add(row);
          }
        });
    Iterator<Group> groups =
        Iterators.concat(Iterators.transform(Iterators.forArray(tables), Groups::iterator));
    return new Cursor() {
      @Override
      public @Nullable Object @Nullable [] next() {
        return groups.hasNext() ? groups.next().finish() : null;
      }

      @Override
      public void close() {}
    };
  }

  /** The groups of one grouping set. */
  private final class Groups {
    private final Map<Object, Group> byKey = new LinkedHashMap<>();
    private final GroupingSet set;
    private final MemoryAccount memory;
    private final Execution execution;

    /** The one group of a set with no keys, which is there even if no rows are. */
    private final @Nullable Group grandTotal;

    Groups(GroupingSet set, MemoryAccount memory, Execution execution) {
      this.set = set;
      this.memory = memory;
      this.execution = execution;
      this.grandTotal = set.isGrandTotal() ? start(Expression.NO_ROW) : null;
    }

    Group groupOf(@Nullable Object[] row) {
      if (grandTotal != null) {
        return grandTotal;
      }
      Object key = set.key(row);
      Group group = byKey.get(key);
      if (group == null) {
        memory.reserveEntry(key);
        group = start(row);
        byKey.put(key, group);
      }
      return group;
    }

    private Group start(@Nullable Object[] row) {
      @Nullable Object[] result = set.startResult(row);
      Accumulator[] accumulators = new Accumulator[aggregations.size()];
      memory.reserve(
          GROUP_BYTES + HeapSize.ofRow(result) + HeapSize.ofReferences(accumulators.length));
      for (int i = 0; i < accumulators.length; i++) {
        accumulators[i] = aggregations.get(i).start(memory, execution);
      }
      return new Group(set, result, accumulators);
    }

    Iterator<Group> iterator() {
      return (grandTotal == null ? byKey.values() : List.of(grandTotal)).iterator();
    }
  }
}
