package io.ringsql.adapter.expression;

import io.ringsql.storage.read.Selector;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.OperandTypes;
import org.apache.calcite.sql.type.ReturnTypes;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeTransforms;

/** {@code WRITETIME(column)} or {@code TTL(column)}, which only a read can answer. */
public final class CellFunction extends SqlFunction {
  public static final CellFunction WRITETIME =
      new CellFunction("WRITETIME", Selector.Aspect.WRITE_TIME, SqlTypeName.BIGINT);
  public static final CellFunction TTL =
      new CellFunction("TTL", Selector.Aspect.TTL, SqlTypeName.INTEGER);

  private final Selector.Aspect aspect;

  private CellFunction(String name, Selector.Aspect aspect, SqlTypeName type) {
    super(
        name,
        SqlKind.OTHER_FUNCTION,
        ReturnTypes.explicit(type).andThen(SqlTypeTransforms.FORCE_NULLABLE),
        null,
        OperandTypes.ANY,
        SqlFunctionCategory.SYSTEM);
    this.aspect = aspect;
  }

  public Selector.Aspect aspect() {
    return aspect;
  }
}
