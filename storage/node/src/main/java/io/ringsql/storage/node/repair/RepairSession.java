package io.ringsql.storage.node.repair;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.key.Slice;
import io.ringsql.storage.local.replica.ReplicaBatch;
import io.ringsql.storage.node.host.NodeHost;
import io.ringsql.storage.node.replication.DigestRead;
import io.ringsql.storage.node.replication.Outdated;
import io.ringsql.storage.node.replication.ReplicaAccess;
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
import java.util.function.BiFunction;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Runs a node's {@link RepairTask}s, which leaves each batch of rows equal on all its replicas. It
 * holds one batch in memory at a time. After a failure it can be run again, and resumes where it
 * stopped.
 */
final class RepairSession {
  private static final int BATCH_ROWS = 5000;
  private static final Duration BATCH_TIMEOUT = Duration.ofSeconds(20);

  private final ReplicaAccess node;
  private final NodeHost host;
  private final long since;
  private final List<RepairTask> tasks;
  private final BiFunction<RepairTask, ReplicaBatch, CompletableFuture<?>> onEqual;

  // Steps run one after another, though on different threads.
  private int index;
  private @Nullable Bytes position;

  private final AtomicLong repaired = new AtomicLong();
  private volatile int percent;

  /**
   * Tells {@code onEqual} of each batch once all holders have it, and waits for what that returns.
   */
  RepairSession(
      ReplicaAccess node,
      NodeHost host,
      Metadata metadata,
      Predicate<Replicas> wanted,
      List<Address> without,
      BiFunction<RepairTask, ReplicaBatch, CompletableFuture<?>> onEqual) {
    this.node = node;
    this.host = host;
    this.since = metadata.membership().since();
    this.tasks = RepairTask.of(node.self(), metadata, wanted, without);
    this.onEqual = onEqual;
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
    DigestRead digestRead = DigestRead.of(node, metadata.epoch(), all, everyHolder);
    return digestRead
        .read(position, BATCH_ROWS, host.deadline(BATCH_TIMEOUT))
        .thenCompose(
            batch -> {
              repaired.addAndGet(digestRead.repaired());
              return onEqual.apply(task, batch).thenRun(() -> advance(task, batch.end()));
            });
  }

  private CompletableFuture<Void> catchUp(Throwable fault) {
    Metadata newer = Outdated.behind(fault);
    return newer == null
        ? CompletableFuture.failedFuture(fault)
        : node.view().adopt(newer).thenRun(() -> {});
  }

  private void advance(RepairTask task, @Nullable Bytes next) {
    position = next;

    index += next == null ? 1 : 0;
    percent = (int) (100 * (index + (next == null ? 0 : task.fractionBefore(next))) / tasks.size());
  }
}
