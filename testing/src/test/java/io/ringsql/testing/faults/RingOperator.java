package io.ringsql.testing.faults;

import io.ringsql.storage.Admin.NodeStatus;
import io.ringsql.storage.Admin.State;
import io.ringsql.storage.RingAdmin;
import io.ringsql.storage.Store;
import io.ringsql.storage.StoreTarget;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.key.PartitionKey;
import java.time.Duration;
import java.util.List;

/** Runs an operator's commands. Each says whether it succeeded, as a fault may stop it. */
final class RingOperator implements AutoCloseable {
  private static final Duration TIMEOUT = Duration.ofSeconds(5);
  private static final Duration GLANCE = Duration.ofSeconds(1);

  private final Store store;
  private final RingAdmin admin;
  private final OperationHistory history;

  RingOperator(String addresses, OperationHistory history) {
    this.store = new StoreTarget("ring", addresses).open(Patience.LIMIT);
    this.admin = (RingAdmin) store.admin().orElseThrow();
    this.history = history;
  }

  boolean repair() {
    return attempt(
        "repair",
        () -> history.event("repair", admin.repair(TIMEOUT, progress -> {}) + " copies mended"));
  }

  boolean decommission(NodeProcess node) {
    return attempt("decommission", () -> admin.decommission(node.address(), TIMEOUT, line -> {}));
  }

  boolean remove(NodeProcess node) {
    return attempt("remove", () -> admin.remove(node.address(), false, TIMEOUT, line -> {}));
  }

  boolean isMoving() {
    return status().stream().anyMatch(node -> node.state() != State.NORMAL);
  }

  /** Says whether the ring consists of just these nodes, all up and at rest. */
  boolean isSettled(List<NodeProcess> nodes) {
    List<NodeStatus> status = status();
    return status.size() == nodes.size()
        && status.stream().allMatch(node -> node.up() && node.state() == State.NORMAL);
  }

  boolean isReplica(NodeProcess node, String table, int key) {
    long token = PartitionKey.of(store.schema().table("public", table), List.of(key)).token();
    return admin.replicas("public", token).contains(node.address());
  }

  @Override
  public void close() {
    store.close();
  }

  private List<NodeStatus> status() {
    try {
      return admin.nodes(GLANCE);
    } catch (RingSqlException unreachable) {
      return List.of();
    }
  }

  private boolean attempt(String name, Runnable command) {
    try {
      command.run();
      return true;
    } catch (RingSqlException e) {
      history.note(name + " failed with " + e.state() + ": " + e.getMessage());
      if (e.state() == SqlState.INTERNAL) {
        history.complain(name + " met an internal error: " + e.getMessage());
      }
      return false;
    }
  }
}
