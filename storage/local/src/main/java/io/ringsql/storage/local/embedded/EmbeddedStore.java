package io.ringsql.storage.local.embedded;

import io.ringsql.storage.Admin;
import io.ringsql.storage.RequestOptions;
import io.ringsql.storage.Store;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.key.TokenRange;
import io.ringsql.storage.local.replica.Update;
import io.ringsql.storage.read.Pages;
import io.ringsql.storage.read.ReadRequest;
import io.ringsql.storage.read.TableSize;
import io.ringsql.storage.schema.Schema;
import io.ringsql.storage.schema.SchemaChange;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.write.Commit;
import io.ringsql.storage.write.Mutation;
import io.ringsql.storage.write.RowLocks;
import io.ringsql.storage.write.WriteClock;
import io.ringsql.storage.write.WriteRounds;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;

/** One user's handle on a folder. There is one replica, so every consistency level is the same. */
public final class EmbeddedStore implements Store {
  private final SharedFolder folder;
  private final Clock clock;
  private final AtomicBoolean closed = new AtomicBoolean();

  private EmbeddedStore(SharedFolder folder, Clock clock) {
    this.folder = folder;
    this.clock = clock;
  }

  /** Opens a folder, or joins those in this process that have. Cells expire by {@code clock}. */
  public static EmbeddedStore open(Path folder, Clock clock) {
    return new EmbeddedStore(SharedFolder.acquire(folder, clock), clock);
  }

  /** Starts an empty store in memory, or joins this process's open one of that name. */
  public static EmbeddedStore inMemory(String name, Clock clock) {
    return new EmbeddedStore(SharedFolder.acquireInMemory(name, clock), clock);
  }

  @Override
  public Schema schema() {
    return folder.schema();
  }

  @Override
  public Schema refreshSchema(Duration timeout) {
    checkOpen();
    return folder.schema();
  }

  @Override
  public List<String> changeSchema(SchemaChange change, Duration timeout) {
    checkOpen();

    folder.changeSchema(change);
    folder.writes().awaitBeforeCheck(folder.schema()).join();
    return change instanceof SchemaChange.CreateIndex ? folder.awaitIndexes(timeout) : List.of();
  }

  @Override
  public WriteClock clock() {
    return folder.clock();
  }

  @Override
  public Optional<RowLocks> locks() {
    return Optional.of(folder.locks());
  }

  @Override
  public TableSize estimateSize(Table table, Duration timeout) {
    checkOpen();
    TableSize size = folder.data().estimateSize(table, List.of(TokenRange.ALL), clock.instant());
    folder.schema().checkCurrent(table);
    return size;
  }

  @Override
  public Pages read(ReadRequest request, RequestOptions options) {
    checkOpen();
    request.checkCurrentIn(folder.schema());
    return new EmbeddedPages(folder, request, clock.instant(), options);
  }

  @Override
  public CompletableFuture<Void> write(List<Mutation> mutations, RequestOptions options) {
    try {
      checkOpen();
      return WriteRounds.write(
          mutations,
          folder.schema(),
          folder.clock().now(),
          round -> folder.writes().track(() -> writeRound(round, options)));
    } catch (RuntimeException e) {
      return CompletableFuture.failedFuture(RingSqlException.from(e));
    }
  }

  private CompletableFuture<Void> writeRound(List<Mutation> mutations, RequestOptions options) {
    if (mutations.stream().anyMatch(Mutation::readsFirst)) {
      new CommitWriter(folder, clock).decide(Commit.of(mutations), options.restoring());
      return CompletableFuture.completedFuture(null);
    }
    Schema schema = folder.schema();
    mutations.forEach(mutation -> schema.checkCurrent(mutation.table()));
    return folder.write(
        Update.of(mutations, clock.instant(), folder.clock().now()), options.restoring());
  }

  @Override
  public boolean commit(Commit commit, RequestOptions options) {
    checkOpen();
    return new CommitWriter(folder, clock).commit(commit, options.timeout());
  }

  /** RocksDB then adds to the end of its memtable, and writes files that need no compaction. */
  @Override
  public boolean prefersTokenOrder() {
    return true;
  }

  @Override
  public Optional<Admin> admin() {
    return Optional.empty();
  }

  @Override
  public void close() {
    if (closed.compareAndSet(false, true)) {
      folder.release();
    }
  }

  private void checkOpen() {
    if (closed.get()) {
      throw SqlState.CONNECTION_CLOSED.error("The store is closed");
    }
  }
}
