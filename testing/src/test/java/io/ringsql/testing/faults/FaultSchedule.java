package io.ringsql.testing.faults;

import io.ringsql.testing.faults.Faults.Kind;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.function.Predicate;

/**
 * Takes a ring through rounds of a change of membership with a fault in the middle of it, a fault
 * during a repair, and two more. The seed fixes the choices, but not how the processes interleave.
 */
final class FaultSchedule {
  private static final int MAX_NODES = 5;

  private final Cluster cluster;
  private final RingOperator operator;
  private final OperationHistory history;
  private final Random random;
  private final Faults faults;

  /** Kinds are dealt like cards, so that even a short run meets several. */
  private final List<Kind> deck = new ArrayList<>();

  private boolean removeNext;

  FaultSchedule(Cluster cluster, RingOperator operator, OperationHistory history, Random random) {
    this.cluster = cluster;
    this.operator = operator;
    this.history = history;
    this.random = random;
    this.faults = new Faults(cluster, history, random);
    this.removeNext = random.nextBoolean();
  }

  /** Goes on for the given time, and until there have been enough faults. It ends healed. */
  void run(Duration length, int leastFaults) throws Exception {
    Duration end = history.elapsed().plus(length);
    for (int step = 0;
        history.elapsed().compareTo(end) < 0 || faults.count() < leastFaults;
        step++) {
      switch (step % 4) {
        case 0 -> changeMembership();
        case 1 -> {
          Future<Boolean> repair = inBackground(operator::repair);
          Thread.sleep(random.nextInt(200));
          disturb(cluster.nodes(), "");
          Patience.await("a repair to end", repair::isDone);
          repair.get();
        }
        default -> disturb(cluster.nodes(), "");
      }
      cluster.awaitReady();
      Thread.sleep(500 + random.nextInt(1000));
    }
  }

  private void changeMembership() throws Exception {
    int size = cluster.nodes().size();
    if (size == Cluster.REPLICAS || (size < MAX_NODES && random.nextInt(3) == 0)) {
      join();
    } else if (removeNext) {
      removeNext = false;
      remove(pick(cluster.nodes()));
    } else {
      removeNext = true;
      decommission(pick(cluster.nodes()));
    }
    Patience.await("the ring to settle", () -> operator.isSettled(cluster.nodes()));
    history.note("settled with " + cluster.nodes());
  }

  private void join() throws Exception {
    NodeProcess node = cluster.add();
    history.event("join", node.toString());
    Patience.await(node + " to begin joining", () -> node.isReady() || operator.isMoving());
    disturb(favouring(node), "join");
    cluster.awaitReady();
  }

  private void decommission(NodeProcess node) throws Exception {
    history.event("decommission", node.toString());
    List<NodeProcess> staying = cluster.others(node);
    Future<Boolean> done = untilSettled(staying, () -> operator.decommission(node));
    Patience.await(node + " to begin leaving", () -> done.isDone() || operator.isMoving());
    disturb(favouring(node), "decommission");
    Patience.await(node + " to leave", done::isDone);
    done.get();
    Patience.await(node + " to end by itself", () -> !node.isRunning());
    cluster.forget(node);
  }

  private void remove(NodeProcess node) throws Exception {
    history.event("remove", node + ", after SIGKILL");
    node.kill();
    Thread.sleep(random.nextInt(2000));
    List<NodeProcess> staying = cluster.others(node);
    Future<Boolean> done = untilSettled(staying, () -> operator.remove(node));
    Patience.await("the removal to begin", () -> done.isDone() || operator.isMoving());
    disturb(staying, "removal");
    Patience.await(node + " to be removed", done::isDone);
    done.get();
    cluster.forget(node);
  }

  /** Strikes once or twice, waits, and heals. A few faults outlast the age of purged tombstones. */
  private void disturb(List<NodeProcess> candidates, String move) throws Exception {
    NodeProcess leader = cluster.leader();
    NodeProcess victim = pick(candidates);
    if (random.nextInt(3) == 0 && candidates.contains(leader)) {
      victim = leader;
    }
    faults.strike(
        move.isEmpty() || random.nextBoolean() ? deal(move.isEmpty()) : Kind.SIGKILL, victim);
    if (victim.equals(leader)) {
      history.event("  on the Raft leader", victim.toString());
    }
    if (!move.isEmpty() && operator.isMoving()) {
      history.event("  during a " + move, victim.toString());
    }
    if (random.nextInt(3) == 0) {
      Thread.sleep(random.nextInt(1500));
      List<NodeProcess> unharmed = new ArrayList<>(candidates);
      unharmed.removeAll(List.of(victim));
      faults.strike(deal(false), pick(unharmed));
    }
    Thread.sleep(random.nextInt(8) == 0 ? 12_000 : 1000 + random.nextInt(3000));
    faults.heal();
  }

  /** A ring promises to survive the loss of one folder, so none is damaged beside another loss. */
  private Kind deal(boolean mayDamage) {
    Predicate<Kind> allowed = kind -> mayDamage || kind != Kind.DAMAGE;
    if (deck.stream().noneMatch(allowed)) {
      List<Kind> fresh = Arrays.asList(Kind.values());
      Collections.shuffle(fresh, random);
      deck.addAll(fresh);
    }
    Kind next = deck.stream().filter(allowed).findFirst().orElseThrow();
    deck.remove(next);
    return next;
  }

  private NodeProcess pick(List<NodeProcess> nodes) {
    return nodes.get(random.nextInt(nodes.size()));
  }

  /** Returns all the nodes, with one of them three times over. */
  private List<NodeProcess> favouring(NodeProcess node) {
    List<NodeProcess> nodes = new ArrayList<>(cluster.nodes());
    Collections.addAll(nodes, node, node);
    return nodes;
  }

  /** Repeats a command that faults may interrupt, as an operator would. */
  private Future<Boolean> untilSettled(List<NodeProcess> staying, Callable<Boolean> command) {
    return inBackground(
        () -> {
          while (!command.call() && !operator.isSettled(staying)) {
            Thread.sleep(1000);
          }
          return true;
        });
  }

  private static Future<Boolean> inBackground(Callable<Boolean> task) {
    FutureTask<Boolean> future = new FutureTask<>(task);
    new Thread(future, "operator").start();
    return future;
  }
}
