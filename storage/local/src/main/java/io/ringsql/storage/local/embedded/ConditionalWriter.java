package io.ringsql.storage.local.embedded;

import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.local.disk.LocalData;
import io.ringsql.storage.local.replica.Batch;
import io.ringsql.storage.local.replica.RowCondition;
import io.ringsql.storage.local.replica.Scan;
import io.ringsql.storage.schema.Schema;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.write.ConditionalWrite;
import io.ringsql.storage.write.Mutation;
import io.ringsql.storage.write.WriteClock;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Carries out a folder's conditional writes, one at a time in each partition. */
final class ConditionalWriter {
  /** Partitions share this many locks, by token. */
  private static final int LOCKS = 1024;

  private final List<ReentrantLock> locks =
      Stream.generate(() -> new ReentrantLock(true)).limit(LOCKS).toList();
  private final LocalData data;

  ConditionalWriter(LocalData data) {
    this.data = data;
  }

  boolean compareAndSet(
      ConditionalWrite write, Supplier<Schema> schema, Clock clock, Duration timeout) {
    Table table = write.mutation().table();
    schema.get().checkCurrent(table);
    RowCondition condition = new RowCondition(write, clock.instant());
    Lock lock = acquire(write.mutation(), timeout);
    try {
      Batch row = data.read(Scan.of(condition.read()), null, 1);
      // The row of a table that was dropped meanwhile would seem to be absent.
      schema.get().checkCurrent(table);
      Instant now = clock.instant();
      OptionalLong timestamp = condition.decide(row, now);
      if (timestamp.isPresent()) {
        // No interrupt ends this wait, for the next holder of the lock must see the write.
        data.apply(condition.update(timestamp.getAsLong(), now)).join();
        WriteClock.SYSTEM.observe(timestamp.getAsLong());
      }
      return timestamp.isPresent();
    } catch (CompletionException e) {
      throw RingSqlException.from(e);
    } finally {
      lock.unlock();
    }
  }

  private Lock acquire(Mutation mutation, Duration timeout) {
    Lock lock = locks.get(Math.floorMod(mutation.key().token(), LOCKS));
    try {
      if (lock.tryLock(TimeUnit.NANOSECONDS.convert(timeout), TimeUnit.NANOSECONDS)) {
        return lock;
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw SqlState.CANCELLED.error(e, "Interrupted while waiting for other conditional writes");
    }
    throw SqlState.TIMEOUT.error(
        "The write to %s was not applied: it timed out behind other conditional writes",
        mutation.table().qualifiedName());
  }
}
