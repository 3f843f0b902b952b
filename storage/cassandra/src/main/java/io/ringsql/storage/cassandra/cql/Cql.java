package io.ringsql.storage.cassandra.cql;

import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement to prepare, and the bytes for each of its markers. */
public record Cql(String text, List<@Nullable ByteBuffer> values) {
  /** In place of a value, this leaves a cell as it is, whereas null deletes it. */
  static final ByteBuffer UNSET = ByteBuffer.allocate(0);

  @SuppressWarnings("ReferenceEquality") // It equals any value of no bytes.
  public boolean isSet(int marker) {
    return values.get(marker) != UNSET;
  }
}
