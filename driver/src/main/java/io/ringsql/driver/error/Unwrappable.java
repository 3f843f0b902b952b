package io.ringsql.driver.error;

import static java.util.Objects.requireNonNull;

import java.sql.SQLException;
import java.sql.Wrapper;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A JDBC object that unwraps to itself, or to one of the extensions that it offers. */
public abstract class Unwrappable implements Wrapper {
  @Override
  public final <T> T unwrap(@Nullable Class<T> type) throws SQLException {
    if (type == null || !isWrapperFor(type)) {
      throw SqlErrors.invalidArgument(getClass().getSimpleName() + " does not wrap " + type);
    }
    return type.cast(type.isInstance(this) ? this : requireNonNull(extensions().get(type)));
  }

  @Override
  public final boolean isWrapperFor(@Nullable Class<?> type) {
    return type != null && (type.isInstance(this) || extensions().containsKey(type));
  }

  /** Returns RingSQL's own interfaces that this object offers, each with its implementation. */
  protected Map<Class<?>, Object> extensions() {
    return Map.of();
  }
}
