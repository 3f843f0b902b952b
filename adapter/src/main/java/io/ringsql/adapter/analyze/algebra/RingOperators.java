package io.ringsql.adapter.analyze.algebra;

import io.ringsql.adapter.type.StoredForm;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.type.OperandTypes;
import org.apache.calcite.sql.type.ReturnTypes;

/** The operators that plans hold besides Calcite's and the library's. */
public final class RingOperators {
  /** {@code IN_LIST(x, array)} is {@code x IN} the array's elements, which are of x's type. */
  public static final SqlOperator IN_LIST =
      new SqlFunction(
          "IN_LIST",
          SqlKind.OTHER_FUNCTION,
          ReturnTypes.BOOLEAN_FORCE_NULLABLE,
          null,
          OperandTypes.ANY_ANY,
          SqlFunctionCategory.SYSTEM);

  /**
   * {@code IN_TUPLES(x, xs, y, ys, ...)} says whether the arrays have x, y, ... at one position.
   */
  public static final SqlOperator IN_TUPLES =
      new SqlFunction(
          "IN_TUPLES",
          SqlKind.OTHER_FUNCTION,
          ReturnTypes.BOOLEAN_FORCE_NULLABLE,
          null,
          OperandTypes.VARIADIC,
          SqlFunctionCategory.SYSTEM);

  /** {@code AS_STORED(x, NULL)} is the {@link StoredForm} of x in a column of the NULL's type. */
  public static final SqlOperator AS_STORED =
      new SqlFunction(
          "AS_STORED",
          SqlKind.OTHER_FUNCTION,
          null,
          null,
          OperandTypes.ANY_ANY,
          SqlFunctionCategory.SYSTEM);

  private RingOperators() {}
}
