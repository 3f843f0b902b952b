package io.ringsql.adapter.analyze.algebra;

import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeUtil;

/** Gives values one type before they are hashed, compared or returned in one column. */
public final class Coercion {
  private Coercion() {}

  /** Returns {@code value}, cast unless only nullability sets its type apart from {@code type}. */
  public static RexNode to(RelDataType type, RexNode value, RexBuilder rexBuilder) {
    RelDataTypeFactory types = rexBuilder.getTypeFactory();
    return SqlTypeUtil.equalSansNullability(types, type, value.getType())
        ? value
        : rexBuilder.makeAbstractCast(
            SqlParserPos.ZERO, types.createTypeWithNullability(type, true), value, false);
  }
}
