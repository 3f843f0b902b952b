package io.ringsql.storage.ring.protocol;

import io.ringsql.storage.StoreConsistency;
import io.ringsql.storage.key.TokenRange;
import io.ringsql.storage.ring.metadata.Metadata;
import io.ringsql.storage.ring.placement.Address;
import io.ringsql.storage.schema.SchemaChange;
import java.time.Instant;
import java.util.List;
import java.util.UUID;

/**
 * A request to a node. Every request but {@link Decide} is safe to send twice.
 *
 * <p>A request's epoch is that of the sender's metadata. Parts that refer to tables stay encoded
 * until the receiver has metadata of that epoch, since it may not know those tables before.
 */
@SuppressWarnings("ArrayRecordComponent") // Payloads are handed on, never copied or compared.
public sealed interface Request {
  /** Asks only for a sign of life. */
  Request PING = new Describe(Long.MAX_VALUE);

  /** Asks for the node's metadata, if it is newer than {@code knownEpoch}. */
  record Describe(long knownEpoch) implements Request {}

  /** Asks for a change of schema, which is applied once however often its id is sent. */
  record ChangeSchema(UUID id, SchemaChange change) implements Request {}

  /**
   * Asks a replica to coordinate one page of a read.
   *
   * @param query from {@link ReadCodec}, with a source that one group of replicas holds
   * @param position from the page before, or empty
   * @param columnar whether the page may come column by column, and the query may have key filters.
   *     That is new in version 5
   */
  record Read(
      long epoch, StoreConsistency consistency, byte[] query, byte[] position, boolean columnar)
      implements Request {}

  /**
   * Asks a replica to coordinate a write.
   *
   * @param mutations from {@link MutationCodec}, all for one group of replicas
   */
  record Write(long epoch, StoreConsistency consistency, byte[] mutations) implements Request {}

  /** Asks whether the receiver is the Raft leader. */
  record FindLeader() implements Request {}

  /**
   * Asks the leader to decide a commit, and to apply it.
   *
   * @param consistency QUORUM or ALL
   * @param commit from {@link CommitCodec}
   * @param parts how many mutations, changes and expectations a transaction has, so that the leader
   *     can tell before it decodes them whether it has room. It is 0 for any other commit
   */
  record Decide(long epoch, StoreConsistency consistency, byte[] commit, int parts)
      implements Request {}

  /**
   * Asks a replica how much of a table its own rows hold. It is new in version 4.
   *
   * @param ranges in order and apart
   */
  record EstimateSize(long epoch, long table, List<TokenRange> ranges) implements Request {}

  /** Asks for the receiver's health. */
  record Status() implements Request {}

  /** Asks for the ring's time. */
  record AskTime() implements Request {}

  /**
   * Asks the receiver to repair the ranges of which it is the first live replica. Sent again with
   * the same id, it asks for the progress.
   *
   * @param without nodes to leave out, whose ranges other replicas then repair
   */
  record Repair(UUID id, List<Address> without) implements Request {}

  /** Asks for a member to leave. It is begun once, however often its id is sent. */
  record RemoveMember(UUID id, UUID member, Mode mode) implements Request {
    public enum Mode {
      DECOMMISSION,
      REMOVE,
      REMOVE_DESPITE_LOSS
    }
  }

  /** What only nodes may ask. */
  sealed interface BetweenNodes extends Request {}

  /** Asks for {@link Response.Alive}. It is small enough to pass an overloaded node's limits. */
  record Heartbeat(long knownEpoch) implements BetweenNodes {}

  /** Asks for about {@code budget} stored entries, or for their digest. */
  record ReplicaRead(long epoch, byte[] query, byte[] position, int budget, boolean digestOnly)
      implements BetweenNodes {}

  /**
   * Asks for the hashes of a table's rows in some spans. It is new in version 5.
   *
   * @param spans in order and apart
   */
  record HashSpans(long epoch, long table, List<TokenRange> spans) implements BetweenNodes {}

  /**
   * Asks for the hash of the rows between two positions of a read, if none of them is live at
   * {@code now}. It is new in version 5.
   */
  record HashDeadRows(long epoch, byte[] query, byte[] from, byte[] until, Instant now)
      implements BetweenNodes {}

  /**
   * Asks for entries of these tables to be merged and synced.
   *
   * @param accepted whether the ring holds them already, so that no limit on a row may refuse them
   */
  record ReplicaWrite(long epoch, List<Long> tables, byte[] entries, boolean accepted)
      implements BetweenNodes {}

  /**
   * A {@link ReplicaWrite} that is delivered late. It is accepted even if the membership has
   * changed since.
   */
  record Hint(long epoch, List<Long> tables, byte[] entries) implements BetweenNodes {}

  /** Fails until the receiver is ready for rows to be moved under this membership. */
  record PrepareMove(long since) implements BetweenNodes {}

  /** Asks the leader to commit a fence, after which replicas refuse writes from earlier epochs. */
  record Fence() implements BetweenNodes {}

  /**
   * Asks for tombstones and expired cells to be purged.
   *
   * @param fence was committed after all replicas held {@code garbage}
   * @param since names the membership whose replicas those were
   */
  record Purge(long fence, long since, Instant before, byte[] garbage) implements BetweenNodes {}

  /** Hands over committed metadata. */
  record Announce(Metadata metadata) implements BetweenNodes {}

  /** Asks the leader to commit a command. */
  record Propose(byte[] command) implements BetweenNodes {}
}
