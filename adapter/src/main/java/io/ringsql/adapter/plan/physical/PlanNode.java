package io.ringsql.adapter.plan.physical;

import io.ringsql.adapter.analyze.builtin.BuiltInTable;
import io.ringsql.adapter.plan.read.KeyBatch;
import io.ringsql.adapter.plan.read.ReadPlan;
import io.ringsql.storage.read.Filter.Relation;
import io.ringsql.storage.read.Selector;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One step of a query, which gives rows. */
public sealed interface PlanNode {
  /**
   * Reads a stored table.
   *
   * @param aggregates whether each row of the result stands for a group of stored rows
   * @param order what the result is sorted by, if the store cannot give that order
   */
  record Read(
      ReadPlan plan,
      List<Selector> selectors,
      boolean aggregates,
      List<SortKey> order,
      @Nullable PartitionRows partitionRows)
      implements PlanNode {}

  /**
   * The columns that tell a read's partitions apart, and the order in which a limit on each counts
   * its rows.
   */
  record PartitionRows(List<Integer> key, List<SortKey> order) {}

  /** {@code keyConditions} use only the key columns, and spare the work on other rows. */
  record BuiltIn(BuiltInTable table, List<Scalar> keyConditions, Set<Integer> usedColumns)
      implements PlanNode {}

  record Values(List<List<Scalar>> rows) implements PlanNode {}

  record Filter(PlanNode input, Scalar condition) implements PlanNode {}

  record Project(PlanNode input, List<Scalar> columns) implements PlanNode {}

  record Distinct(PlanNode input, int width) implements PlanNode {}

  /** Sorts, skips and limits. Each part may be absent. */
  record Sort(PlanNode input, List<SortKey> keys, @Nullable Scalar offset, @Nullable Scalar fetch)
      implements PlanNode {}

  /** The calls' results go to {@code resultColumns}, in each grouping set. */
  record Aggregate(
      PlanNode input, List<Grouping> sets, List<AggregateSpec> calls, List<Integer> resultColumns)
      implements PlanNode {
    /**
     * One grouping set.
     *
     * @param keyPositions where each of the input's {@code keyColumns} goes in a result row
     * @param template a result row that has only the values of GROUPING and GROUP_ID
     */
    public record Grouping(
        List<Integer> keyColumns, List<Integer> keyPositions, List<@Nullable Object> template) {}
  }

  /** Fills in the columns that the input has left empty for window functions. */
  record Window(Project input, List<WindowSpec> windows) implements PlanNode {}

  record Join(PlanNode left, PlanNode right, JoinSpec spec) implements PlanNode {}

  /**
   * A join that looks up right rows by the keys that batches of left rows give.
   *
   * @param join the hash join to use instead if the arguments make the right side a scan
   * @param fetched matches the fetched right rows to the left rows that asked for them
   * @param leftFields the fields of a left row that go into the batch
   */
  record BatchedJoin(
      Join join, Scalar condition, JoinSpec fetched, List<Integer> leftFields, KeyBatch batch)
      implements PlanNode {}

  /** An ASOF join: of the rows that match, it takes the nearest for which the relation holds. */
  record Nearest(
      Join join, Scalar leftValue, Relation relation, Scalar rightValue, Comparator<Object> order)
      implements PlanNode {}

  /**
   * A filter in a correlated subquery, whose input is read once into a hash table. If {@code batch}
   * lets the input be read by key, it is instead read again for each outer row.
   */
  record Search(
      PlanNode input,
      List<Scalar> rowKey,
      List<Scalar> wantedKey,
      Scalar condition,
      @Nullable KeyBatch batch)
      implements PlanNode {}

  record Lateral(PlanNode input, Correlated rows, boolean keepsUnmatched, int width)
      implements PlanNode {}

  /** The inputs have the same column types. */
  record SetOperation(Kind kind, boolean all, List<PlanNode> inputs, int width)
      implements PlanNode {
    /** Which operation it is. */
    public enum Kind {
      UNION,
      INTERSECT,
      EXCEPT
    }
  }

  record Recursive(List<String> name, PlanNode seed, PlanNode step, boolean keepsDuplicates)
      implements PlanNode {}

  /** The rows that the last round of the named recursion gave. */
  record WorkingTable(List<String> name) implements PlanNode {}

  /** UNNEST. Each input column is a collection, and has one entry in {@code targets}. */
  record Flatten(PlanNode input, List<Target> targets, int width, boolean withOrdinality)
      implements PlanNode {
    /** An element goes into {@code column}. With {@code spread}, its fields start there instead. */
    public record Target(int column, boolean spread) {}
  }

  /**
   * Gathers rows into an array, or a multiset if there is an {@code order}.
   *
   * @param fieldNames the field names of each element; null if elements are plain values, not rows
   */
  record ToList(
      PlanNode input,
      @Nullable List<String> fieldNames,
      @Nullable Comparator<@Nullable Object> order)
      implements PlanNode {}

  record ToMap(PlanNode input, Comparator<Object> keyOrder) implements PlanNode {}

  record Sample(PlanNode input, double rate, @Nullable Integer seed) implements PlanNode {}

  /** TUMBLE or HOP. A tumbling window is one that slides by its own size. */
  record Hops(
      PlanNode input,
      String name,
      int timeColumn,
      Scalar slide,
      Scalar size,
      @Nullable Scalar offset)
      implements PlanNode {}

  /** SESSION. {@code ofInstants} says that the time column holds instants. */
  record Sessions(
      PlanNode input, int width, List<SortKey> keys, SortKey time, boolean ofInstants, Scalar gap)
      implements PlanNode {}

  /** A subquery's rows. The {@code captured} values of the outer row go to its variables. */
  record Correlated(PlanNode body, List<Scalar> captured, List<Integer> variables) {}
}
