package io.ringsql.server.postgres.value;

import io.netty.buffer.ByteBuf;
import io.ringsql.adapter.type.postgres.PgType;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/** Writes the values of one column in PostgreSQL's text or binary form. */
public interface ValueWriter {
  /**
   * Returns the writer for a type. It also takes values of other classes that convert to the type,
   * since a statement is described before its arguments are known.
   */
  static ValueWriter of(PgType type, boolean binary, ZoneId zone) {
    return binary ? BinaryWriters.of(type, zone) : TextWriters.of(type, zone);
  }

  /** Appends a value. If the form cannot hold it, this fails, and may have written a part. */
  void write(Object value, ByteBuf out);

  /** Appends a value after its length, which is -1 for null. */
  default void writeField(@Nullable Object value, ByteBuf out) {
    out.writeInt(-1);
    if (value != null) {
      int start = out.writerIndex();
      write(value, out);
      out.setInt(start - Integer.BYTES, out.writerIndex() - start);
    }
  }
}
