package io.ringsql.storage;

import java.time.Duration;
import java.util.function.Consumer;

/**
 * How a read or write is carried out, as opposed to what it asks for.
 *
 * @param warnings is told what the store warns of, on any thread, before the answer that it came
 *     with
 */
public record RequestOptions(Consistency consistency, Duration timeout, Consumer<String> warnings) {
  public RequestOptions(Consistency consistency, Duration timeout) {
    this(consistency, timeout, warning -> {});
  }
}
