package io.ringsql.storage.ring.metadata;

import io.ringsql.storage.ring.placement.Address;
import io.ringsql.storage.ring.placement.Member;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The ring's nodes, in the order in which they joined.
 *
 * @param since the epoch at which this membership began
 * @param joining the id of a join that is under way, during which no replica takes a write
 */
public record Membership(long since, List<Member> members, @Nullable UUID joining) {
  private static final int MOST_VOTERS = 5;

  public Membership {
    members = List.copyOf(members);
  }

  public List<Address> addresses() {
    return members.stream().map(Member::address).toList();
  }

  /** Returns the members that vote on changes. The rest follow. */
  public List<Address> voters() {
    return members.stream().limit(MOST_VOTERS).map(Member::address).toList();
  }

  /** Returns how many voters are a majority. */
  public int majority() {
    return Math.min(members.size(), MOST_VOTERS) / 2 + 1;
  }

  public Optional<Member> find(Address address) {
    return members.stream().filter(member -> member.address().equals(address)).findFirst();
  }
}
