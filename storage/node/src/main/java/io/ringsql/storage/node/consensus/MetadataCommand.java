package io.ringsql.storage.node.consensus;

import io.ringsql.storage.StoreConsistency;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.ring.metadata.Membership;
import io.ringsql.storage.ring.metadata.Metadata;
import io.ringsql.storage.ring.metadata.Move;
import io.ringsql.storage.ring.placement.Address;
import io.ringsql.storage.ring.placement.Member;
import io.ringsql.storage.ring.transport.ResponseRequirement;
import io.ringsql.storage.schema.Keyspace;
import io.ringsql.storage.schema.Schema;
import io.ringsql.storage.schema.SchemaChange;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * A change to the metadata. It is a deterministic function, so every voter gets the same result.
 */
public sealed interface MetadataCommand {
  /** Returns the next metadata, or the same if there is nothing to do. A wrong command throws. */
  Metadata applyTo(Metadata metadata);

  /** Puts a ring's first metadata into the log, for the commands that follow to start from. */
  record Found(Metadata first) implements MetadataCommand {
    @Override
    public Metadata applyTo(Metadata metadata) {
      return metadata;
    }
  }

  /** Changes the schema. If that changes a keyspace's number of copies, it begins a move. */
  record ChangeSchema(SchemaChange change) implements MetadataCommand {
    @Override
    public Metadata applyTo(Metadata metadata) {
      Schema changed = change.applyTo(metadata.schema());
      if (changed.version() == metadata.schema().version()) {
        return metadata;
      }
      Metadata next = metadata.withSchema(changed);
      if (change instanceof SchemaChange.AlterKeyspace alter) {
        int former = metadata.schema().keyspace(alter.name()).replication().factor();
        if (former != alter.replication().factor()) {
          checkSettled(metadata);
          List<Member> members = metadata.membership().members();
          return next.withMove(
              new Move(members, List.of(), Map.of(alter.name(), former), List.of()));
        }
      }
      return next;
    }
  }

  /**
   * Lets a node in, if the membership for which it chose its tokens still stands and has no move.
   */
  record Join(long since, Member member) implements MetadataCommand {
    @Override
    public Metadata applyTo(Metadata metadata) {
      Membership membership = metadata.membership();
      if (membership.since() != since || membership.move() != null) {
        return metadata;
      }
      return metadata.withMove(
          Move.to(Stream.concat(membership.members().stream(), Stream.of(member)).toList()));
    }
  }

  record Decommission(UUID member) implements MetadataCommand {
    @Override
    public Metadata applyTo(Metadata metadata) {
      Membership membership = metadata.membership();
      List<Member> target = without(membership, member);
      if (target.equals(membership.target())) {
        return metadata;
      }
      checkSettled(metadata);
      return metadata.withMove(Move.to(target));
    }
  }

  /** Gives a node up for dead. A move that is waiting for it begins anew without it. */
  record Remove(UUID member, boolean acceptLoss) implements MetadataCommand {
    @Override
    public Metadata applyTo(Metadata metadata) {
      Membership membership = metadata.membership();
      Move move = Objects.requireNonNullElse(membership.move(), Move.to(membership.members()));
      List<Member> target = without(membership, member);
      List<Address> lost =
          membership.members().stream()
              .filter(each -> each.id().equals(member) || membership.isLost(each.address()))
              .map(Member::address)
              .toList();
      if (target.equals(move.target()) && lost.equals(move.lost())) {
        return metadata;
      }
      Metadata next = metadata.withMove(new Move(target, lost, move.formerFactors(), List.of()));
      if (!acceptLoss) {
        checkNothingLost(next, lost);
      }
      return next;
    }

    private static void checkNothingLost(Metadata metadata, List<Address> lost) {
      for (Keyspace keyspace : metadata.schema().keyspaces().values()) {
        boolean lostQuorum =
            metadata.ownership(keyspace.name()).ranges().stream()
                .map(owned -> owned.replicas().nodes())
                .anyMatch(
                    nodes ->
                        ResponseRequirement.count(
                                nodes, StoreConsistency.QUORUM.required(nodes.size()))
                            .isMetBy(lost::contains));
        if (lostQuorum && !keyspace.storedTables().isEmpty()) {
          throw SqlState.WRONG_STATE.error(
              "Keyspace %s may have acknowledged writes that are only on %s. Bring a node back, or"
                  + " give --accept-loss to go on without those writes",
              keyspace.name(), lost);
        }
      }
    }
  }

  /** Notes that a node has copied its part of the rows in the move that began at {@code since}. */
  record FinishCopy(long since, Address node) implements MetadataCommand {
    @Override
    public Metadata applyTo(Metadata metadata) {
      Membership membership = metadata.membership();
      boolean awaited = membership.since() == since && membership.unfinished().contains(node);
      return awaited ? metadata.withFinished(node) : metadata;
    }
  }

  record EndMove(long since) implements MetadataCommand {
    @Override
    public Metadata applyTo(Metadata metadata) {
      Membership membership = metadata.membership();
      boolean due =
          membership.since() == since
              && membership.move() != null
              && membership.unfinished().isEmpty();
      return due ? metadata.withMoveEnded() : metadata;
    }
  }

  /** Makes replicas refuse every write that was sent under an earlier epoch. */
  record Fence() implements MetadataCommand {
    @Override
    public Metadata applyTo(Metadata metadata) {
      return metadata.withFence();
    }
  }

  /** Turns on a format that every member of the membership named by {@code since} reads. */
  record EnableFormat(long since, int format) implements MetadataCommand {
    @Override
    public Metadata applyTo(Metadata metadata) {
      Membership membership = metadata.membership();
      boolean due =
          membership.since() == since && membership.move() == null && format > metadata.format();
      return due ? metadata.withFormat(format) : metadata;
    }
  }

  private static void checkSettled(Metadata metadata) {
    if (metadata.membership().move() != null) {
      throw SqlState.WRONG_STATE.error(
          "The ring is still moving rows for another change. Try again when ringsql status shows that it has ended");
    }
  }

  private static List<Member> without(Membership membership, UUID id) {
    List<Member> rest =
        membership.target().stream().filter(member -> !member.id().equals(id)).toList();
    if (rest.stream().noneMatch(membership.members()::contains)) {
      throw SqlState.WRONG_STATE.error("The ring's last node cannot leave it");
    }
    return rest;
  }
}
