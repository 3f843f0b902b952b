package io.ringsql.storage.ring.metadata;

import io.ringsql.storage.Admin;
import io.ringsql.storage.ring.placement.Address;
import io.ringsql.storage.ring.placement.Member;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The ring's nodes, and the move between them if one is under way.
 *
 * @param since the epoch at which a move last began, was amended or ended. It identifies this
 *     membership
 * @param members the nodes that have finished joining, in the order in which they joined
 */
public record Membership(long since, List<Member> members, @Nullable Move move) {
  private static final int MAX_VOTERS = 5;

  public Membership {
    members = List.copyOf(members);
  }

  /** Returns the members as they will be once any move has ended. */
  public List<Member> target() {
    return move == null ? members : move.target();
  }

  /** Returns the members, and any node that is joining them. */
  public List<Member> everyone() {
    if (move == null) {
      return members;
    }
    return Stream.concat(
            members.stream(), target().stream().filter(member -> !members.contains(member)))
        .toList();
  }

  /** Returns the addresses of {@link #everyone}, except dead members that are being removed. */
  public List<Address> addresses() {
    return everyone().stream().map(Member::address).filter(node -> !isLost(node)).toList();
  }

  public boolean isLost(Address node) {
    return move != null && move.lost().contains(node);
  }

  /** Returns the members that vote in Raft. A change needs a majority of them to be up. */
  public List<Address> voters() {
    return members.stream()
        .map(Member::address)
        .filter(node -> !isLost(node))
        .limit(MAX_VOTERS)
        .toList();
  }

  /** Returns whom Raft's group should hold: the voters, with those that are leaving replaced. */
  public List<Address> targetVoters() {
    return members.stream()
        .filter(target()::contains)
        .map(Member::address)
        .limit(MAX_VOTERS)
        .toList();
  }

  /** Returns how many voters are a majority. */
  public int majority() {
    return voters().size() / 2 + 1;
  }

  public Optional<Member> find(Address address) {
    return everyone().stream().filter(member -> member.address().equals(address)).findFirst();
  }

  public Admin.State stateOf(Member member) {
    if (isLost(member.address())) {
      return Admin.State.REMOVING;
    } else if (!members.contains(member)) {
      return Admin.State.JOINING;
    }
    return target().contains(member) ? Admin.State.NORMAL : Admin.State.LEAVING;
  }

  /** Returns the nodes that the move is waiting for. */
  public List<Address> unfinished() {
    return move == null
        ? List.of()
        : addresses().stream().filter(node -> !move.finished().contains(node)).toList();
  }
}
