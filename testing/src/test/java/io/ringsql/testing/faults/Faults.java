package io.ringsql.testing.faults;

import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;

/** Does harm to a cluster, and undoes it. One thread uses it. */
final class Faults {
  enum Kind {
    SIGKILL,
    SIGSTOP,
    /** The node exchanges nothing with other nodes, but still with clients. */
    ISOLATE,
    /** Nothing that the node sends reaches another node, or else nothing reaches it from one. */
    CUT_ONE_WAY,
    /** Two nodes lose each other, while the rest see both. */
    CUT_PAIR,
    /** The node's connections to other nodes are closed and refused, but not theirs to it. */
    REFUSE,
    /** Bytes stop between the clients and the node, in one direction or both. */
    CUT_CLIENT
  }

  private final Cluster cluster;
  private final Network network;
  private final History history;
  private final Random random;
  private final Set<NodeProcess> killed = new LinkedHashSet<>();
  private final List<NodeProcess> paused = new ArrayList<>();
  private int count;

  Faults(Cluster cluster, History history, Random random) {
    this.cluster = cluster;
    this.network = cluster.network();
    this.history = history;
    this.random = random;
  }

  int count() {
    return count;
  }

  void strike(Kind kind, NodeProcess victim) throws IOException, InterruptedException {
    int node = victim.number();
    List<Integer> others =
        cluster.others(victim).stream()
            .filter(NodeProcess::isRunning)
            .map(NodeProcess::number)
            .toList();
    String detail = "";
    switch (kind) {
      case SIGKILL -> {
        if (victim.isRunning()) {
          killed.add(victim);
        }
        victim.kill();
      }
      case SIGSTOP -> {
        victim.pause();
        paused.add(victim);
      }
      case ISOLATE -> others.forEach(other -> silenceBoth(node, other));
      case CUT_ONE_WAY -> {
        boolean outward = random.nextBoolean();
        others.forEach(other -> network.silence(outward ? node : other, outward ? other : node));
        detail = outward ? ", outward" : ", inward";
      }
      case CUT_PAIR -> {
        int other = others.get(random.nextInt(others.size()));
        silenceBoth(node, other);
        detail = " and node " + other;
      }
      case REFUSE -> others.forEach(other -> network.refuse(node, other));
      case CUT_CLIENT -> {
        int directions = random.nextInt(3);
        if (directions != 0) {
          network.silence(Network.CLIENT, node);
          detail += ", requests";
        }
        if (directions != 1) {
          network.silence(node, Network.CLIENT);
          detail += ", answers";
        }
      }
    }
    count++;
    history.event("fault " + kind, victim + detail);
  }

  /** Mends the links and has the victims run again. It does not wait for them to be ready. */
  void heal() throws IOException, InterruptedException {
    network.heal();
    for (NodeProcess node : paused) {
      node.resume();
    }
    for (NodeProcess node : killed) {
      node.restart();
    }
    paused.clear();
    killed.clear();
    history.note("healed");
  }

  private void silenceBoth(int one, int other) {
    network.silence(one, other);
    network.silence(other, one);
  }
}
