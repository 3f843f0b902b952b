package io.ringsql.storage.ring;

import io.ringsql.storage.key.TokenRange;
import io.ringsql.storage.read.TableSize;
import io.ringsql.storage.ring.metadata.Metadata;
import io.ringsql.storage.ring.placement.Address;
import io.ringsql.storage.ring.placement.Ownership;
import io.ringsql.storage.ring.protocol.Request;
import io.ringsql.storage.ring.protocol.Response;
import io.ringsql.storage.ring.transport.Deadline;
import io.ringsql.storage.ring.transport.QuorumCall;
import io.ringsql.storage.schema.Table;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/**
 * Estimates a table's size. Each range is given to one of its replicas, so each row counts once.
 */
record RingSizes(RingView ring, Table table, Deadline deadline) {
  /** Returns {@link TableSize#UNKNOWN} if some range has no replica that answers in time. */
  TableSize estimate() {
    Set<Address> failed = new HashSet<>();
    while (!deadline.hasPassed()) {
      Metadata metadata = ring.metadata();
      metadata.schema().checkCurrent(table);
      Map<Address, List<TokenRange>> shares = shares(metadata, failed);
      if (shares.isEmpty()) {
        break;
      }
      Map<Address, CompletableFuture<QuorumCall.Result>> calls = new HashMap<>();
      shares.forEach(
          (node, ranges) ->
              calls.put(
                  node,
                  ring.askOne(
                      List.of(node),
                      new Request.EstimateSize(metadata.epoch(), table.id(), ranges),
                      deadline)));
      List<TableSize> parts = new ArrayList<>();
      calls.forEach(
          (node, call) -> {
            Response answer = RingView.await(call).answer();
            if (answer instanceof Response.Size part) {
              parts.add(part.size());
            } else if (answer instanceof Response.Stale stale) {
              ring.adopt(stale.metadata());
            } else {
              failed.add(node);
            }
          });
      if (parts.size() == calls.size()) {
        return parts.stream().reduce(TableSize.EMPTY, TableSize::plus);
      }
    }
    return TableSize.UNKNOWN;
  }

  /** Returns nothing if all the replicas of some range have failed. */
  private Map<Address, List<TokenRange>> shares(Metadata metadata, Set<Address> failed) {
    Map<Address, List<TokenRange>> shares = new HashMap<>();
    for (Ownership.OwnedRange owned : metadata.ownership(table.keyspace()).cut(TokenRange.ALL)) {
      List<Address> left =
          owned.replicas().nodes().stream().filter(node -> !failed.contains(node)).toList();
      if (left.isEmpty()) {
        return Map.of();
      }
      shares
          .computeIfAbsent(
              QuorumCall.upFirst(ring.transport(), left).get(0), node -> new ArrayList<>())
          .add(owned.range());
    }
    return shares;
  }
}
