package io.ringsql.driver.result;

import io.ringsql.adapter.type.value.Numbers;
import io.ringsql.driver.error.SqlErrors;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.SQLException;

/** The scale that a getter or a setter is given. */
public final class Decimals {
  private Decimals() {}

  /** The bounds come first, since the work of rounding grows with the change in scale. */
  public static BigDecimal round(BigDecimal value, int scale) throws SQLException {
    if (scale < -Numbers.MAX_WHOLE_DIGITS || scale > Numbers.MAX_SCALE) {
      throw SqlErrors.invalidArgument("No DECIMAL has the scale " + scale);
    }
    return SqlErrors.call(() -> Numbers.bounded(value).setScale(scale, RoundingMode.HALF_UP));
  }
}
