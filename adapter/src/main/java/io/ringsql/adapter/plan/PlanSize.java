package io.ringsql.adapter.plan;

import io.ringsql.adapter.analyze.algebra.Subquery;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexShuttle;

/**
 * Estimates the heap that a plan keeps. Its text says little about that, since one star can stand
 * for a thousand columns and one name for a whole WITH query. The figures err on the high side.
 */
final class PlanSize extends RexShuttle {
  /** Calcite's cluster and planner, which each node refers to. */
  private static final int QUERY_BYTES = 8192;

  private static final int NODE_BYTES = 1024;
  private static final int FIELD_BYTES = 300;
  private static final int CALL_BYTES = 400;
  private static final int OPERAND_BYTES = 150;

  private long bytes = QUERY_BYTES;

  private PlanSize() {}

  static long of(RelNode query) {
    PlanSize size = new PlanSize();
    size.add(query);
    return size.bytes;
  }

  private void add(RelNode node) {
    long fields = node.getRowType().getFieldCount();
    bytes += NODE_BYTES + fields * FIELD_BYTES;
    if (node instanceof Values values) {
      bytes += (fields + 1) * values.getTuples().size() * OPERAND_BYTES;
    } else if (node instanceof Aggregate aggregate) {
      bytes += (fields + 1) * aggregate.getGroupSets().size() * OPERAND_BYTES;
    }
    node.accept(this);
    node.getInputs().forEach(this::add);
  }

  @Override
  public RexNode visitCall(RexCall call) {
    bytes += CALL_BYTES + (long) OPERAND_BYTES * call.getOperands().size();
    Subquery subquery = Subquery.of(call);
    if (subquery != null) {
      add(subquery.body());
    }
    return super.visitCall(call);
  }

  @Override
  public RexNode visitOver(RexOver over) {
    bytes += NODE_BYTES;
    return super.visitOver(over);
  }
}
