package io.ringsql.adapter.plan.write;

import io.ringsql.adapter.plan.PlannedQuery;
import io.ringsql.storage.schema.TableColumn;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a write does. A query that is null would have nothing to compute. */
public sealed interface WritePlan {
  /** INSERT ... VALUES. {@code computed} gives the cells that are more than an argument. */
  record ValuesInsert(
      RowLayout layout, UsingValues using, CellSources cells, @Nullable PlannedQuery computed)
      implements WritePlan {}

  record QueryInsert(RowLayout layout, UsingValues using, PlannedQuery query)
      implements WritePlan {}

  record IfNotExists(WritePlan insert) implements WritePlan {}

  record CounterChange(
      RowLayout layout, PlannedQuery keys, CellSources amounts, @Nullable PlannedQuery computed)
      implements WritePlan {}

  record Update(Found found, CellSources cells, boolean staticsVaryByRow, @Nullable Recheck recheck)
      implements WritePlan {}

  /** {@code oneRow} finds a row by its key, if the table has static cells or there is a recheck. */
  record Delete(Found found, @Nullable PlannedQuery oneRow, @Nullable Recheck recheck)
      implements WritePlan {}

  /** The rows that an UPDATE or DELETE changes. Its query gives their keys, then their stamps. */
  record Found(
      RowLayout layout,
      UsingValues using,
      CellStamps stamps,
      PlannedQuery query,
      boolean asksCollectionTime) {}

  /**
   * What makes a write conditional.
   *
   * @param oneRow finds a row anew, by its key
   * @param laterRow does so once the statement has changed the static cells of its partition
   * @param compared the columns on whose stored values the write depends
   */
  record Recheck(PlannedQuery oneRow, PlannedQuery laterRow, List<TableColumn> compared) {}
}
