package io.ringsql.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import org.assertj.core.api.AbstractThrowableAssert;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** Assertions on errors. */
public final class Failures {
  private Failures() {}

  public static AbstractThrowableAssert<?, ? extends Throwable> assertFails(
      SqlState state, ThrowingCallable action) {
    return assertThatThrownBy(action)
        .isInstanceOfSatisfying(
            RingSqlException.class, e -> assertThat(e.state()).as(e.getMessage()).isEqualTo(state));
  }
}
