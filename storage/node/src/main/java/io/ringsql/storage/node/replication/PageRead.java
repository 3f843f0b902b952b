package io.ringsql.storage.node.replication;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.ringsql.storage.StoreConsistency;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.key.TokenRange;
import io.ringsql.storage.local.format.Keys;
import io.ringsql.storage.local.replica.RowCollector;
import io.ringsql.storage.local.replica.ScanBatch;
import io.ringsql.storage.read.Page;
import io.ringsql.storage.read.ReadRequest;
import io.ringsql.storage.read.Source;
import io.ringsql.storage.ring.metadata.Metadata;
import io.ringsql.storage.ring.placement.Address;
import io.ringsql.storage.ring.placement.Replicas;
import io.ringsql.storage.ring.protocol.PageCodec;
import io.ringsql.storage.ring.protocol.ReadCodec;
import io.ringsql.storage.ring.protocol.Request;
import io.ringsql.storage.ring.protocol.Response;
import io.ringsql.storage.ring.transport.Deadline;
import io.ringsql.storage.ring.transport.Quorum;
import io.ringsql.storage.ring.transport.ResponseRequirement;
import io.ringsql.storage.type.Bytes;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One page of a read, gathered step by step until it is full. Replicas are merged before a row is
 * filtered or counted, so a stale row cannot match, and a deleted one does not use up a limit.
 *
 * <p>A scan first compares span hashes. Where enough replicas agree there is nothing to merge, so
 * this node's segments answer. The other spans are read by {@link DigestRead}.
 *
 * <p>A write to an agreed span may be on this node alone, and no page may show what a later quorum
 * could miss. So if one lands while its span is being read, that batch is dropped, and the span is
 * merged.
 */
final class PageRead {
  /** The least that is read of spans that differ, since another replica may have more rows. */
  private static final int MIN_MERGED_ROWS = 256;

  private final Request.Read read;
  private final ReadRequest request;
  private final Deadline deadline;
  private final DigestRead batches;
  private final Replica.Reader reader;
  private final RowCollector collector;
  private final boolean hashesAreOn;
  private final DeadRowSkip deadRows;

  // Steps run one after another, though on different threads.
  private @Nullable AgreedSpans spans;

  /** The rows last asked for of spans that differ, or 0 if the last step read none. */
  private int mergedRows;

  PageRead(
      ReplicaAccess node,
      Request.Read read,
      ReadRequest request,
      Replicas replicas,
      Instant now,
      Deadline deadline) {
    this.read = read;
    this.request = request;
    this.deadline = deadline;
    // The other replicas filter nothing.
    byte[] query =
        request.keyFilters().isEmpty()
            ? read.query()
            : ReadCodec.encode(request.withKeyFilters(List.of()));
    this.batches =
        new DigestRead(
            node,
            read.epoch(),
            request,
            query,
            participants(node.self(), replicas, read.consistency()));
    this.reader = batches.reader();
    this.hashesAreOn = node.view().current().format() >= Metadata.COLUMNAR_FORMAT;
    Bytes progress = read.position().length == 0 ? null : Bytes.copyOf(read.position());
    this.collector = new RowCollector(request, reader.scan(), now, progress);
    this.deadRows = new DeadRowSkip(batches, collector, deadline);
  }

  CompletableFuture<Response> start() {
    return completedFuture(this).thenComposeAsync(PageRead::run, reader.executor());
  }

  private CompletableFuture<Response> run() {
    while (collector.wantsBatch()) {
      deadline.checkNotPassed();
      CompletableFuture<Void> step = step();
      if (!step.isDone()) {
        return step.thenComposeAsync(done -> run(), reader.executor());
      }
      step.join();
    }
    return completedFuture(page());
  }

  private CompletableFuture<Void> step() {
    CompletableFuture<Void> skip = hashesAreOn ? deadRows.start() : null;
    if (skip != null) {
      return skip;
    } else if (batches.needsNoOther()) {
      collector.add(reader.readAlone(collector, null));
      return completedFuture(null);
    } else if (!comparesHashes()) {
      return merge(collector.batchRows());
    }
    Bytes position = collector.position();
    long token = position == null ? Long.MIN_VALUE : tokenAt(position);
    AgreedSpans known = spans;
    if (known == null || !known.cover(token)) {
      return batches
          .compareSpans(tokensOf(request.source()), token, AgreedSpans.MAX_COUNT, deadline)
          .thenAccept(compared -> spans = new AgreedSpans(token, compared));
    }
    known.dropChanged(reader.spans(), token, Long.MAX_VALUE);
    AgreedSpans.Run run = known.runAt(token);
    if (run.agreed()) {
      readAgreed(known, run, token);
      return completedFuture(null);
    }
    long wanted =
        Math.max(run.rows() + MIN_MERGED_ROWS, Math.max(MIN_MERGED_ROWS, 4L * mergedRows));
    mergedRows = (int) Math.min(collector.batchRows(), wanted);
    return merge(mergedRows);
  }

  /** Most reads of named partitions end with their first batch, so that is compared by digest. */
  private boolean comparesHashes() {
    return hashesAreOn
        && !request.reversed()
        && (request.source() instanceof Source.TokenRanges
            || (request.source() instanceof Source.Partitions && collector.position() != null));
  }

  private CompletableFuture<Void> merge(int rows) {
    return batches.read(collector.position(), rows, deadline).thenAccept(collector::add);
  }

  private void readAgreed(AgreedSpans known, AgreedSpans.Run run, long token) {
    mergedRows = 0;
    byte[] until =
        run.endsScan() ? null : Keys.after(Keys.ofToken(request.table().id(), run.last()));
    ScanBatch batch = reader.readAlone(collector, until);
    Bytes end = batch.end();
    if (!known.dropChanged(
        reader.spans(), token, end == null ? run.last() : Math.min(run.last(), tokenAt(end)))) {
      collector.add(batch);
    }
  }

  private long tokenAt(Bytes position) {
    return Keys.tokenAt(request.table().id(), position.toArray());
  }

  private static List<TokenRange> tokensOf(Source source) {
    Stream<TokenRange> ranges =
        source instanceof Source.Partitions listed
            ? listed.partitions().stream()
                .map(each -> each.key().token())
                .map(token -> new TokenRange(token - 1, token))
            : ((Source.TokenRanges) source).ranges().stream();
    return ranges.sorted(Comparator.comparingLong(TokenRange::after)).toList();
  }

  private static DigestRead.Participants participants(
      Address self, Replicas replicas, StoreConsistency level) {
    // At ONE this node answers alone. It is an old replica, so during a move a new one has nothing
    // more.
    boolean alone = level == StoreConsistency.ONE || level == StoreConsistency.LOCAL_ONE;
    return new DigestRead.Participants(
        replicas.all(),
        alone ? ResponseRequirement.all(List.of(self)) : ResponseRequirement.of(replicas, level),
        result ->
            result.timedOut()
                ? SqlState.TIMEOUT.error("The read timed out at %s: %s", level, result.faults())
                : Quorum.unavailable(level, replicas, result));
  }

  private Response page() {
    Page page = collector.takePage();
    Bytes next = collector.progress();
    return new Response.Rows(
        page.batch().size(),
        PageCodec.encode(page.batch(), request.selectors(), read.columnar()),
        page.rowsExamined(),
        next == null ? new byte[0] : next.toArray(),
        batches.asked());
  }
}
