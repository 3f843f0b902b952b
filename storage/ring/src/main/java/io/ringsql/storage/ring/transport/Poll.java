package io.ringsql.storage.ring.transport;

import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.ring.placement.Address;
import io.ringsql.storage.ring.protocol.Request;
import io.ringsql.storage.ring.protocol.Response;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One request, put to several nodes until enough of them have answered. */
public final class Poll {
  /**
   * What a poll came to.
   *
   * @param answers the accepted answers
   * @param refusals the other answers
   * @param failures why each node that will not answer will not
   * @param unanswered whether the request may have reached a node that has not answered
   */
  public record Result(
      Map<Address, Response> answers,
      Map<Address, Response> refusals,
      Map<Address, RingSqlException> failures,
      boolean unanswered) {
    /** Returns one accepted answer, if there is any. */
    public @Nullable Response answer() {
      return answers.isEmpty() ? null : answers.values().iterator().next();
    }

    public boolean timedOut() {
      return failures.values().stream().anyMatch(cause -> cause.state() == SqlState.TIMEOUT);
    }

    /** Says, for a user, what went wrong with each node. */
    public String faults() {
      StringJoiner faults = new StringJoiner("; ");
      failures.values().forEach(cause -> faults.add(cause.getMessage()));
      refusals.forEach(
          (node, refusal) -> {
            if (refusal instanceof Response.Failure failure) {
              faults.add(node + ": " + failure.message());
            }
          });
      return faults.toString();
    }
  }

  private final Transport transport;
  private final List<Address> nodes;
  private final Request request;
  private final Deadline deadline;
  private final Predicate<Response> accepts;
  private final CompletableFuture<Result> result = new CompletableFuture<>();

  // The rest is guarded by this, and stays as it is once the poll is decided.
  private final Map<Address, Response> answers = new LinkedHashMap<>(4);
  private final Map<Address, Response> refusals = new LinkedHashMap<>(4);
  private final Map<Address, RingSqlException> failures = new LinkedHashMap<>(4);
  private int needed;
  private boolean waitsForAll;
  private int asked;
  private int pending;
  private int stalled;
  private boolean lost;
  private boolean decided;

  /** Prepares a poll, which one of the methods below starts. */
  public Poll(
      Transport transport,
      List<Address> nodes,
      Request request,
      Deadline deadline,
      Predicate<Response> accepts) {
    this.transport = transport;
    this.nodes = nodes;
    this.request = request;
    this.deadline = deadline;
    this.accepts = accepts;
  }

  /** Returns the nodes with those that are up first, and otherwise in the same order. */
  public static List<Address> upFirst(Transport transport, List<Address> nodes) {
    List<Address> ordered = new ArrayList<>(nodes.size());
    int up = 0;
    for (Address node : nodes) {
      ordered.add(transport.isUp(node) ? up++ : ordered.size(), node);
    }
    return ordered;
  }

  /** Asks the first {@code count} nodes, and the next whenever one refuses, fails or stalls. */
  public CompletableFuture<Result> askInTurn(int count) {
    return start(count, count, false);
  }

  /** Asks all nodes, and ends once {@code count} have answered or too few are left that can. */
  public CompletableFuture<Result> askAll(int count) {
    return start(nodes.size(), count, false);
  }

  /** Asks all nodes and waits for each, but for none that stalls once {@code count} answered. */
  public CompletableFuture<Result> survey(int count) {
    return start(nodes.size(), count, true);
  }

  private CompletableFuture<Result> start(int first, int count, boolean all) {
    int initial = Math.min(first, nodes.size());
    synchronized (this) {
      needed = count;
      waitsForAll = all;
      asked = initial;
      pending = initial;
    }
    for (int i = 0; i < initial; i++) {
      ask(nodes.get(i));
    }
    update(() -> {});
    return result;
  }

  private void ask(Address node) {
    transport.send(node, request, deadline, new Question(node));
  }

  /** Records an event under the lock, then acts on it outside. */
  private void update(Runnable event) {
    Address next = null;
    Result outcome = null;
    synchronized (this) {
      if (decided) {
        return;
      }
      event.run();
      if (isOver()) {
        decided = true;
        outcome = new Result(answers, refusals, failures, lost || pending > 0);
      } else if (asked < nodes.size() && answers.size() + pending - stalled < needed) {
        next = nodes.get(asked++);
        pending++;
      }
    }
    if (outcome != null) {
      result.complete(outcome);
    } else if (next != null) {
      ask(next);
    }
  }

  private boolean isOver() {
    if (waitsForAll) {
      return pending == 0 || (pending == stalled && answers.size() >= needed);
    }
    return answers.size() >= needed || answers.size() + pending + nodes.size() - asked < needed;
  }

  private final class Question implements Transport.Receiver {
    private final Address node;
    private boolean overdue;

    Question(Address node) {
      this.node = node;
    }

    @Override
    public void answered(Response response) {
      update(
          () -> {
            settle();
            (accepts.test(response) ? answers : refusals).put(node, response);
          });
    }

    @Override
    public void failed(RingSqlException cause, boolean sent) {
      update(
          () -> {
            settle();
            failures.put(node, cause);
            lost |= sent;
          });
    }

    @Override
    public void stalled() {
      update(
          () -> {
            overdue = true;
            stalled++;
          });
    }

    private void settle() {
      pending--;
      stalled -= overdue ? 1 : 0;
    }
  }
}
