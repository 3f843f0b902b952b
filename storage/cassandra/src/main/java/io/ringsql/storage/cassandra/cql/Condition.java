package io.ringsql.storage.cassandra.cql;

import io.ringsql.storage.schema.Column;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** One term of a lightweight transaction's IF clause. */
public sealed interface Condition {
  Column column();

  /** The column has the value of these bytes. Without any, it reads as null. */
  record Is(Column column, @Nullable ByteBuffer bytes) implements Condition {
    public static Is value(Column column, @Nullable Object value) {
      return new Is(column, value == null ? null : WireValues.encode(column.type(), value));
    }

    /** Says whether some stored bytes read as the same value. */
    public boolean isMetBy(@Nullable ByteBuffer stored) {
      Object found = WireValues.decode(column.type(), stored);
      Object wanted = WireValues.decode(column.type(), bytes);
      if (found == null || wanted == null) {
        return found == null && wanted == null;
      }
      return column.type().compare(found, wanted) == 0;
    }
  }

  /** The column has a live cell. */
  record Present(Column column) implements Condition {}
}
