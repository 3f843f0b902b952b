package io.ringsql.driver.error;

import io.ringsql.adapter.result.Warning;
import java.sql.SQLWarning;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The warnings of a connection or a statement. One that repeats is kept once. */
public final class Warnings {
  private Set<Warning> reported = Set.of();

  public void add(Warning warning) {
    if (reported.isEmpty()) {
      reported = new LinkedHashSet<>();
    }
    reported.add(warning);
  }

  public void clear() {
    reported = Set.of();
  }

  /** Builds the chain only now, since each link costs a stack trace and few callers ask. */
  public @Nullable SQLWarning chain() {
    SQLWarning first = null;
    for (Warning warning : reported) {
      SQLWarning next = new SQLWarning(warning.message(), warning.state().code());
      if (first == null) {
        first = next;
      } else {
        first.setNextWarning(next);
      }
    }
    return first;
  }
}
