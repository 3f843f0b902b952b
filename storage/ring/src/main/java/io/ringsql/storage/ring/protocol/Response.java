package io.ringsql.storage.ring.protocol;

import io.ringsql.storage.Admin;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.read.TableSize;
import io.ringsql.storage.ring.metadata.Metadata;
import io.ringsql.storage.ring.placement.Address;
import io.ringsql.storage.type.Bytes;
import java.time.Instant;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** A node's answer to a {@link Request}. */
@SuppressWarnings("ArrayRecordComponent") // Payloads are handed on, never copied or compared.
public sealed interface Response {
  record Done() implements Response {}

  record Described(Metadata metadata) implements Response {}

  /**
   * The request was made under older metadata than this, and should be made again.
   *
   * @param partlyApplied whether a write reached some replicas before that came to light
   */
  record Stale(Metadata metadata, boolean partlyApplied) implements Response {}

  /**
   * A page.
   *
   * @param fields the rows, from {@link PageCodec}
   * @param next where to resume, or empty after the last page. Any replica can resume there, also
   *     with only a part of the source
   * @param asked the replicas that were consulted
   */
  record Rows(int count, byte[] fields, long examined, byte[] next, List<Address> asked)
      implements Response {}

  /** A replica's entries, or their digest. */
  record Entries(byte[] bytes) implements Response {}

  /** One hash for each span that was asked for. It is empty if the replica does not know it. */
  record Hashes(List<Bytes> hashes) implements Response {}

  /** A commit was applied with this timestamp or, without one, was not. */
  record Decided(OptionalLong timestamp) implements Response {}

  record Size(TableSize size) implements Response {}

  record Status(Admin.Health health) implements Response {}

  /**
   * What a node tells the others several times a second.
   *
   * @param newer its metadata, if the caller's is older
   * @param faulty whether its disk has a fault
   * @param newestFormat the newest storage format that it reads
   */
  record Alive(
      @Nullable Metadata newer,
      boolean faulty,
      ClockReading clock,
      List<Watermark> watermarks,
      int newestFormat)
      implements Response {}

  /**
   * The ring's time, to the microsecond.
   *
   * @param agreed false if the node is out of touch with most others, so another may know better
   */
  record Time(Instant now, boolean agreed) implements Response {}

  /** A repair's progress, and how many copies of rows and tombstones it has repaired. */
  record Repairing(boolean finished, int percent, long repaired) implements Response {}

  /** The receiver cannot commit anything just now. Another voter may. */
  record NotLeader() implements Response {}

  record Failure(SqlState state, String message) implements Response {
    public static Failure of(Throwable thrown) {
      RingSqlException error = RingSqlException.from(thrown);
      return new Failure(error.state(), error.getMessage());
    }
  }

  default boolean isFailure(SqlState state) {
    return this instanceof Failure failure && failure.state() == state;
  }

  /** Says whether the node failed because of its own disk, so that another may do better. */
  default boolean isDiskFault() {
    return isFailure(SqlState.DISK_FULL)
        || isFailure(SqlState.IO_ERROR)
        || isFailure(SqlState.CORRUPT_DATA);
  }

  /** Returns this answer as the kind expected. A failure is thrown. */
  default <R extends Response> R as(Class<R> kind) {
    if (kind.isInstance(this)) {
      return kind.cast(this);
    }
    if (this instanceof Failure failure) {
      throw failure.state().error("%s", failure.message());
    }
    throw SqlState.INTERNAL.error(
        "A node answered %s where %s was due", getClass().getSimpleName(), kind.getSimpleName());
  }
}
