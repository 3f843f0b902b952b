package io.ringsql.adapter.analyze;

import io.ringsql.adapter.analyze.algebra.Trees;
import io.ringsql.adapter.type.Casts;
import io.ringsql.storage.error.SqlState;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.RepeatUnion;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.rex.RexUtil;

/** Casts the columns of a query to the types of the rows or values that they meet. */
final class InputCasts {
  private final RingRexBuilder builder;

  InputCasts(RingRexBuilder builder) {
    this.builder = builder;
  }

  RelNode conformSetOperation(SetOp operation) {
    List<RelDataType> types = RelOptUtil.getFieldTypeList(operation.getRowType());
    return operation.copy(
        operation.getTraitSet(),
        operation.getInputs().stream().map(input -> conform(input, types)).toList());
  }

  /** Each round of a recursion reads the last one's rows as if the first part had made them. */
  RelNode conformRecursion(RepeatUnion union) {
    RelDataType seedType = union.getSeedRel().getRowType();
    if (!Casts.isUnchanged(union.getRowType(), seedType)) {
      throw SqlState.TYPE_MISMATCH.error(
          "The recursive part of a query gives wider types than its first part; add a CAST there");
    }
    RelNode spool = union.getIterativeRel();
    RelNode round =
        spool.copy(
            spool.getTraitSet(),
            List.of(conform(spool.getInput(0), RelOptUtil.getFieldTypeList(seedType))));
    return union.copy(union.getTraitSet(), List.of(union.getSeedRel(), round));
  }

  /** Gives both sides of IN or SOME the same types, so that they can be hashed. */
  RexNode conformSubQuery(RexCall call) {
    if (!(call instanceof RexSubQuery subQuery)) {
      return call.clone(
          call.getType(), List.of(conformSubQuery((RexCall) call.getOperands().get(0))));
    }
    List<RelDataType> types = new ArrayList<>();
    List<RexNode> operands = new ArrayList<>();
    for (RelDataType column : RelOptUtil.getFieldTypeList(subQuery.rel.getRowType())) {
      RexNode operand =
          ComparedConstants.asStored(builder, subQuery.getOperands().get(types.size()), column);
      RelDataType type = builder.types().comparisonType(operand.getType(), column);
      types.add(type);
      operands.add(builder.coerce(operand, type));
    }
    return subQuery.clone(subQuery.getType(), operands).clone(conform(subQuery.rel, types));
  }

  private RelNode conform(RelNode input, List<RelDataType> types) {
    List<RexNode> columns = new ArrayList<>();
    for (int i = 0; i < types.size(); i++) {
      RexNode column = builder.makeInputRef(input, i);
      if (!(input instanceof Values)) {
        builder.checkCoercion(
            input instanceof Project project ? project.getProjects().get(i) : column, types.get(i));
      }
      columns.add(
          Casts.isUnchanged(column.getType(), types.get(i))
              ? column
              : builder.cast(column, types.get(i), false));
    }
    return RexUtil.isIdentity(columns, input.getRowType())
        ? input
        : Trees.project(input, columns, input.getRowType().getFieldNames());
  }
}
