package io.ringsql.adapter.read;

import io.ringsql.adapter.guard.Guard;
import io.ringsql.adapter.runtime.Execution;
import io.ringsql.storage.RequestOptions;
import io.ringsql.storage.Store;

/**
 * What the reads of one execution share.
 *
 * @param maxRows the most rows that the caller takes of the whole query
 */
public record ReadContext(
    Store store, RequestOptions options, Guard guard, int pageRows, long maxRows) {
  public void attachTo(Execution execution) {
    execution.state(ReadContext.class, ReadContext.class, () -> this);
  }

  static ReadContext of(Execution execution) {
    return execution.state(
        ReadContext.class,
        ReadContext.class,
        () -> {
          throw new IllegalStateException("This execution cannot read tables");
        });
  }
}
