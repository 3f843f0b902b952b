package io.ringsql.adapter.calcite;

import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * What a query needs of a relation.
 *
 * @param restriction the rows that fail it make no difference to the answer
 * @param fields the fields that are used
 * @param limit numbers whose sum is how many rows are used; empty if all are
 */
record RequiredRows(PushedCondition restriction, ImmutableBitSet fields, List<RexNode> limit) {
  static RequiredRows rows(RelNode relation, PushedCondition restriction) {
    return new RequiredRows(
        restriction, ImmutableBitSet.range(relation.getRowType().getFieldCount()), List.of());
  }
}
