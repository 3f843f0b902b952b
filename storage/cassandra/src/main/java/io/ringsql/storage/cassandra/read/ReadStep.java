package io.ringsql.storage.cassandra.read;

import com.datastax.oss.driver.api.core.cql.Row;
import io.ringsql.storage.cassandra.cql.Cql;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** One request of a read, and what follows from its answer. */
interface ReadStep {
  Query query();

  /**
   * Takes the answer to {@link #query}.
   *
   * @param pagingState where the query goes on, or null if these were its last rows
   */
  Progress advance(List<Row> rows, @Nullable ByteBuffer pagingState);

  /** Says whether the query names a whole primary key. */
  default boolean namesOneRow() {
    return false;
  }

  /** Says whether the answer holds partition keys, and not the columns that the read selects. */
  default boolean listsKeys() {
    return false;
  }

  /** Returns a step that does the same in smaller pieces of work, if there is one. */
  default @Nullable ReadStep afterTimeout() {
    return null;
  }

  /**
   * One page of a statement.
   *
   * @param maxRows the most rows that are of any use
   * @param exact whether each row that comes is a row of the read, so that its limit applies
   * @param token one whose replicas should be asked, for a statement that names no partition
   */
  record Query(
      Cql cql, @Nullable ByteBuffer pagingState, long maxRows, boolean exact, OptionalLong token) {}

  /**
   * What a step found.
   *
   * @param examined how many rows were looked at for good, which leaves out any to be read again
   * @param next the steps for the rest, in the order of their rows. Two share a partition only if
   *     the read is of no other
   */
  record Progress(List<Row> rows, int examined, List<ReadStep> next) {}
}
