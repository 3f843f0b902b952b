package io.ringsql.testing.faults;

import io.ringsql.storage.FileDamage;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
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
    CUT_CLIENT,
    /** The disk seems full. Half the time every write to a file fails too, even to the logs. */
    FULL_DISK,
    /** The node is killed, and a byte of one of its files is changed, or a file cut or deleted. */
    DAMAGE,
    /** The node's clock is set, by seconds or by weeks, and stays so. */
    SKEW_CLOCK
  }

  private final Cluster cluster;
  private final Network network;
  private final OperationHistory history;
  private final Random random;
  private final Set<NodeProcess> killed = new LinkedHashSet<>();
  private final List<NodeProcess> paused = new ArrayList<>();
  private final List<NodeProcess> full = new ArrayList<>();
  private NodeProcess damaged;
  private int count;

  Faults(Cluster cluster, OperationHistory history, Random random) {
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
      case FULL_DISK -> {
        victim.setFull(true);
        full.add(victim);
        if (random.nextBoolean()) {
          victim.setWritesFail(true);
          detail = ", and writes fail";
        }
      }
      case DAMAGE -> {
        victim.kill();
        damaged = victim;
        FileDamage damage = FileDamage.draw(victim.data(), random);
        damage.applyTo(victim.data());
        detail = ", " + damage.harm() + " " + damage.file().getFileName();
      }
      case SKEW_CLOCK -> {
        long seconds = random.nextLong(-3, 4) * (random.nextBoolean() ? 1 : 1_000_000);
        victim.setSkew(seconds);
        detail = ", by " + seconds + " s";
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

  /** Mends the links and has the victims run again. It waits only for a damaged one to be ready. */
  void heal() throws Exception {
    network.heal();
    for (NodeProcess node : full) {
      node.setWritesFail(false);
      node.setFull(false);
    }
    full.clear();
    for (NodeProcess node : paused) {
      node.resume();
    }
    for (NodeProcess node : killed) {
      node.restart();
    }
    paused.clear();
    killed.clear();
    history.note("healed");
    if (damaged != null) {
      mend(damaged);
      damaged = null;
    }
  }

  /** Starts a damaged node, and follows its advice if it refuses. */
  private void mend(NodeProcess node) throws Exception {
    node.restart();
    Optional<String> refusal = node.awaitRefusal();
    if (refusal.isEmpty()) {
      return;
    } else if (!refusal.get().contains("--rebuild")) {
      throw new AssertionError(node + " named no way out: " + refusal.get());
    }
    history.event("rebuild", node + ", which " + refusal.get());
    // A rebuild is refused until the other nodes have recovered.
    Patience.await(
        node + " to be rebuilt",
        () -> {
          node.rebuild(cluster.others(node).get(0));
          Optional<String> again = node.awaitRefusal();
          again.ifPresent(history::note);
          return again.isEmpty();
        });
    for (String name : node.data().toFile().list((folder, each) -> each.startsWith("set-aside"))) {
      Files.move(
          node.data().resolve(name),
          Files.createTempDirectory(node.data().getParent(), "old").resolve(name));
    }
  }

  private void silenceBoth(int one, int other) {
    network.silence(one, other);
    network.silence(other, one);
  }
}
