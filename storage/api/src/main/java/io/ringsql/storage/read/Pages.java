package io.ringsql.storage.read;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An open read. One thread at a time pulls its pages, and any thread may close it. */
public interface Pages extends AutoCloseable {
  /** Waits for the next page, and returns null after the last. A read is never cut short. */
  @Nullable Page next();

  /** Returns the addresses of the nodes that were asked for this read's rows so far. */
  Set<String> nodesAsked();

  /** Stops the work. A {@link #next} that has pages left then fails as cancelled. */
  @Override
  void close();
}
