package io.ringsql.benchmarks.client;

import io.ringsql.benchmarks.data.KeySpace;
import io.ringsql.benchmarks.measure.Worker;
import java.sql.SQLException;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** Writes new values to one thread's keys, and reads the last of each round back. */
abstract class PointWriter implements Worker {
  private final KeySpace keys;
  private final int thread;
  private final int threads;
  private int lastKey;
  private String lastValue = "";

  PointWriter(KeySpace keys, int thread, int threads) {
    this.keys = keys;
    this.thread = thread;
    this.threads = threads;
  }

  abstract void write(int key, String value) throws SQLException;

  abstract @Nullable String read(int key) throws SQLException;

  @Override
  public final void run() throws SQLException {
    lastKey = keys.anyOf(thread, threads);
    lastValue = KeySpace.value(ThreadLocalRandom.current().nextLong());
    write(lastKey, lastValue);
  }

  @Override
  public final void checkRound() throws SQLException {
    if (!lastValue.equals(read(lastKey))) {
      throw new IllegalStateException("The write to key " + lastKey + " was lost");
    }
  }
}
