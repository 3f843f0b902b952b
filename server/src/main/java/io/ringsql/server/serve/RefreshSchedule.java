package io.ringsql.server.serve;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import com.google.common.util.concurrent.Uninterruptibles;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.ringsql.adapter.session.Session;
import io.ringsql.adapter.session.SummaryUpkeep;
import io.ringsql.adapter.type.runtime.Cancellation;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.schema.Schema;
import io.ringsql.storage.schema.Summary;
import io.ringsql.tools.cells.UnfinishedMark;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs REFRESH EVERY. Every server does, and the schema lets one of them begin each refresh. */
final class RefreshSchedule implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger("ringsql.summaries");
  private static final Duration TICK = Duration.ofMillis(500);

  /** An idle client of a ring hears of a new summary only by asking. */
  private static final int TICKS_PER_POLL = 20;

  private static final int REFRESHES_AT_ONCE = 4;
  private static final Duration STOP_WAIT = Duration.ofSeconds(10);

  /** A failure that the store could not note must not be repeated at each tick. */
  private static final Duration MAX_FAILURE_PAUSE = Duration.ofSeconds(10);

  private final SummaryUpkeep upkeep;
  private final ServerMetrics metrics;
  private final Cancellation stop = new Cancellation();
  private final ScheduledThreadPoolExecutor threads =
      new ScheduledThreadPoolExecutor(
          1 + REFRESHES_AT_ONCE,
          new DefaultThreadFactory("ringsql-refresh", true),
          new ThreadPoolExecutor.DiscardPolicy());
  private final Semaphore free = new Semaphore(REFRESHES_AT_ONCE);

  /** By qualified name: the summaries that this server works on, or pauses after a failure. */
  private final Set<String> busy = ConcurrentHashMap.newKeySet();

  /** By qualified name: each summary as this server's last refresh of it left it. */
  private final Map<String, Summary> refreshed = new ConcurrentHashMap<>();

  // Only ticks use these.
  private Set<Summary> dueBefore = Set.of();
  private long ticks;

  RefreshSchedule(Session session, ServerMetrics metrics) {
    this.upkeep = new SummaryUpkeep(session);
    this.metrics = metrics;
    threads.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
    metrics.watch(upkeep);
    if (!session.isReadOnly()) {
      var unused =
          threads.scheduleWithFixedDelay(
              this::tick, TICK.toMillis(), TICK.toMillis(), TimeUnit.MILLISECONDS);
    }
  }

  private void tick() {
    try {
      Schema schema =
          ++ticks % TICKS_PER_POLL == 0 ? upkeep.session().schema() : upkeep.knownSchema();
      List<Summary> scheduled =
          schema
              .summaries()
              .filter(each -> each.refreshEvery() != null && !isBeingLoaded(each, schema))
              .sorted(
                  Comparator.comparing(
                      Summary::asOf, Comparator.nullsFirst(Comparator.naturalOrder())))
              .toList();
      Set<Summary> due = new HashSet<>();
      for (Summary summary : scheduled) {
        Instant now = upkeep.now();
        if (RefreshTimes.isDue(summary, now)) {
          due.add(summary);
          // The statement that has just made a summary gets a tick's time to begin filling it.
          if (summary.isFilled() || dueBefore.contains(summary)) {
            start(summary, this::refresh);
          }
        } else if (RefreshTimes.hasRetiredLongEnough(summary, now)) {
          start(summary, upkeep::dropRetired);
        }
      }
      dueBefore = due;
    } catch (RuntimeException e) {
      LOG.debug("Cannot look for summaries to refresh", e);
    }
  }

  /** A restore or a copy fills the summary itself, and the tables under it are not yet whole. */
  private static boolean isBeingLoaded(Summary summary, Schema schema) {
    return UnfinishedMark.allIn(schema)
        .anyMatch(mark -> mark.isOfRestore() || mark.isOfCopy(summary.keyspace()));
  }

  private void start(Summary summary, Consumer<Summary> work) {
    if (!busy.contains(summary.qualifiedName()) && free.tryAcquire()) {
      busy.add(summary.qualifiedName());
      threads.execute(() -> run(summary, work));
    }
  }

  private void run(Summary summary, Consumer<Summary> work) {
    Duration pause = Duration.ZERO;
    try {
      work.accept(summary);
    } catch (RuntimeException e) {
      pause = Comparators.min(MAX_FAILURE_PAUSE, requireNonNull(summary.refreshEvery()));
      noteFailure(summary, RingSqlException.from(e));
    } finally {
      free.release();
      var unused =
          threads.schedule(
              () -> busy.remove(summary.qualifiedName()), pause.toMillis(), TimeUnit.MILLISECONDS);
    }
  }

  private void refresh(Summary summary) {
    if (upkeep.refresh(summary, stop)) {
      metrics.countRefresh(true);
      upkeep
          .knownSchema()
          .findSummary(summary.keyspace(), summary.name())
          .ifPresent(now -> refreshed.put(now.qualifiedName(), now));
    }
  }

  private void noteFailure(Summary summary, RingSqlException failure) {
    if (failure.state() != SqlState.CANCELLED
        && upkeep.knownSchema().findSummary(summary.keyspace(), summary.name()).isPresent()) {
      metrics.countRefresh(false);
      LOG.warn(
          "{}",
          ServerMetrics.oneLine(
              "The refresh of " + summary.qualifiedName() + " failed: " + failure.getMessage()));
    }
  }

  /** Cancels running refreshes, and drops old rows now, as no server may be left to do that. */
  @Override
  public void close() {
    stop.cancel();
    threads.shutdown();
    if (!Uninterruptibles.awaitTerminationUninterruptibly(threads, STOP_WAIT)) {
      LOG.warn("A refresh did not stop in time. The next one drops what it has written");
    }
    try {
      refreshed.values().forEach(upkeep::dropRetired);
    } catch (RingSqlException e) {
      LOG.warn("The old rows of a summary stay until its next refresh", e);
    }
  }
}
