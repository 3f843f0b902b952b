package io.ringsql.adapter.execute.buffer;

import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/** Rows that are all written first, and then read back. Large amounts go to a temporary file. */
public interface TemporaryRows extends AutoCloseable {
  void add(@Nullable Object[] row);

  long count();

  /** Returns the size of the rows as they are kept. */
  long bytes();

  /** Reads all the rows. It may be called several times. */
  Iterator<@Nullable Object[]> iterator();

  @Override
  void close();
}
