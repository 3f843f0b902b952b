package io.ringsql.storage.ring.transport;

import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.ring.metadata.Metadata;
import io.ringsql.storage.ring.placement.Address;
import io.ringsql.storage.ring.protocol.Request;
import io.ringsql.storage.ring.protocol.Response;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One request, sent to several nodes until enough of them have answered. */
public final class QuorumCall {
  /**
   * The outcome of a call.
   *
   * @param answers the accepted answers
   * @param isMet whether those are enough
   * @param refusals the other answers
   * @param failures the reason for each node that will never answer
   * @param unanswered whether the request may have reached a node that has not answered
   */
  public record Result(
      Map<Address, Response> answers,
      boolean isMet,
      Map<Address, Response> refusals,
      Map<Address, RingSqlException> failures,
      boolean unanswered) {
    /** Returns one accepted answer, if there is any. */
    public @Nullable Response answer() {
      return answers.isEmpty() ? null : answers.values().iterator().next();
    }

    /** Returns the newest of {@code known} and the metadata that the answers hold. */
    public Metadata newest(Metadata known) {
      Metadata newest = known;
      for (Response answer : answers.values()) {
        if (answer instanceof Response.Described told && told.metadata().epoch() > newest.epoch()) {
          newest = told.metadata();
        }
      }
      return newest;
    }

    public boolean timedOut() {
      return ranInto(SqlState.TIMEOUT);
    }

    /** Says whether any node failed, or refused, in this state. */
    public boolean ranInto(SqlState state) {
      return failures.values().stream().anyMatch(cause -> cause.state() == state)
          || refusals.values().stream().anyMatch(refusal -> refusal.isFailure(state));
    }

    /** Returns the error for nodes that were there but would not serve, if any was. */
    public Optional<RingSqlException> turnedAway() {
      return Stream.of(SqlState.INVALID_CREDENTIALS, SqlState.NOT_PERMITTED, SqlState.OVERLOADED)
          .filter(this::ranInto)
          .findFirst()
          .map(state -> state.error("The ring turned the request away: %s", faults()));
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

  // The rest is guarded by this, and stays as it is once the call is decided.
  private final Map<Address, Response> answers = new LinkedHashMap<>(4);
  private final Map<Address, Response> refusals = new LinkedHashMap<>(4);
  private final Map<Address, RingSqlException> failures = new LinkedHashMap<>(4);
  private final List<Address> pending = new ArrayList<>(4);
  private final List<Address> stalled = new ArrayList<>(0);
  private ResponseRequirement required = answered -> true;
  private boolean waitsForAll;
  private int asked;
  private boolean lost;
  private boolean decided;

  /** Prepares a call, which one of the methods below starts. */
  public QuorumCall(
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

  /** Asks just enough of the first nodes, and the next whenever one refuses, fails or stalls. */
  public CompletableFuture<Result> askInTurn(ResponseRequirement enough) {
    return start(0, enough, false);
  }

  public CompletableFuture<Result> askInTurn(int count) {
    return askInTurn(ResponseRequirement.count(nodes, count));
  }

  /** Asks all nodes, and ends once enough have answered or too few are left that can. */
  public CompletableFuture<Result> askAll(ResponseRequirement enough) {
    return start(nodes.size(), enough, false);
  }

  public CompletableFuture<Result> askAll(int count) {
    return askAll(ResponseRequirement.count(nodes, count));
  }

  /**
   * Asks all nodes and waits for each. Once {@code count} have answered, stalled nodes are no
   * longer waited for.
   */
  public CompletableFuture<Result> gather(int count) {
    return start(nodes.size(), ResponseRequirement.count(nodes, count), true);
  }

  private CompletableFuture<Result> start(int atOnce, ResponseRequirement enough, boolean all) {
    int first;
    synchronized (this) {
      required = enough;
      waitsForAll = all;
      first = enlist(atOnce);
    }
    ask(0, first);
    update(() -> {});
    return result;
  }

  /**
   * Marks further nodes as asked until those that can answer promptly would meet the requirement.
   */
  private int enlist(int atLeast) {
    while (asked < nodes.size() && (asked < atLeast || !required.isMetBy(this::isCountedOn))) {
      pending.add(nodes.get(asked++));
    }
    return asked;
  }

  private boolean isCountedOn(Address node) {
    return answers.containsKey(node) || (pending.contains(node) && !stalled.contains(node));
  }

  /**
   * Says whether every node may yet refuse. It is worth waiting for that even though the call has
   * failed, since a request that all refuse has certainly had no effect.
   */
  private boolean mayAllRefuse() {
    return answers.isEmpty()
        && failures.isEmpty()
        && stalled.isEmpty()
        && !refusals.isEmpty()
        && !pending.isEmpty();
  }

  private boolean mayAnswer(Address node) {
    return answers.containsKey(node) || pending.contains(node) || nodes.indexOf(node) >= asked;
  }

  private void ask(int from, int to) {
    for (Address node : nodes.subList(from, to)) {
      transport.send(node, request, deadline, new Question(node));
    }
  }

  /** Records an event under the lock, then acts on it outside. */
  private void update(Runnable event) {
    Result outcome = null;
    int from;
    int to;
    synchronized (this) {
      if (decided) {
        return;
      }
      event.run();
      boolean met = required.isMetBy(answers::containsKey);
      decided =
          waitsForAll
              ? pending.isEmpty() || (met && pending.size() == stalled.size())
              : met || (!required.isMetBy(this::mayAnswer) && !mayAllRefuse());
      from = asked;
      to = decided ? from : enlist(0);
      if (decided) {
        outcome = new Result(answers, met, refusals, failures, lost || !pending.isEmpty());
      }
    }
    if (outcome != null) {
      result.complete(outcome);
    }
    ask(from, to);
  }

  private final class Question implements Transport.Receiver {
    private final Address node;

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
      update(() -> stalled.add(node));
    }

    private void settle() {
      pending.remove(node);
      stalled.remove(node);
    }
  }
}
