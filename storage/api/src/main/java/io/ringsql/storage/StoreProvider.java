package io.ringsql.storage;

import java.time.Duration;

/** Opens one kind of store. Found through {@link java.util.ServiceLoader}. */
public interface StoreProvider {
  /** Returns the word after {@code jdbc:ringsql:} in this store's URLs. */
  String scheme();

  /** Opens a store. An option that it cannot honour, such as {@code tls}, is an error. */
  Store open(StoreTarget target, Duration timeout);
}
