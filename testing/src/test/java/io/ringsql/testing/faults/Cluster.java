package io.ringsql.testing.faults;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** The node processes of a run, and the network between them. */
final class Cluster implements AutoCloseable {
  static final int REPLICAS = 3;

  private final Path folder;
  private final Network network;
  private final List<NodeProcess> nodes = new CopyOnWriteArrayList<>();
  private final List<NodeProcess> everStarted = new ArrayList<>();

  Cluster(Path folder, Network network) {
    this.folder = folder;
    this.network = network;
  }

  Network network() {
    return network;
  }

  List<NodeProcess> nodes() {
    return List.copyOf(nodes);
  }

  List<NodeProcess> others(NodeProcess node) {
    List<NodeProcess> others = new ArrayList<>(nodes);
    others.remove(node);
    return others;
  }

  String addresses() {
    return nodes.stream().map(NodeProcess::address).collect(joining(","));
  }

  String url() {
    return "jdbc:ringsql:ring://" + addresses();
  }

  /** Starts a new node, which founds the ring if it is the first, and does not wait for it. */
  NodeProcess add() throws IOException {
    NodeProcess seed = nodes.isEmpty() ? null : nodes.get(0);
    NodeProcess node = new NodeProcess(everStarted.size() + 1, folder, network);
    network.add(node.number());
    everStarted.add(node);
    nodes.add(node);
    node.start(seed);
    return node;
  }

  void forget(NodeProcess node) {
    node.kill();
    nodes.remove(node);
    network.remove(node.number());
  }

  void awaitReady() throws Exception {
    for (NodeProcess node : nodes) {
      Patience.await(node + " to be ready", node::isReady);
    }
  }

  List<String> loggedErrors() throws IOException {
    List<String> errors = new ArrayList<>();
    for (NodeProcess node : everStarted) {
      node.firstError().ifPresent(line -> errors.add(node + " logged: " + line));
    }
    return errors;
  }

  /** Returns the node that won the latest Raft election. */
  NodeProcess leader() throws IOException {
    NodeProcess leader = nodes.get(0);
    for (NodeProcess node : nodes) {
      if (node.lastTermLed() > leader.lastTermLed()) {
        leader = node;
      }
    }
    if (leader.lastTermLed() == 0) {
      throw new AssertionError("No node's log shows that it was elected");
    }
    return leader;
  }

  @Override
  public void close() {
    nodes.forEach(NodeProcess::kill);
    network.close();
  }
}
