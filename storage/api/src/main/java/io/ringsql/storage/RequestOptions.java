package io.ringsql.storage;

import io.ringsql.storage.error.Limit;
import io.ringsql.storage.read.ReadMemory;
import java.time.Duration;
import java.util.function.Consumer;

/**
 * How a read or write is carried out, as opposed to what it asks for.
 *
 * @param warnings is told what the store warns of, on any thread, before the answer that it came
 *     with
 * @param memory counts the pages that a read fetches ahead
 * @param restoring whether a write puts back rows that a store once held. The embedded store then
 *     takes those over {@link Limit#ROW_BYTES} too
 */
public record RequestOptions(
    StoreConsistency consistency,
    Duration timeout,
    Consumer<String> warnings,
    ReadMemory memory,
    boolean restoring) {
  public RequestOptions(StoreConsistency consistency, Duration timeout, Consumer<String> warnings) {
    this(consistency, timeout, warnings, ReadMemory.UNCOUNTED, false);
  }

  public RequestOptions(StoreConsistency consistency, Duration timeout) {
    this(consistency, timeout, warning -> {});
  }

  public RequestOptions withMemory(ReadMemory memory) {
    return new RequestOptions(consistency, timeout, warnings, memory, restoring);
  }

  public RequestOptions forRestoring() {
    return new RequestOptions(consistency, timeout, warnings, memory, true);
  }
}
