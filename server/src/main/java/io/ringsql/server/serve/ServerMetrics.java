package io.ringsql.server.serve;

import static java.util.Objects.requireNonNull;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Timer;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.ringsql.adapter.session.SummaryUpkeep;
import io.ringsql.adapter.session.history.FinishedStatement;
import io.ringsql.adapter.session.history.Verdict;
import io.ringsql.server.http.Prometheus;
import io.ringsql.server.http.Reply;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What an operator sees of the clients' statements: meters for all, and a log line for each that
 * scans or is slow.
 */
final class ServerMetrics {
  private static final Logger LOG = LoggerFactory.getLogger("ringsql.scans");
  private static final Logger SLOW = LoggerFactory.getLogger("ringsql.slow");
  private static final Duration[] BUCKETS =
      LongStream.of(1, 5, 25, 100, 500, 2_500, 10_000, 60_000)
          .mapToObj(Duration::ofMillis)
          .toArray(Duration[]::new);

  private final PrometheusMeterRegistry registry = Prometheus.newRegistry();
  private final Map<Verdict, Timer> statements = new EnumMap<>(Verdict.class);
  private final Counter rows =
      Counter.builder("ringsql.rows").description("Rows returned or changed").register(registry);

  private final Counter refreshes = refreshCounter("succeeded");
  private final Counter failedRefreshes = refreshCounter("failed");

  private volatile @Nullable SlowLog slowLog;

  void logSlowStatements(Duration threshold) {
    slowLog = new SlowLog(threshold);
  }

  /** Registers gauges for how much of the server's quotas is in use. */
  void watch(Clients clients) {
    Quotas server = clients.quotas();
    Gauge.builder("ringsql.transactions", clients::openTransactions)
        .description("Open transactions")
        .register(registry);
    Gauge.builder("ringsql.connections", server.connections()::used)
        .description("Open connections")
        .register(registry);
    Gauge.builder("ringsql.cursors", server.cursors()::used)
        .description("Queries that are running or have rows left")
        .register(registry);
  }

  /** Registers a gauge that every server of a store gives alike. */
  void watch(SummaryUpkeep upkeep) {
    Gauge.builder(
            "ringsql.summaries.failing",
            () ->
                upkeep
                    .knownSchema()
                    .summaries()
                    .filter(each -> each.state().failure() != null)
                    .count())
        .description("Summaries whose last refresh failed")
        .register(registry);
  }

  void countRefresh(boolean succeeded) {
    (succeeded ? refreshes : failedRefreshes).increment();
  }

  private Counter refreshCounter(String outcome) {
    return Counter.builder("ringsql.refreshes")
        .description("Scheduled refreshes of summaries that this server ran")
        .tag("outcome", outcome)
        .register(registry);
  }

  /** A line break in the text would forge a line of the log. */
  static String oneLine(String text) {
    return text.replaceAll("[\\p{Cc}\\p{Zl}\\p{Zp}]+", " ");
  }

  ServerMetrics() {
    for (Verdict verdict : Verdict.values()) {
      statements.put(
          verdict,
          Timer.builder("ringsql.statements")
              .description("Finished statements, by the guard's verdict")
              .tag("verdict", verdict.label())
              .serviceLevelObjectives(BUCKETS)
              .register(registry));
    }
  }

  Reply scrape() {
    return Prometheus.scrape(registry);
  }

  void record(FinishedStatement statement) {
    requireNonNull(statements.get(statement.verdict())).record(statement.elapsed());
    rows.increment((double) statement.rows());
    if (statement.failure() != null) {
      registry.counter("ringsql.failures", "sqlstate", statement.failure().code()).increment();
    }
    SlowLog slow = slowLog;
    if (slow != null) {
      slow.lineFor(statement).ifPresent(SLOW::warn);
    }
    if (statement.verdict() != Verdict.PASSED) {
      LOG.warn(
          "Scan {} for {}: {}",
          statement.verdict().label(),
          Objects.requireNonNullElse(statement.user(), "a client"),
          oneLine(statement.text()));
    }
  }
}
