package io.ringsql.benchmarks.measure;

import java.sql.SQLException;

/** One thread's share of a candidate's work. */
public interface Worker extends AutoCloseable {
  /** Does one operation, and throws if its answer is wrong. */
  void run() throws Exception;

  /** Checks the effect of the round that has just ended. It is not timed. */
  default void checkRound() throws Exception {}

  @Override
  default void close() throws SQLException {}

  /** Opens the worker of one thread. Threads are numbered from 0. */
  interface Source {
    Worker open(int thread, int threads) throws SQLException;
  }
}
