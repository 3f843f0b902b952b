package io.ringsql.storage.ring.protocol;

import io.ringsql.storage.StoreConsistency;
import io.ringsql.storage.ring.metadata.Metadata;
import io.ringsql.storage.ring.placement.Address;
import io.ringsql.storage.schema.SchemaChange;
import java.time.Instant;
import java.util.List;
import java.util.UUID;

/**
 * A question for a node. Every request but {@link CompareAndSet} is safe to send twice.
 *
 * <p>A request's epoch is that of the sender's metadata. Parts that name tables stay bytes until
 * the receiver has caught up to it.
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
   */
  record Read(long epoch, StoreConsistency consistency, byte[] query, byte[] position)
      implements Request {}

  /**
   * Asks a replica to coordinate a write.
   *
   * @param mutations from {@link MutationCodec}, all for one group of replicas
   */
  record Write(long epoch, StoreConsistency consistency, byte[] mutations) implements Request {}

  /** Asks whether the receiver leads the voters. */
  record FindLeader() implements Request {}

  /**
   * Asks the leader to decide a conditional write.
   *
   * @param write from {@link ConditionalCodec}
   */
  record CompareAndSet(long epoch, byte[] write) implements Request {}

  /** Asks how the receiver is. */
  record Status() implements Request {}

  /** Asks for the ring's time. */
  record AskTime() implements Request {}

  /**
   * Asks the receiver to repair its share, and then with the same id how far it has got.
   *
   * @param without the nodes to leave out, whose shares the others take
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
   * Asks for entries of these tables to be merged and synced.
   *
   * @param accepted whether the ring holds them already, so that no limit on a row may refuse them
   */
  record ReplicaWrite(long epoch, List<Long> tables, byte[] entries, boolean accepted)
      implements BetweenNodes {}

  /** A {@link ReplicaWrite} that comes late, and is taken under any membership. */
  record Hint(long epoch, List<Long> tables, byte[] entries) implements BetweenNodes {}

  /** Fails until the receiver is ready for rows to be moved under this membership. */
  record PrepareMove(long since) implements BetweenNodes {}

  /** Asks the leader to shut out every write that was made so far. */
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
