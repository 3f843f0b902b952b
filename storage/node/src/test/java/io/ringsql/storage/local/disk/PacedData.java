package io.ringsql.storage.local.disk;

import io.ringsql.storage.key.TokenRange;
import io.ringsql.storage.local.replica.ReplicaBatch;
import io.ringsql.storage.local.replica.RowCollector;
import io.ringsql.storage.local.replica.Scan;
import io.ringsql.storage.local.replica.Update;
import io.ringsql.storage.local.segment.LocalRead;
import io.ringsql.storage.read.Source;
import io.ringsql.storage.schema.Schema;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;

/** A real store whose commits wait, in order, until a simulation lets each happen. */
public final class PacedData extends LocalData {
  private final Queue<Runnable> waiting = new ArrayDeque<>();
  private final BooleanSupplier cached;
  private Executor pace = Runnable::run;
  private long purges;
  private long localReads;

  public PacedData(Path folder, BooleanSupplier cached) {
    super(DataFolder.claim(folder, FolderKind.NODE), FolderKind.NODE, () -> Long.MAX_VALUE);
    this.cached = cached;
  }

  /** Forgets what was never synced, as a crash does. From now on {@code disk} times the commits. */
  public void restart(Executor disk) {
    waiting.clear();
    pace = disk;
  }

  /** Returns how many purges of something it has carried out. */
  public long purges() {
    return purges;
  }

  /**
   * Returns how many pages of scans it has begun to read alone, without merging other replicas'
   * rows.
   */
  public long localReads() {
    return localReads;
  }

  @Override
  public LocalRead localRead(RowCollector collector) {
    localReads += collector.request().source() instanceof Source.TokenRanges ? 1 : 0;
    // A write may land after its span's hashes were compared, and before the span is read.
    commitNext();
    return super.localRead(collector);
  }

  @Override
  public CompletableFuture<Void> apply(Update update) {
    return inTurn(() -> super.apply(update).join());
  }

  @Override
  public CompletableFuture<Void> applyCopy(Update update) {
    return inTurn(() -> super.applyCopy(update).join());
  }

  @Override
  public CompletableFuture<Void> purge(Update garbage, Instant before) {
    return inTurn(
        () -> {
          super.purge(garbage, before).join();
          purges += garbage.isEmpty() ? 0 : 1;
        });
  }

  @Override
  public CompletableFuture<Void> reclaim() {
    return inTurn(() -> super.reclaim().join());
  }

  @Override
  public void retain(long tableId, List<TokenRange> owned) {
    while (!waiting.isEmpty()) {
      commitNext();
    }
    super.retain(tableId, owned);
  }

  /** The true answer depends on when RocksDB compacts. */
  @Override
  public ReplicaBatch readFromMemory(Scan scan) {
    List<Scan.Step> steps = scan.stepsFrom(null);
    boolean oneRow = steps.size() == 1 && steps.get(0).singleRow();
    return oneRow && cached.getAsBoolean() ? read(scan, null, 1) : null;
  }

  /** Indexes are filled on a thread that no seed controls, so that is waited for. */
  @Override
  public void conformTo(Schema schema) {
    super.conformTo(schema);
    indexesFilled().join();
  }

  private CompletableFuture<Void> inTurn(Runnable commit) {
    CompletableFuture<Void> synced = CompletableFuture.runAsync(commit, waiting::add);
    pace.execute(this::commitNext);
    return synced;
  }

  private void commitNext() {
    if (!waiting.isEmpty()) {
      waiting.remove().run();
    }
  }
}
