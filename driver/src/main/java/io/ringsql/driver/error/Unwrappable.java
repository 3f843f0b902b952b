package io.ringsql.driver.error;

import java.sql.SQLException;
import java.sql.Wrapper;
import org.jspecify.annotations.Nullable;

/** A JDBC object that wraps nothing but itself. */
public abstract class Unwrappable implements Wrapper {
  @Override
  public final <T> T unwrap(@Nullable Class<T> type) throws SQLException {
    if (type == null || !type.isInstance(this)) {
      throw SqlErrors.invalidArgument(getClass().getSimpleName() + " does not wrap " + type);
    }
    return type.cast(this);
  }

  @Override
  public final boolean isWrapperFor(@Nullable Class<?> type) {
    return type != null && type.isInstance(this);
  }
}
