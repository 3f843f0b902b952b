package io.ringsql.storage.node.repair;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.key.Slice;
import io.ringsql.storage.node.host.NodeHost;
import io.ringsql.storage.node.replication.DigestRead;
import io.ringsql.storage.node.replication.Outdated;
import io.ringsql.storage.node.replication.ReplicaAccess;
import io.ringsql.storage.node.replication.SpanComparison;
import io.ringsql.storage.read.ReadRequest;
import io.ringsql.storage.read.Source;
import io.ringsql.storage.ring.metadata.Metadata;
import io.ringsql.storage.ring.placement.Address;
import io.ringsql.storage.ring.placement.Replicas;
import io.ringsql.storage.ring.transport.ResponseRequirement;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.type.Bytes;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Runs a node's {@link RepairTask}s, which leaves their rows equal on all replicas. It compares the
 * hashes of a task's spans, and reads only those that differ, one batch at a time. After a failure
 * it can be run again, and resumes where it stopped.
 */
final class RepairSession {
  private static final int BATCH_ROWS = 5000;
  private static final Duration BATCH_TIMEOUT = Duration.ofSeconds(20);

  private final ReplicaAccess node;
  private final NodeHost host;
  private final long since;
  private final List<RepairTask> tasks;
  private final @Nullable RepairPurger purger;

  // Steps run one after another, though on different threads.
  private int index;

  /** What is to be read of the current task, once its hashes are compared. */
  private @Nullable RepairTask unequal;

  private @Nullable Bytes position;

  private final AtomicLong repaired = new AtomicLong();
  private volatile int percent;

  /** With a {@code purger}, it also reads the spans that may have something for it. */
  RepairSession(
      ReplicaAccess node,
      NodeHost host,
      Metadata metadata,
      Predicate<Replicas> wanted,
      List<Address> without,
      @Nullable RepairPurger purger) {
    this.node = node;
    this.host = host;
    this.since = metadata.membership().since();
    this.tasks = RepairTask.of(node.self(), metadata, wanted, without);
    this.purger = purger;
  }

  long since() {
    return since;
  }

  int percent() {
    return percent;
  }

  long repaired() {
    return repaired.get();
  }

  CompletableFuture<Void> run() {
    CompletableFuture<Void> done = new CompletableFuture<>();
    proceed(done);
    return done;
  }

  /** Each step is a task of its own, since one chain of futures would grow with the data. */
  private void proceed(CompletableFuture<Void> done) {
    if (index == tasks.size()) {
      percent = 100;
      done.complete(null);
      return;
    }
    var unused =
        completedFuture(tasks.get(index))
            .thenComposeAsync(
                task -> new StallRetry(node, host).run(task.holders(), () -> step(task)),
                host.workers())
            .exceptionallyCompose(this::catchUp)
            .whenComplete(
                (stepped, fault) -> {
                  if (fault == null) {
                    proceed(done);
                  } else {
                    done.completeExceptionally(fault);
                  }
                });
  }

  private CompletableFuture<Void> step(RepairTask task) {
    Metadata metadata = node.view().current();
    if (metadata.membership().since() != since) {
      throw SqlState.WRONG_STATE.error("The ring's membership changed meanwhile");
    } else if (!metadata.hasTable(task.tableId())) {
      advance(task, null);
      return completedFuture(null);
    }
    return unequal == null ? compareHashes(task, metadata) : repairBatch(unequal, metadata);
  }

  private CompletableFuture<Void> compareHashes(RepairTask task, Metadata metadata) {
    if (metadata.format() < Metadata.COLUMNAR_FORMAT) {
      unequal = task;
      return completedFuture(null);
    }
    return readOf(task, metadata)
        .compareSpans(
            task.ranges(), Long.MIN_VALUE, Integer.MAX_VALUE, host.deadline(BATCH_TIMEOUT))
        .thenAccept(
            spans -> {
              unequal =
                  task.within(
                      spans.stream()
                          .filter(this::needsReading)
                          .map(SpanComparison::range)
                          .toList());
              if (unequal.ranges().isEmpty()) {
                advance(task, null);
              }
            });
  }

  private boolean needsReading(SpanComparison span) {
    return !span.agreed() || (purger != null && purger.mayFindGarbageIn(span.own()));
  }

  private CompletableFuture<Void> repairBatch(RepairTask task, Metadata metadata) {
    DigestRead digestRead = readOf(task, metadata);
    return digestRead
        .read(position, BATCH_ROWS, host.deadline(BATCH_TIMEOUT))
        .thenCompose(
            batch -> {
              repaired.addAndGet(digestRead.repaired());
              CompletableFuture<?> collected =
                  purger == null ? completedFuture(null) : purger.collect(task, batch);
              return collected.thenRun(() -> advance(task, batch.end()));
            });
  }

  private DigestRead readOf(RepairTask task, Metadata metadata) {
    Table table = metadata.table(task.tableId());
    ReadRequest all =
        ReadRequest.of(table, new Source.TokenRanges(task.ranges(), List.of(Slice.ALL)));
    DigestRead.Participants everyHolder =
        new DigestRead.Participants(
            task.holders(),
            ResponseRequirement.all(task.holders()),
            result ->
                StallRetry.stateOf(result)
                    .error(
                        "Every replica of %s is needed: %s",
                        table.qualifiedName(), result.faults()));
    return DigestRead.of(node, metadata.epoch(), all, everyHolder);
  }

  private CompletableFuture<Void> catchUp(Throwable fault) {
    Metadata newer = Outdated.behind(fault);
    return newer == null
        ? CompletableFuture.failedFuture(fault)
        : node.view().adopt(newer).thenRun(() -> {});
  }

  private void advance(RepairTask task, @Nullable Bytes next) {
    position = next;
    unequal = next == null ? null : task;

    index += next == null ? 1 : 0;
    percent = (int) (100 * (index + (next == null ? 0 : task.fractionBefore(next))) / tasks.size());
  }
}
