package io.ringsql.storage;

import io.ringsql.storage.error.SqlState;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What an operator asks of a store that is spread over nodes. */
public interface Admin {
  /** Returns every member, after asking each whether it is up. */
  List<NodeStatus> nodes(Duration timeout);

  /** Returns the addresses of the nodes that hold a token's partitions, in ring order. */
  List<String> replicas(String keyspace, long token);

  /** A node's place in its ring. */
  enum State {
    NORMAL,
    JOINING,
    LEAVING,
    /** It is dead, and its rows are being copied from their other replicas. */
    REMOVING
  }

  /**
   * One member of a ring.
   *
   * @param address its {@code HOST:PORT}
   * @param capacity its number of virtual nodes
   * @param tokenShare the fraction of all tokens for which it is the first replica
   * @param health null if it is down, or is not a RingSQL node
   */
  record NodeStatus(
      String address,
      boolean up,
      State state,
      int capacity,
      double tokenShare,
      @Nullable Health health) {}

  /**
   * What a node says of itself.
   *
   * @param pendingHints writes that it keeps for other nodes
   * @param lastRepair when it last finished repairing its share, if ever
   * @param percentMoved how much it has done of its share of the move, if one is under way
   * @param clockSkew how far its machine's clock is ahead of the ring's time
   * @param fault what is wrong with its disk, if anything is
   */
  record Health(
      long dataBytes,
      long pendingHints,
      @Nullable Instant lastRepair,
      @Nullable Integer percentMoved,
      Duration clockSkew,
      @Nullable Fault fault) {}

  /**
   * What keeps a node from doing its part. The message names the way out.
   *
   * @param state {@code DISK_FULL}, {@code IO_ERROR} or {@code CORRUPT_DATA}
   */
  record Fault(SqlState state, String message) {}
}
