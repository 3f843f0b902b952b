package io.ringsql.storage.cassandra.cql;

import io.ringsql.storage.schema.Column;
import org.jspecify.annotations.Nullable;

/** One term of a lightweight transaction's IF clause. */
public sealed interface Condition {
  Column column();

  /** The column reads as {@code value}, which may be null. */
  record Is(Column column, @Nullable Object value) implements Condition {}

  /** The column has a live cell. */
  record Present(Column column) implements Condition {}
}
