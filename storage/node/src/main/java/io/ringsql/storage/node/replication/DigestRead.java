package io.ringsql.storage.node.replication;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.key.TokenRange;
import io.ringsql.storage.local.dead.DeadRun;
import io.ringsql.storage.local.hash.SpanMap;
import io.ringsql.storage.local.hash.SpanSummary;
import io.ringsql.storage.local.replica.ReplicaBatch;
import io.ringsql.storage.local.replica.Scan;
import io.ringsql.storage.local.replica.Update;
import io.ringsql.storage.read.ReadRequest;
import io.ringsql.storage.read.Source;
import io.ringsql.storage.ring.metadata.Metadata;
import io.ringsql.storage.ring.placement.Address;
import io.ringsql.storage.ring.protocol.ReadCodec;
import io.ringsql.storage.ring.protocol.Request;
import io.ringsql.storage.ring.protocol.Response;
import io.ringsql.storage.ring.transport.Deadline;
import io.ringsql.storage.ring.transport.QuorumCall;
import io.ringsql.storage.ring.transport.ResponseRequirement;
import io.ringsql.storage.type.Bytes;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A read with read repair. It reads a scan batch by batch, and returns a batch only once enough
 * replicas hold it.
 *
 * <p>This node reads the batch and asks other replicas for their digests of it. If the digests
 * differ, they send their batches. These are merged, and each replica is sent what it lacked. So no
 * later quorum read can miss what this one returned.
 *
 * <p>A batch from an index holds only candidates, and a replica that leaves a row out may have a
 * newer version of it. So when such batches differ, all their rows are read again by key.
 *
 * <p>Its steps run one after another, though on different threads.
 */
public final class DigestRead {
  private static final byte[] NO_POSITION = {};

  /**
   * The replicas to compare.
   *
   * @param others all that may be asked, the preferred first. This node may be among them
   * @param tooFew makes the error for when too few of them answer
   */
  public record Participants(
      List<Address> others,
      ResponseRequirement required,
      Function<QuorumCall.Result, RingSqlException> tooFew) {}

  private record Step(@Nullable Bytes position, int budget, Deadline deadline) {}

  private final ReplicaAccess node;
  private final long epoch;
  private final ReadRequest request;
  private final byte[] query;
  private final Replica.Reader reader;
  private final Participants participants;
  private final Executor executor;
  private final List<Address> asked = new ArrayList<>(3);

  /** The replicas that did not take a repair. They are asked last from then on. */
  private final List<Address> unrepaired = new ArrayList<>(0);

  private long repaired;

  /** Takes, as {@code query}, the request in its encoded form. */
  DigestRead(
      ReplicaAccess node,
      long epoch,
      ReadRequest request,
      byte[] query,
      Participants participants) {
    this.node = node;
    this.epoch = epoch;
    this.request = request;
    this.query = query;
    this.reader = node.replica().reader(epoch, request);
    this.participants = participants;
    this.executor = reader.executor();
    asked.add(node.self());
  }

  public static DigestRead of(
      ReplicaAccess node, long epoch, ReadRequest request, Participants participants) {
    return new DigestRead(node, epoch, request, ReadCodec.encode(request), participants);
  }

  /** Returns the batch at a position. It fails as {@link Outdated} if the ring has moved on. */
  public CompletableFuture<ReplicaBatch> read(
      @Nullable Bytes position, int budget, Deadline deadline) {
    return read(new Step(position, budget, deadline));
  }

  /**
   * Compares the hashes of the first spans that have tokens of some ranges, and reads no row. The
   * ring must have {@link Metadata#COLUMNAR_FORMAT}.
   *
   * @param from the least token that matters
   */
  public CompletableFuture<List<SpanComparison>> compareSpans(
      List<TokenRange> ranges, long from, int maxCount, Deadline deadline) {
    SpanMap own = node.replica().spans(epoch, request.table().id());
    List<TokenRange> spans = own.covering(ranges, from, maxCount);
    Request question = new Request.HashSpans(epoch, request.table().id(), spans);
    return ask(List.of(node.self()), question, Response.Hashes.class, deadline)
        .thenApplyAsync(
            theirs -> {
              theirs.answers().keySet().forEach(this::noteAsked);
              return IntStream.range(0, spans.size())
                  .mapToObj(i -> compareSpan(spans.get(i), own.summary(spans.get(i)), theirs, i))
                  .toList();
            },
            executor);
  }

  /**
   * Says whether enough replicas hold just the rows of this node's dead run, and have them dead
   * too. The ring must have {@link Metadata#COLUMNAR_FORMAT}.
   */
  CompletableFuture<Boolean> confirm(DeadRun run, Instant now, Deadline deadline) {
    reader.checkStillHeld();
    if (needsNoOther()) {
      return completedFuture(true);
    }
    Scan scan = reader.scan();
    Request question =
        new Request.HashDeadRows(epoch, query, scan.entry(run.span()), scan.exit(run.span()), now);
    Response same = new Response.Hashes(List.of(run.hash()));
    return ask(List.of(node.self()), question, Response.Hashes.class, deadline)
        .thenApplyAsync(
            theirs -> {
              theirs.answers().keySet().forEach(this::noteAsked);
              return participants
                  .required()
                  .isMetBy(
                      other ->
                          other.equals(node.self()) || same.equals(theirs.answers().get(other)));
            },
            executor);
  }

  /** Returns how many copies of rows and range tombstones were missing or stale. */
  public long repaired() {
    return repaired;
  }

  /** Returns this node's side of the read. Call {@link #read} on its executor. */
  Replica.Reader reader() {
    return reader;
  }

  /** Says whether this node's own rows are enough. */
  boolean needsNoOther() {
    return participants.required().isMetBy(node.self()::equals);
  }

  List<Address> asked() {
    return asked;
  }

  private CompletableFuture<ReplicaBatch> read(Step step) {
    if (needsNoOther()) {
      return completedFuture(reader.read(step.position(), step.budget()));
    }
    CompletableFuture<QuorumCall.Result> digests =
        ask(List.of(node.self()), question(query, step, true), step);
    ReplicaBatch own = reader.read(step.position(), step.budget());
    return digests.thenComposeAsync(result -> compare(own, result, step), executor);
  }

  private Request question(byte[] read, Step step, boolean digestOnly) {
    byte[] position = step.position() == null ? NO_POSITION : step.position().toArray();
    return new Request.ReplicaRead(epoch, read, position, step.budget(), digestOnly);
  }

  /**
   * Asks as many more replicas as the requirement needs beside those counted, and fails if it
   * cannot.
   */
  private CompletableFuture<QuorumCall.Result> ask(
      Collection<Address> counted,
      Request question,
      Class<? extends Response> answer,
      Deadline deadline) {
    List<Address> others = node.bestFirst(participants.others());
    others.removeAll(unrepaired);
    others.addAll(unrepaired);
    others.removeAll(counted);
    return new QuorumCall(node.transport(), others, question, deadline, answer::isInstance)
        .askInTurn(participants.required().given(counted))
        .thenApply(
            result -> {
              if (!result.isMet()) {
                throw giveUp(result);
              }
              return result;
            });
  }

  private CompletableFuture<QuorumCall.Result> ask(
      Collection<Address> counted, Request question, Step step) {
    return ask(counted, question, Response.Entries.class, step.deadline());
  }

  private SpanComparison compareSpan(
      TokenRange span, SpanSummary own, QuorumCall.Result theirs, int index) {
    Bytes hash = own.hash();
    Predicate<Address> holdsTheSame =
        other ->
            other.equals(node.self())
                || (theirs.answers().get(other) instanceof Response.Hashes answer
                    && index < answer.hashes().size()
                    && answer.hashes().get(index).equals(hash));
    return new SpanComparison(
        span, own, own.complete() && participants.required().isMetBy(holdsTheSame));
  }

  private CompletableFuture<ReplicaBatch> compare(
      ReplicaBatch own, QuorumCall.Result digests, Step step) {
    byte[] digest = own.digest().toArray();
    Map<Address, ReplicaBatch> held = new LinkedHashMap<>();
    held.put(node.self(), own);
    digests
        .answers()
        .forEach(
            (other, answer) -> {
              noteAsked(other);
              if (Arrays.equals(digest, answer.as(Response.Entries.class).bytes())) {
                held.put(other, own);
              }
            });
    if (participants.required().isMetBy(held::containsKey)) {
      return completedFuture(own);
    }
    return ask(List.copyOf(held.keySet()), question(query, step, false), step)
        .thenComposeAsync(
            batches -> {
              ReplicaBatch merged = merge(held, batches);
              return reader.scan().lookup() == null
                  ? repairAll(held, merged, step)
                  : readByKey(merged, step);
            },
            executor);
  }

  private CompletableFuture<ReplicaBatch> readByKey(ReplicaBatch candidates, Step step) {
    Source.Partitions rows = candidates.rowsAsSource(reader.scan());
    if (rows.partitions().isEmpty()) {
      return completedFuture(candidates);
    }
    ReadRequest byKey = ReadRequest.of(request.table(), rows);
    Request question = question(ReadCodec.encode(byKey), step, false);
    CompletableFuture<QuorumCall.Result> theirs = ask(List.of(node.self()), question, step);
    Map<Address, ReplicaBatch> held = new LinkedHashMap<>();
    held.put(node.self(), node.replica().reader(epoch, byKey).read(step.position(), step.budget()));
    return theirs.thenComposeAsync(
        batches -> repairAll(held, merge(held, batches).inPlaceOf(candidates, reader.scan()), step),
        executor);
  }

  /** Adds the batches that were sent to those held, and merges them all. */
  private ReplicaBatch merge(Map<Address, ReplicaBatch> held, QuorumCall.Result batches) {
    batches
        .answers()
        .forEach(
            (other, answer) -> {
              noteAsked(other);
              held.put(other, ReplicaBatch.decode(answer.as(Response.Entries.class).bytes()));
            });
    return ReplicaBatch.merge(reader.scan(), held.values().stream().distinct().toList());
  }

  private CompletableFuture<ReplicaBatch> repairAll(
      Map<Address, ReplicaBatch> held, ReplicaBatch merged, Step step) {
    Map<Address, CompletableFuture<QuorumCall.Result>> repairs = new LinkedHashMap<>();
    held.forEach(
        (holder, batch) -> {
          Update missing = merged.missingFrom(batch);
          if (!missing.isEmpty()) {
            repaired += missing.rows().size() + missing.deletions().size();
            Request write =
                new Request.ReplicaWrite(
                    epoch, List.of(request.table().id()), missing.encode(), true);
            // A replica that stalls is not waited for while another could take its place.
            repairs.put(
                holder,
                new QuorumCall(
                        node.transport(),
                        List.of(holder),
                        write,
                        step.deadline(),
                        Response.Done.class::isInstance)
                    .gather(isReplaceable(holder) ? 0 : 1));
          }
        });
    return CompletableFuture.allOf(repairs.values().toArray(CompletableFuture<?>[]::new))
        .thenComposeAsync(
            done -> {
              for (Map.Entry<Address, CompletableFuture<QuorumCall.Result>> each :
                  repairs.entrySet()) {
                Address holder = each.getKey();
                QuorumCall.Result repair = each.getValue().join();
                if (repair.answers().isEmpty()) {
                  if (!isReplaceable(holder) || node.view().offerFrom(repair) != null) {
                    throw giveUp(repair);
                  }
                  unrepaired.add(holder);
                  return read(step);
                }
              }
              return completedFuture(merged);
            },
            executor);
  }

  /**
   * Says whether the read can succeed without a replica. It cannot without this node, in which case
   * the client tries another coordinator.
   */
  private boolean isReplaceable(Address holder) {
    return !holder.equals(node.self())
        && !unrepaired.contains(holder)
        && participants
            .required()
            .isMetBy(other -> !other.equals(holder) && !unrepaired.contains(other));
  }

  private void noteAsked(Address other) {
    if (!asked.contains(other)) {
      asked.add(other);
    }
  }

  private RuntimeException giveUp(QuorumCall.Result result) {
    Metadata newer = node.view().offerFrom(result);
    return newer == null ? participants.tooFew().apply(result) : new Outdated(newer);
  }
}
