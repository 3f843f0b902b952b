package io.ringsql.testing.faults;

import io.ringsql.testing.faults.ClientOperation.Action;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntFunction;
import java.util.function.Supplier;

/**
 * Ends a run: repairs the healed ring, then reads each replica alone. These reads join the history,
 * so every copy must also be one that a QUORUM read could return.
 */
final class Audit {
  private final Cluster cluster;
  private final RingOperator operator;
  private final OperationHistory history;

  /** By partition, and then by the address of each replica. */
  private final Map<String, Map<String, Action>> copies = new TreeMap<>();

  Audit(Cluster cluster, RingOperator operator, OperationHistory history) {
    this.cluster = cluster;
    this.operator = operator;
    this.history = history;
  }

  void run(int partitions) throws Exception {
    try (Client quorum = new Client(cluster.url(), "QUORUM", history);
        Client one = new Client(cluster.url(), "ONE", history)) {
      // An increment first completes any that were left half done.
      for (int counter = 0; counter < Client.COUNTERS; counter++) {
        int chosen = counter;
        insist(() -> quorum.increment(chosen));
      }
      Patience.await("the last repair", operator::repair);
      for (NodeProcess node : cluster.nodes()) {
        leaveAlone(node);
        readCopies(node, "cells", partitions, one::readPartition);
        readCopies(node, "counters", Client.COUNTERS, one::readCounter);
        cluster.network().heal();
      }
      insist(quorum::scan);
    }
    copies.forEach(
        (partition, held) -> {
          Checker.disagreement(partition, held).ifPresent(history::complain);
          if (held.size() != Cluster.REPLICAS) {
            history.complain(partition + " has the replicas " + held.keySet());
          }
        });
  }

  /** Lets the clients reach just this node, and it no other. */
  private void leaveAlone(NodeProcess node) {
    for (NodeProcess other : cluster.others(node)) {
      cluster.network().refuse(Network.CLIENT, other.number());
      cluster.network().refuse(node.number(), other.number());
    }
  }

  private void readCopies(
      NodeProcess node, String table, int keys, IntFunction<ClientOperation> read)
      throws Exception {
    for (int key = 0; key < keys; key++) {
      int chosen = key;
      Map<String, Action> held = copies.computeIfAbsent(table + " " + key, k -> new TreeMap<>());
      if (operator.isReplica(node, table, key)) {
        held.put(node.address(), insist(() -> read.apply(chosen)));
      }
    }
  }

  private static Action insist(Supplier<ClientOperation> statement) throws Exception {
    AtomicReference<ClientOperation> last = new AtomicReference<>();
    Patience.await(
        "a statement on the healed ring",
        () -> {
          last.set(statement.get());
          return last.get().isAcknowledged();
        });
    return last.get().action();
  }
}
