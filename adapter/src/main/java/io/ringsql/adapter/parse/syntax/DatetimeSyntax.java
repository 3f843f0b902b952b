package io.ringsql.adapter.parse.syntax;

import org.apache.calcite.sql.SqlBinaryOperator;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperator;

/** The forms for dates and times that our grammar adds to Calcite's. */
public final class DatetimeSyntax {
  /** It binds more tightly than multiplication, and less than a sign. */
  public static final SqlOperator AT_TIME_ZONE =
      new SqlBinaryOperator("AT TIME ZONE", SqlKind.OTHER, 70, true, null, null, null);

  private DatetimeSyntax() {}

  /** Tells {@code DATE_TRUNC('month', day)} from BigQuery's {@code DATE_TRUNC(d, DAY)}. */
  public static boolean isUnit(SqlNode first) {
    return first instanceof SqlDynamicParam
        || (first instanceof SqlCharStringLiteral text
            && text.getValueAs(String.class).matches("\\p{Alpha}+"));
  }
}
