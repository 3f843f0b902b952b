package io.ringsql.adapter.session;

import io.ringsql.adapter.session.settings.ConsistencyLevel;
import io.ringsql.adapter.type.runtime.Cancellation;
import org.jspecify.annotations.Nullable;

/**
 * How the caller wants one execution to go.
 *
 * @param maxRows the most rows to return, or 0 for all. A small one makes a scan a preview
 * @param pageRows how many rows to fetch from the store at a time, or 0 for the default
 * @param consistency null for the connection's
 */
public record ExecutionOptions(
    long maxRows, int pageRows, Cancellation cancellation, @Nullable ConsistencyLevel consistency) {
  public ExecutionOptions(long maxRows, int pageRows, Cancellation cancellation) {
    this(maxRows, pageRows, cancellation, null);
  }
}
