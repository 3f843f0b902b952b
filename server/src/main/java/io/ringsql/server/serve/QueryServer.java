package io.ringsql.server.serve;

import com.google.common.util.concurrent.Uninterruptibles;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.ringsql.adapter.session.Session;
import io.ringsql.adapter.session.settings.ClientPolicy;
import io.ringsql.server.http.HttpListener;
import io.ringsql.server.http.RequestAuthenticator;
import io.ringsql.server.http.RequestHandler;
import io.ringsql.server.listen.BodyBudget;
import io.ringsql.server.postgres.PostgresListener;
import io.ringsql.storage.security.Protection;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A running server in front of one store. */
public final class QueryServer implements AutoCloseable {
  public static final int DEFAULT_PORT = 8765;

  /** A stopping server does not wait for a result or a transaction that nobody is using. */
  private static final Duration CURSOR_IDLE_WHILE_STOPPING = Duration.ofSeconds(3);

  private static final Duration STOP_POLL = Duration.ofMillis(20);
  private static final Duration MAX_EXPIRY_INTERVAL = Duration.ofSeconds(1);

  /**
   * A connection uses one socket for requests, one to cancel and one for heartbeats. The spare
   * sockets are for monitoring.
   */
  private static final int SOCKETS_PER_CONNECTION = 3;

  private static final int SPARE_SOCKETS = 32;

  private final ServerLimits serverLimits;
  private final RunningStatements running;

  /** An idle session that keeps the store's client, plans and history alive between clients. */
  private final Session store;

  private final ScheduledThreadPoolExecutor timer =
      new ScheduledThreadPoolExecutor(2, new DefaultThreadFactory("ringsql-timer", true));
  private final ServerMetrics metrics;
  private final Clients clients;
  private final HttpListener listener;
  private final @Nullable PostgresListener postgres;
  private final RefreshSchedule schedule;

  /** Starts a server that has no port for PostgreSQL's protocol. */
  public QueryServer(
      ClientPolicy policy, String listen, Protection protection, ServerLimits serverLimits) {
    this(policy, listen, null, protection, serverLimits);
  }

  /** Returns once the store has answered, and each address that is given takes requests. */
  public QueryServer(
      ClientPolicy policy,
      String listen,
      @Nullable String listenForPostgres,
      Protection protection,
      ServerLimits serverLimits) {
    this.serverLimits = serverLimits;
    this.running = new RunningStatements();
    this.metrics = new ServerMetrics();
    this.clients =
        new Clients(
            policy.withUsers(protection.users()), serverLimits, running, timer, metrics::record);
    metrics.watch(clients);
    this.store = Session.open(policy.served());
    int sockets = serverLimits.connections() * SOCKETS_PER_CONNECTION + SPARE_SOCKETS;
    BodyBudget budget = new BodyBudget();
    try {
      RequestHandler routes =
          new Routes(
              new RequestAuthenticator(protection.users()), clients, metrics, this::checkHealth);
      this.listener = new HttpListener(listen, DEFAULT_PORT, protection, sockets, budget, routes);
    } catch (RuntimeException e) {
      store.close();
      throw e;
    }
    try {
      this.postgres =
          listenForPostgres == null
              ? null
              : new PostgresListener(
                  listenForPostgres,
                  protection,
                  serverLimits.connections(),
                  budget,
                  timer,
                  clients::open);
    } catch (RuntimeException e) {
      listener.close();
      store.close();
      throw e;
    }
    this.schedule = new RefreshSchedule(store, metrics);
    timer.setRemoveOnCancelPolicy(true);
    long pause =
        Collections.min(
                List.of(
                    serverLimits.cursorIdle(), serverLimits.connectionIdle(), MAX_EXPIRY_INTERVAL))
            .toMillis();
    Future<?> unused =
        timer.scheduleWithFixedDelay(
            () -> clients.expire(serverLimits.cursorIdle()), pause, pause, TimeUnit.MILLISECONDS);
  }

  /** Returns where it listens, as {@code HOST:PORT}. */
  public String address() {
    return listener.address();
  }

  /** Returns where it listens for PostgreSQL's protocol, as {@code HOST:PORT}, if it does. */
  public Optional<String> postgresAddress() {
    return Optional.ofNullable(postgres).map(PostgresListener::address);
  }

  /** Logs each statement from now on that takes at least this long. */
  public void logSlowStatements(Duration threshold) {
    metrics.logSlowStatements(threshold);
  }

  private void checkHealth() {
    running.checkNotStopping();
    store.schema();
  }

  /** Refuses new work, lets statements and transactions finish and rows be read, and then stops. */
  @Override
  public void close() {
    running.stop();
    long deadline = System.nanoTime() + serverLimits.stopGrace().toNanos();
    while ((!running.isIdle()
            || clients.quotas().cursors().used() > 0
            || clients.openTransactions() > 0)
        && System.nanoTime() - deadline < 0) {
      clients.expire(CURSOR_IDLE_WHILE_STOPPING);
      Uninterruptibles.sleepUninterruptibly(STOP_POLL);
    }
    try (store;
        schedule;
        listener;
        postgres) {
      clients.close();
    } finally {
      timer.shutdownNow();
    }
  }
}
