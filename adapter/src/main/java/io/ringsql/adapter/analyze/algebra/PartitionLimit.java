package io.ringsql.adapter.analyze.algebra;

import java.util.List;
import org.apache.calcite.rel.RelCollation;
import org.apache.calcite.rex.RexNode;

/** Limits a read to the first rows of each partition that meet its conditions. */
public sealed interface PartitionLimit {
  /** Returns a whole number that depends only on the arguments. */
  RexNode count();

  /**
   * A limit that the read must apply, as nothing above it does.
   *
   * @param keyFields the fields of the read's result that hold the partition key
   * @param order which rows are first, by fields that hold key columns
   */
  record Exact(@Override RexNode count, List<Integer> keyFields, RelCollation order)
      implements PartitionLimit {}

  /**
   * The rows that are enough for what lies above the read. More would not change the answer, so the
   * read applies this only in executions where it saves work.
   *
   * @param exclusive whether one row fewer than the count is enough
   * @param order which rows are first
   * @param bothEnds whether as many of the last rows are needed too
   * @param mayRepeat whether a row may come twice, as it may if both ends are read
   */
  record Sufficient(
      @Override RexNode count,
      boolean exclusive,
      List<ColumnOrder> order,
      boolean bothEnds,
      boolean mayRepeat)
      implements PartitionLimit {}
}
