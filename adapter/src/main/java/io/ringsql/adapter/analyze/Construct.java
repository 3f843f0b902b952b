package io.ringsql.adapter.analyze;

import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.OperandTypes;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorScope;

/**
 * A scalar operator whose meaning is the expression that it builds. The validator finds a call's
 * type by building it over stand-ins, so the type and the expression cannot disagree.
 */
final class Construct extends SqlFunction {
  static final String NO_LABEL = "?column?";

  private final String label;
  private final Builder builder;

  interface Builder {
    RexNode build(RingRexBuilder rexBuilder, List<RexNode> operands);
  }

  /**
   * Makes an operator.
   *
   * @param name what tells it from every other: GROUP BY matches expressions by it
   * @param label the name of a result column that it computes
   */
  Construct(String name, String label, Builder builder) {
    super(
        name,
        SqlKind.OTHER_FUNCTION,
        null,
        null,
        OperandTypes.VARIADIC,
        SqlFunctionCategory.SYSTEM);
    this.label = label;
    this.builder = builder;
  }

  Construct(String name, Builder builder) {
    this(name, NO_LABEL, builder);
  }

  String label() {
    return label;
  }

  RexNode build(RingRexBuilder rexBuilder, SqlCall call, List<RexNode> operands) {
    return Errors.at(call, () -> builder.build(rexBuilder, operands));
  }

  @Override
  public RelDataType deriveType(SqlValidator validator, SqlValidatorScope scope, SqlCall call) {
    return ((RingValidator) validator).constructs().derive(this, scope, call);
  }
}
