package io.ringsql.benchmarks.measure;

import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.HdrHistogram.Histogram;

/**
 * The threads that run a candidate. Each starts its next operation as soon as its last one has
 * ended.
 */
final class WorkerPool implements AutoCloseable {
  private static final Duration OPERATION_TIMEOUT = Duration.ofMinutes(3);
  private static final int LATENCY_DIGITS = 2;

  private final List<Worker> workers = new ArrayList<>();
  private final ExecutorService threads;

  /** Operations a second, and the nanoseconds that each took. */
  record Round(double rate, Histogram latencies) {}

  WorkerPool(Candidate candidate, int size) throws SQLException {
    for (int thread = 0; thread < size; thread++) {
      workers.add(candidate.workers().open(thread, size));
    }
    threads = Executors.newFixedThreadPool(size);
  }

  static Histogram noLatencies() {
    return new Histogram(LATENCY_DIGITS);
  }

  int size() {
    return workers.size();
  }

  /** Operations that are under way when the time is up are finished, and count. */
  Round run(int threadCount, Duration length) throws Exception {
    List<Worker> running = workers.subList(0, threadCount);
    long start = System.nanoTime();
    long end = start + length.toNanos();
    List<Callable<Histogram>> tasks = new ArrayList<>();
    running.forEach(worker -> tasks.add(() -> repeat(worker, end)));
    List<Future<Histogram>> finished =
        threads.invokeAll(tasks, length.plus(OPERATION_TIMEOUT).toNanos(), TimeUnit.NANOSECONDS);
    long elapsed = System.nanoTime() - start;

    Histogram latencies = noLatencies();
    for (Future<Histogram> task : finished) {
      latencies.add(task.get());
    }
    for (Worker worker : running) {
      worker.checkRound();
    }
    return new Round(latencies.getTotalCount() * 1e9 / elapsed, latencies);
  }

  private static Histogram repeat(Worker worker, long end) throws Exception {
    Histogram latencies = noLatencies();
    long now = System.nanoTime();
    do {
      long before = now;
      worker.run();
      now = System.nanoTime();
      latencies.recordValue(now - before);
    } while (now - end < 0);
    return latencies;
  }

  @Override
  public void close() throws SQLException {
    threads.shutdownNow();
    for (Worker worker : workers) {
      worker.close();
    }
  }
}
