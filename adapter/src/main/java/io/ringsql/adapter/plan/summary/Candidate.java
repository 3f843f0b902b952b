package io.ringsql.adapter.plan.summary;

import io.ringsql.adapter.analyze.algebra.TableRead;
import io.ringsql.storage.schema.Summary;
import java.util.function.Supplier;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;

/**
 * A summary that might answer a part of a query.
 *
 * @param rows makes a new read of the summary, for the query's plan
 */
public record Candidate(Summary summary, Block block, RelDataType rowType, Supplier<RelNode> rows) {
  public static Candidate of(Summary summary, RelNode definition, Supplier<RelNode> rows) {
    return new Candidate(summary, Block.ofStored(definition), rows.get().getRowType(), rows);
  }

  SummaryUse use() {
    return new SummaryUse(
        summary,
        block.grouping() == null
            && block.inputs().stream().allMatch(input -> input.rel() instanceof TableRead));
  }
}
