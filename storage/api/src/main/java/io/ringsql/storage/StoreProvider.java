package io.ringsql.storage;

import java.nio.file.Path;
import java.time.Duration;

/** Opens one kind of store. Found through {@link java.util.ServiceLoader}. */
public interface StoreProvider {
  /** Returns the word after {@code jdbc:ringsql:} in this store's URLs. */
  String scheme();

  /** Opens a store. An option that it cannot honour, such as {@code tls}, is an error. */
  Store open(StoreTarget target, Duration timeout);

  /**
   * Opens a store only to read it, even if another process has it to itself. It shows at least the
   * writes that were acknowledged before this call.
   *
   * @param scratch a folder that does not exist, for what must be copied. The caller removes it
   *     after closing the store
   */
  default Store openToRead(StoreTarget target, Path scratch, Duration timeout) {
    return open(target, timeout);
  }
}
