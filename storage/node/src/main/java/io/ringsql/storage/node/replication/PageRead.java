package io.ringsql.storage.node.replication;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.ringsql.storage.codec.Encoder;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.local.replica.Batch;
import io.ringsql.storage.local.replica.RowCollector;
import io.ringsql.storage.local.replica.Scan;
import io.ringsql.storage.local.replica.Update;
import io.ringsql.storage.node.membership.MetadataView;
import io.ringsql.storage.read.Page;
import io.ringsql.storage.read.ReadRequest;
import io.ringsql.storage.read.Source;
import io.ringsql.storage.ring.metadata.Metadata;
import io.ringsql.storage.ring.placement.Address;
import io.ringsql.storage.ring.protocol.ReadCodec;
import io.ringsql.storage.ring.protocol.Request;
import io.ringsql.storage.ring.protocol.Response;
import io.ringsql.storage.ring.protocol.RowCodec;
import io.ringsql.storage.ring.transport.Deadline;
import io.ringsql.storage.ring.transport.Poll;
import io.ringsql.storage.ring.transport.Quorum;
import io.ringsql.storage.ring.transport.Transport;
import io.ringsql.storage.type.Bytes;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * One page of a read, gathered batch by batch until it is full.
 *
 * <p>This node reads each batch and asks enough other replicas for its digest. Those that differ
 * send theirs, and all are merged and repaired before a row is filtered or counted. So a stale row
 * cannot match, and no later quorum can miss what this one returned.
 *
 * <p>A batch from an index holds only candidates, and a replica that leaves a row out may have a
 * newer version of it. So when such batches differ, all their rows are read again by key.
 *
 * <p>Its steps run one after another, though on different threads.
 */
final class PageRead {
  private static final byte[] NO_POSITION = {};

  private final Address self;
  private final Replica replica;
  private final MetadataView view;
  private final Transport transport;
  private final Request.Read read;
  private final ReadRequest request;
  private final List<Address> replicas;
  private final Deadline deadline;
  private final Executor executor;
  private final Scan scan;
  private final RowCollector collector;

  /** How many replicas must agree with this node. */
  private final int witnesses;

  private final List<Address> asked = new ArrayList<>(3);
  private int failedRepairs;

  PageRead(
      Address self,
      Replica replica,
      MetadataView view,
      Transport transport,
      Request.Read read,
      ReadRequest request,
      List<Address> replicas,
      Instant now,
      Deadline deadline) {
    this.self = self;
    this.replica = replica;
    this.view = view;
    this.transport = transport;
    this.read = read;
    this.request = request;
    this.replicas = replicas;
    this.deadline = deadline;
    this.executor = replica.executorFor(request);
    this.scan = Scan.of(request);
    Bytes progress = read.position().length == 0 ? null : Bytes.copyOf(read.position());
    this.collector = new RowCollector(request, scan, now, progress);
    this.witnesses = read.consistency().required(replicas.size()) - 1;
    asked.add(self);
  }

  CompletableFuture<Response> run() {
    while (witnesses == 0 && collector.wantsBatch()) {
      collector.add(readOwn());
    }
    if (!collector.wantsBatch()) {
      return completedFuture(page());
    }
    CompletableFuture<Poll.Result> digests = ask(others(), witnesses, true);
    Batch own = readOwn();
    return digests.thenComposeAsync(result -> compare(own, result), executor);
  }

  private Batch readOwn() {
    return replica.read(scan, collector.position(), collector.batchRows());
  }

  private List<Address> others() {
    List<Address> others = Poll.upFirst(transport, replicas);
    others.remove(self);
    return others;
  }

  private CompletableFuture<Poll.Result> ask(List<Address> nodes, int count, boolean digestOnly) {
    return ask(nodes, count, read.query(), toArray(collector.position()), digestOnly);
  }

  private CompletableFuture<Poll.Result> ask(
      List<Address> nodes, int count, byte[] query, byte[] position, boolean digestOnly) {
    Request question =
        new Request.ReplicaRead(read.epoch(), query, position, collector.batchRows(), digestOnly);
    return new Poll(transport, nodes, question, deadline, Response.Entries.class::isInstance)
        .askInTurn(count);
  }

  private CompletableFuture<Response> compare(Batch own, Poll.Result digests) {
    if (digests.answers().size() < witnesses) {
      return completedFuture(giveUp(digests));
    }
    byte[] digest = own.digest().toArray();
    Map<Address, Batch> held = new LinkedHashMap<>();
    held.put(self, own);
    digests
        .answers()
        .forEach(
            (node, answer) -> {
              noteAsked(node);
              if (Arrays.equals(digest, answer.as(Response.Entries.class).bytes())) {
                held.put(node, own);
              }
            });
    int missing = witnesses + 1 - held.size();
    if (missing == 0) {
      collector.add(own);
      return run();
    }
    List<Address> candidates = others();
    candidates.removeAll(held.keySet());
    return ask(candidates, missing, false)
        .thenComposeAsync(
            batches ->
                batches.answers().size() < missing
                    ? completedFuture(giveUp(batches))
                    : reconcile(held, batches),
            executor);
  }

  private CompletableFuture<Response> reconcile(Map<Address, Batch> held, Poll.Result batches) {
    Batch merged = merge(held, batches);
    return scan.lookup() == null ? repairAll(held, merged) : readByKey(merged);
  }

  private CompletableFuture<Response> readByKey(Batch candidates) {
    Source.Partitions rows = candidates.rowsAsSource(request.table());
    if (rows.partitions().isEmpty()) {
      collector.add(candidates);
      return run();
    }
    ReadRequest byKey = ReadRequest.of(request.table(), rows);
    CompletableFuture<Poll.Result> theirs =
        ask(others(), witnesses, ReadCodec.encode(byKey), NO_POSITION, false);
    Map<Address, Batch> held = new LinkedHashMap<>();
    held.put(self, replica.read(Scan.of(byKey), null, collector.batchRows()));
    return theirs.thenComposeAsync(
        batches ->
            batches.answers().size() < witnesses
                ? completedFuture(giveUp(batches))
                : repairAll(held, merge(held, batches).inPlaceOf(candidates)),
        executor);
  }

  /** Adds the batches that were sent to those held, and merges them all. */
  private Batch merge(Map<Address, Batch> held, Poll.Result batches) {
    batches
        .answers()
        .forEach(
            (node, answer) -> {
              noteAsked(node);
              held.put(node, Batch.decode(answer.as(Response.Entries.class).bytes()));
            });
    return Batch.merge(scan, List.copyOf(held.values()));
  }

  private CompletableFuture<Response> repairAll(Map<Address, Batch> held, Batch merged) {
    List<CompletableFuture<Poll.Result>> repairs = new ArrayList<>();
    held.forEach(
        (node, batch) -> {
          Update missing = merged.missingFrom(batch);
          if (!missing.isEmpty()) {
            repairs.add(repair(node, missing));
          }
        });
    return CompletableFuture.allOf(repairs.toArray(CompletableFuture<?>[]::new))
        .thenComposeAsync(done -> resume(merged, repairs), executor);
  }

  /** While another try is left, a replica that stalls is not waited for. */
  private CompletableFuture<Poll.Result> repair(Address node, Update missing) {
    Request write =
        new Request.ReplicaWrite(read.epoch(), List.of(request.table().id()), missing.encode());
    return new Poll(transport, List.of(node), write, deadline, Response.Done.class::isInstance)
        .survey(isLastTry() ? 1 : 0);
  }

  /** If a repair failed, the batch is read again, from whichever replicas are then up. */
  private CompletableFuture<Response> resume(
      Batch merged, List<CompletableFuture<Poll.Result>> repairs) {
    for (CompletableFuture<Poll.Result> repair : repairs) {
      if (repair.join().answers().isEmpty()) {
        if (isLastTry()) {
          return completedFuture(giveUp(repair.join()));
        }
        failedRepairs++;
        return run();
      }
    }
    collector.add(merged);
    return run();
  }

  private boolean isLastTry() {
    return failedRepairs >= replicas.size() - 1;
  }

  private void noteAsked(Address node) {
    if (!asked.contains(node)) {
      asked.add(node);
    }
  }

  private Response giveUp(Poll.Result result) {
    Metadata newer = view.offerFrom(result);
    if (newer != null) {
      return new Response.Stale(newer, false);
    }
    if (result.timedOut()) {
      throw SqlState.TIMEOUT.error(
          "The read timed out at %s: %s", read.consistency(), result.faults());
    }
    throw Quorum.unavailable(read.consistency(), replicas, result);
  }

  private Response page() {
    // Rows are removed only after the metadata that drops their table is current.
    Metadata metadata = view.current();
    if (!metadata.hasTable(request.table().id())) {
      return new Response.Stale(metadata, false);
    }
    Page page = collector.takePage();
    Encoder fields = new Encoder(256);
    page.rows().forEach(row -> RowCodec.write(fields, request.selectors(), row));
    return new Response.Rows(
        page.rows().size(),
        fields.toArray(),
        page.rowsExamined(),
        toArray(collector.progress()),
        asked);
  }

  private static byte[] toArray(@Nullable Bytes position) {
    return position == null ? NO_POSITION : position.toArray();
  }
}
