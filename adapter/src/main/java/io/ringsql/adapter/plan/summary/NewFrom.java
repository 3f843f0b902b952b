package io.ringsql.adapter.plan.summary;

import io.ringsql.adapter.analyze.algebra.Trees;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/**
 * Turns inputs and conditions back into a plan. The optimizer finds the joins' conditions again.
 *
 * @param inputs whose offsets say how the expressions number their fields
 */
record NewFrom(List<Block.Input> inputs, List<RexNode> conditions) {
  NewFrom and(List<RexNode> more) {
    return new NewFrom(inputs, Stream.concat(conditions.stream(), more.stream()).toList());
  }

  /** Computes the outputs for each row. With a row type, they get exactly its names and types. */
  RelNode project(List<RexNode> outputs, @Nullable RelDataType rowType) {
    RelNode rows = rows();
    if (outputs.isEmpty() && rowType == null) {
      return rows;
    }
    RexBuilder builder = rows.getCluster().getRexBuilder();
    List<RexNode> fields = new ArrayList<>();
    for (RexNode output : placed(outputs, rows.getRowType().getFieldList())) {
      RelDataType type =
          rowType == null ? output.getType() : rowType.getFieldList().get(fields.size()).getType();
      fields.add(
          output.getType().equals(type)
              ? output
              : builder.makeAbstractCast(SqlParserPos.ZERO, type, output, false));
    }
    return LogicalProject.create(
        rows, List.of(), fields, rowType == null ? null : rowType.getFieldNames(), Set.of());
  }

  private RelNode rows() {
    RelNode rows = inputs.get(0).rel();
    RexBuilder builder = rows.getCluster().getRexBuilder();
    for (Block.Input input : inputs.subList(1, inputs.size())) {
      List<RelDataTypeField> fields = new ArrayList<>(rows.getRowType().getFieldList());
      fields.addAll(input.rel().getRowType().getFieldList());
      List<RexNode> on = input.outerConditions();
      rows =
          LogicalJoin.create(
              rows,
              input.rel(),
              List.of(),
              RexUtil.composeConjunction(builder, placed(on == null ? List.of() : on, fields)),
              Set.of(),
              on == null ? JoinRelType.INNER : JoinRelType.LEFT);
    }
    List<RexNode> tests = placed(conditions, rows.getRowType().getFieldList());
    return tests.isEmpty()
        ? rows
        : LogicalFilter.create(rows, RexUtil.composeConjunction(builder, tests));
  }

  private List<RexNode> placed(List<RexNode> expressions, List<RelDataTypeField> fields) {
    List<Integer> layout =
        inputs.stream().flatMap(each -> each.fields().asList().stream()).toList();
    return expressions.stream()
        .map(
            each ->
                Trees.replaceFields(
                    each,
                    field -> {
                      int place = layout.indexOf(field.getIndex());
                      return new RexInputRef(place, fields.get(place).getType());
                    }))
        .toList();
  }
}
