package io.ringsql.adapter.analyze;

import io.ringsql.adapter.type.Domain;
import io.ringsql.adapter.type.RingTypeFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorScope;

/** Finds the type of a {@link Construct}'s call, and those of the parameters among its operands. */
final class ConstructTypes {
  private static final int NOT_A_PARAMETER = -1;

  private final SqlValidator validator;
  private final RingRexBuilder rexBuilder;
  private final Parameters parameters;

  ConstructTypes(SqlValidator validator, RingRexBuilder rexBuilder, Parameters parameters) {
    this.validator = validator;
    this.rexBuilder = rexBuilder;
    this.parameters = parameters;
  }

  RelDataType derive(Construct construct, SqlValidatorScope scope, SqlCall call) {
    SqlValidatorScope operandScope = scope.getOperandScope(call);
    List<SqlNode> operands = call.getOperandList();
    if (parameters.prefersOffsets()
        && operands.size() == 2
        && Set.of("+", "-").contains(construct.getName())) {
      inferOffset(operandScope, operands.get(0), operands.get(1));
    }
    if (operands.stream().anyMatch(this::hasUnknownParameter)) {
      inferParameters(construct.build(rexBuilder, call, standIns(operandScope, operands)));
      operands.forEach(operand -> validator.deriveType(operandScope, operand));
    }
    return construct.build(rexBuilder, call, standIns(operandScope, operands)).getType();
  }

  boolean hasUnknownParameter(SqlNode node) {
    if (node.getKind() == SqlKind.ROW) {
      return ((SqlCall) node).getOperandList().stream().anyMatch(this::hasUnknownParameter);
    }
    return node instanceof SqlDynamicParam parameter
        && parameters.known(parameter.getIndex()) == null;
  }

  /** Returns expressions that have only the types of the operands, and the shape of any row. */
  private List<RexNode> standIns(SqlValidatorScope scope, List<SqlNode> operands) {
    List<RexNode> standIns = new ArrayList<>();
    for (SqlNode operand : operands) {
      if (operand.getKind() == SqlKind.ROW) {
        standIns.add(
            rexBuilder.plainCall(
                SqlStdOperatorTable.ROW, standIns(scope, ((SqlCall) operand).getOperandList())));
      } else if (CqlTerms.isNow(operand)) {
        // Its type depends on what it meets.
        standIns.add(rexBuilder.apply(((SqlCall) operand).getOperator().getName()));
      } else if (operand instanceof SqlDynamicParam parameter && hasUnknownParameter(parameter)) {
        standIns.add(
            rexBuilder.makeDynamicParam(
                rexBuilder.types().typeFor(Domain.NULL, true), parameter.getIndex()));
      } else {
        standIns.add(
            rexBuilder.makeDynamicParam(validator.deriveType(scope, operand), NOT_A_PARAMETER));
      }
    }
    return standIns;
  }

  /** In {@code start - ?}, takes the parameter for the days or the interval to move by. */
  private void inferOffset(SqlValidatorScope scope, SqlNode start, SqlNode offset) {
    if (!(offset instanceof SqlDynamicParam parameter) || !hasUnknownParameter(offset)) {
      return;
    }
    RingTypeFactory types = rexBuilder.types();
    if (start instanceof SqlDynamicParam moved) {
      parameters.suggest(moved.getIndex(), types.typeFor(Domain.TIMESTAMPTZ, true));
    }
    Domain domain = Domain.of(validator.deriveType(scope, start));
    if (domain.hasDate() || domain == Domain.TIME) {
      parameters.suggest(
          parameter.getIndex(),
          types.typeFor(domain == Domain.DATE ? Domain.BIGINT : Domain.INTERVAL, true));
    }
  }

  /** A parameter of no type takes the type that the expression converts it to. */
  private void inferParameters(RexNode built) {
    if (built instanceof RexCall call) {
      if (call.isA(SqlKind.CAST)
          && call.getOperands().get(0) instanceof RexDynamicParam parameter
          && parameter.getIndex() != NOT_A_PARAMETER) {
        parameters.suggest(parameter.getIndex(), call.getType());
      }
      call.getOperands().forEach(this::inferParameters);
    }
  }
}
