package io.ringsql.storage.node.consensus;

import io.ringsql.storage.ring.metadata.Membership;
import io.ringsql.storage.ring.metadata.Metadata;
import io.ringsql.storage.ring.placement.Member;
import io.ringsql.storage.schema.Schema;
import io.ringsql.storage.schema.SchemaChange;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/** A change to the metadata, as a deterministic function, so that every voter reaches the same. */
public sealed interface Command {
  /** Returns the next metadata, or the same if there is nothing to do. A wrong command throws. */
  Metadata applyTo(Metadata metadata);

  /** Puts a ring's first metadata into the log, for the commands that follow to start from. */
  record Found(Metadata first) implements Command {
    @Override
    public Metadata applyTo(Metadata metadata) {
      return metadata;
    }
  }

  record ChangeSchema(SchemaChange change) implements Command {
    @Override
    public Metadata applyTo(Metadata metadata) {
      Schema changed = change.applyTo(metadata.schema());
      return changed.version() == metadata.schema().version()
          ? metadata
          : metadata.withSchema(changed);
    }
  }

  /** Pauses writes for the node with this id, unless another is joining. */
  record BeginJoin(UUID node) implements Command {
    @Override
    public Metadata applyTo(Metadata metadata) {
      Membership membership = metadata.membership();
      return membership.joining() == null
          ? metadata.withMembers(membership.members(), node)
          : metadata;
    }
  }

  /** Adds a member, unless its join has been called off. */
  record CompleteJoin(Member member) implements Command {
    @Override
    public Metadata applyTo(Metadata metadata) {
      if (!member.id().equals(metadata.membership().joining())) {
        return metadata;
      }
      List<Member> members = new ArrayList<>(metadata.membership().members());
      members.add(member);
      return metadata.withMembers(members, null);
    }
  }

  /** Calls a join off, unless it has completed. */
  record CancelJoin(UUID node) implements Command {
    @Override
    public Metadata applyTo(Metadata metadata) {
      Membership membership = metadata.membership();
      return node.equals(membership.joining())
          ? metadata.withMembers(membership.members(), null)
          : metadata;
    }
  }
}
