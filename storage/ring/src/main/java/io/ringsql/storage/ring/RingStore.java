package io.ringsql.storage.ring;

import io.ringsql.storage.Admin;
import io.ringsql.storage.RequestOptions;
import io.ringsql.storage.Store;
import io.ringsql.storage.codec.SchemaCodec;
import io.ringsql.storage.error.Limit;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.read.Pages;
import io.ringsql.storage.read.ReadPrices;
import io.ringsql.storage.read.ReadRequest;
import io.ringsql.storage.read.TableSize;
import io.ringsql.storage.ring.placement.Address;
import io.ringsql.storage.ring.protocol.Request;
import io.ringsql.storage.ring.protocol.Response;
import io.ringsql.storage.ring.transport.QuorumCall;
import io.ringsql.storage.schema.Schema;
import io.ringsql.storage.schema.SchemaChange;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.write.Commit;
import io.ringsql.storage.write.Mutation;
import io.ringsql.storage.write.MutationCheck;
import io.ringsql.storage.write.WriteClock;
import io.ringsql.storage.write.WriteRounds;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;

/** The {@link Store} that a client uses to talk to a ring. */
final class RingStore implements Store {
  private static final long MAX_LEAD_MICROS = 250_000;

  /** Every node that speaks our protocol reads this, and so can itself say if it is not on. */
  private static final int FIRST_NEGOTIATED_FORMAT = 2;

  private final RingView ring;
  private final LeaderClient leader;
  private final RingOperations operations;
  private final InstantSource time;
  private volatile WriteClock clock;
  private final Runnable disconnect;
  private final AtomicBoolean closed = new AtomicBoolean();

  RingStore(RingView ring, InstantSource time, Runnable disconnect) {
    this.ring = ring;
    this.time = time;
    this.clock = new WriteClock(time);
    this.leader = new LeaderClient(ring);
    this.operations = new RingOperations(ring);

    this.disconnect = disconnect;
  }

  @Override
  public Schema schema() {
    return ring.metadata().schema();
  }

  @Override
  public Schema refreshSchema(Duration timeout) {
    checkOpen();
    ring.refresh(ring.deadline(timeout));
    return schema();
  }

  @Override
  public List<String> changeSchema(SchemaChange change, Duration timeout) {
    checkOpen();

    int format = SchemaCodec.storageFormatOf(change);
    if (format > FIRST_NEGOTIATED_FORMAT) {
      ring.requireFormat(format, "The schema was not changed: this statement", timeout);
    }
    Request request = new Request.ChangeSchema(UUID.randomUUID(), change);
    List<Address> members = ring.metadata().membership().addresses();
    QuorumCall.Result result =
        RingView.await(ring.askOne(members, request, ring.deadline(timeout)));
    Response answer = result.answer();
    boolean undecided = answer == null || answer.isFailure(SqlState.UNAVAILABLE);
    if (undecided && result.unanswered()) {
      throw SqlState.OUTCOME_UNKNOWN.error(
          "The schema change may or may not have been applied: %s", result.faults());
    }
    if (answer == null) {
      throw RingView.noAnswer(result);
    }
    if (answer instanceof Response.Failure && !undecided) {
      // The change may have been refused because of another that this client has not seen.
      refreshSchema(timeout);
    }
    ring.adopt(answer.as(Response.Described.class).metadata());
    if (change instanceof SchemaChange.AlterKeyspace
        && !operations.awaitSettled(ring.deadline(timeout), timeout)) {
      return List.of(
          "The change goes on, and ringsql status follows it. " + operations.describeMove(timeout));
    }
    return List.of();
  }

  /**
   * Returns the write clock, which is reset if it is far ahead of the ring's time. That happens
   * after talking to a node that started alone, and so had only its machine's time. Without the
   * reset, this client's timestamps would stay in the future and hide other clients' writes.
   */
  @Override
  public WriteClock clock() {
    long given = clock.latest();
    if (given > WriteClock.micros(time.instant()) + MAX_LEAD_MICROS) {
      clock = new WriteClock(time);
    }
    return clock;
  }

  @Override
  public ReadPrices readPrices() {
    return new ReadPrices(10, 5, 10_000, 1_000);
  }

  @Override
  public TableSize estimateSize(Table table, Duration timeout) {
    checkOpen();
    return new RingSizes(ring, table, ring.deadline(timeout)).estimate();
  }

  @Override
  public Pages read(ReadRequest request, RequestOptions options) {
    checkOpen();
    return new RingPages(ring, request, options);
  }

  @Override
  public CompletableFuture<Void> write(List<Mutation> mutations, RequestOptions options) {
    try {
      checkOpen();
      return WriteRounds.write(
          mutations, schema(), clock().now(), round -> writeRound(round, options));
    } catch (RingSqlException e) {
      return CompletableFuture.failedFuture(e);
    }
  }

  private CompletableFuture<Void> writeRound(List<Mutation> mutations, RequestOptions options) {
    if (mutations.stream().noneMatch(Mutation::readsFirst)) {
      // Check all mutations first. Each coordinator checks only its own batch, and by then other
      // batches may have been applied.
      Instant now = clock().now();
      mutations.forEach(mutation -> MutationCheck.check(mutation, now));
      return new RingWrite(ring, mutations, options).start();
    }
    // These go first, since the leader may refuse one for what its row holds.
    new DecidedWrites(leader, options)
        .write(mutations.stream().filter(Mutation::readsFirst).toList());
    return writeRest(mutations.stream().filter(each -> !each.readsFirst()).toList(), options);
  }

  /** Writes the plain mutations of a round whose others have been applied. */
  private CompletableFuture<Void> writeRest(List<Mutation> plain, RequestOptions options) {
    try {
      return new RingWrite(ring, plain, options)
          .start()
          .exceptionally(
              fault -> {
                throw WriteRounds.partlyApplied(RingSqlException.from(fault));
              });
    } catch (RingSqlException e) {
      throw WriteRounds.partlyApplied(e);
    }
  }

  @Override
  public boolean commit(Commit commit, RequestOptions options) {
    checkOpen();
    long bytes = MutationCheck.check(commit, clock().now());
    if (!commit.ofTransaction()) {
      Limit.COMMIT_BYTES.check(bytes);
    }
    OptionalLong timestamp = leader.commit(commit, options);
    if (commit.isStampedByStore()) {
      timestamp.ifPresent(given -> clock.observe(commit, given));
    }
    return timestamp.isPresent();
  }

  @Override
  public Optional<Admin> admin() {
    checkOpen();
    return Optional.of(operations);
  }

  @Override
  public void close() {
    if (closed.compareAndSet(false, true)) {
      disconnect.run();
    }
  }

  private void checkOpen() {
    if (closed.get()) {
      throw SqlState.CONNECTION_CLOSED.error("The connection to the ring is closed");
    }
  }
}
