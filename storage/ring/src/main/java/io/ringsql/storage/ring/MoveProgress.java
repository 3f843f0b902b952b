package io.ringsql.storage.ring;

import static java.util.stream.Collectors.joining;

import io.ringsql.storage.Admin;
import io.ringsql.storage.ring.metadata.Membership;
import io.ringsql.storage.ring.placement.Address;
import io.ringsql.storage.ring.protocol.Request;
import io.ringsql.storage.ring.protocol.Response;
import io.ringsql.storage.ring.transport.Deadline;
import io.ringsql.storage.ring.transport.QuorumCall;
import io.ringsql.storage.ring.transport.Transport;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Reports the progress of a move to an operator who is waiting for it. */
public final class MoveProgress {
  private MoveProgress() {}

  /** Asks each node how it is. Those that do not answer are left out. */
  public static CompletableFuture<Map<Address, Admin.Health>> health(
      Transport transport, Membership membership, Deadline deadline) {
    List<Address> nodes = membership.addresses();
    return new QuorumCall(
            transport, nodes, new Request.Status(), deadline, Response.Status.class::isInstance)
        .gather(nodes.size())
        .thenApply(
            result -> {
              Map<Address, Admin.Health> health = new HashMap<>();
              result
                  .answers()
                  .forEach(
                      (node, answer) ->
                          health.put(node, answer.as(Response.Status.class).health()));
              return health;
            });
  }

  /** Returns a line for an operator. */
  public static String describe(Membership membership, Map<Address, Admin.Health> health) {
    List<Address> nodes = membership.addresses();
    int left = 0;
    for (Address node : membership.unfinished()) {
      Admin.Health known = health.get(node);
      left += 100 - (known == null || known.percentMoved() == null ? 0 : known.percentMoved());
    }
    String down =
        nodes.stream()
            .filter(node -> !health.containsKey(node))
            .map(Address::toString)
            .collect(joining(", "));
    String faults = faults(membership, health);
    return "Moving rows: "
        + (100 - Math.floorDiv(left + nodes.size() - 1, nodes.size()))
        + "%"
        + (down.isEmpty() ? "" : ". Waiting for " + down + " to come up, or to be removed")
        + (faults.isEmpty() ? "" : ". " + faults);
  }

  /** Says what is wrong with each node's disk. It is empty if nothing is. */
  public static String faults(Membership membership, Map<Address, Admin.Health> health) {
    StringJoiner faults = new StringJoiner("; ");
    for (Address node : membership.addresses()) {
      Admin.Fault fault = faultOf(health.get(node));
      if (fault != null) {
        faults.add(node + ": " + fault.message());
      }
    }
    return faults.toString();
  }

  static Admin.@Nullable Fault faultOf(Admin.@Nullable Health health) {
    return health == null ? null : health.fault();
  }
}
