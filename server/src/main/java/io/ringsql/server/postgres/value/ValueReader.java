package io.ringsql.server.postgres.value;

import io.netty.buffer.ByteBuf;
import io.ringsql.adapter.type.ValueType;
import java.time.ZoneId;

/** Reads the values of one parameter or column from PostgreSQL's text or binary form. */
public interface ValueReader {
  /**
   * Returns the reader of values that a session takes for a place in a statement.
   *
   * @param declaredOid the type that the client gave, or 0 if it is that of the place
   */
  static ValueReader of(int declaredOid, ValueType place, boolean binary, ZoneId zone) {
    return PlaceReaders.of(declaredOid, place, binary, zone);
  }

  /** Reads one value from all of the readable bytes. */
  Object read(ByteBuf in);
}
