package io.ringsql.adapter.plan.physical;

import io.ringsql.adapter.analyze.builtin.BuiltInTable;
import io.ringsql.adapter.plan.read.KeyBatch;
import io.ringsql.adapter.plan.read.ReadPlan;
import io.ringsql.storage.read.Filter.Relation;
import io.ringsql.storage.read.Selector;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One step of a query, which gives rows. */
public sealed interface PlanNode {
  /**
   * Reads a stored table.
   *
   * @param aggregates whether each row of the result stands for a group of stored rows
   * @param order what the result is sorted by, if the store cannot give that order
   */
  record Read(ReadPlan plan, List<Selector> selectors, boolean aggregates, List<SortKey> order)
      implements PlanNode {}

  record BuiltIn(BuiltInTable table) implements PlanNode {}

  record Values(List<List<Scalar>> rows) implements PlanNode {}

  record Filter(PlanNode input, Scalar condition) implements PlanNode {}

  record Project(PlanNode input, List<Scalar> columns) implements PlanNode {}

  record Distinct(PlanNode input) implements PlanNode {}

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
  record Window(PlanNode input, List<WindowSpec> windows) implements PlanNode {}

  record Join(PlanNode left, PlanNode right, JoinSpec spec) implements PlanNode {}

  /**
   * A join that reads its right side only where the left side's rows point.
   *
   * @param join what it falls back on if the arguments leave the right side a scan
   * @param fetched matches the rows of a batch with the values that they were fetched for
   * @param leftFields give the batch's values
   */
  record BatchedJoin(
      Join join, Scalar condition, JoinSpec fetched, List<Integer> leftFields, KeyBatch batch)
      implements PlanNode {}

  /** An ASOF join: of the rows that match, it takes the nearest for which the relation holds. */
  record Nearest(
      Join join, Scalar leftValue, Relation relation, Scalar rightValue, Comparator<Object> order)
      implements PlanNode {}

  /**
   * A filter in a correlated subquery, whose input is kept and then searched by hashing. If {@code
   * batch} gives the input its key, that is read anew for each outer row instead.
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
  record SetOperation(Kind kind, boolean all, List<PlanNode> inputs) implements PlanNode {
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

  /** Each column of the input is a collection, and has a target. */
  record Flatten(PlanNode input, List<Target> targets, int width, boolean withOrdinality)
      implements PlanNode {
    /** Where a collection's elements go: whole into a column, or spread from that column on. */
    public record Target(int column, boolean spread) {}
  }

  /**
   * Gathers rows into an array, or a multiset if there is an {@code order}.
   *
   * @param fieldNames of each element; null if an element is a row's only value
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

  /** SESSION. With {@code ofInstants}, the time column is no zoneless timestamp. */
  record Sessions(PlanNode input, List<SortKey> keys, SortKey time, boolean ofInstants, Scalar gap)
      implements PlanNode {}

  /** A subquery's rows. The {@code captured} values of the outer row go to its variables. */
  record Correlated(PlanNode body, List<Scalar> captured, List<Integer> variables) {}
}
