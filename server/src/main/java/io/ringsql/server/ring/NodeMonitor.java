package io.ringsql.server.ring;

import static java.util.Objects.requireNonNull;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.ringsql.server.http.HttpListener;
import io.ringsql.server.http.Prometheus;
import io.ringsql.server.http.Reply;
import io.ringsql.server.http.RequestAuthenticator;
import io.ringsql.server.http.RequestHandler;
import io.ringsql.server.http.RequestHead;
import io.ringsql.server.listen.BodyBudget;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.node.Node;
import io.ringsql.storage.node.NodeStats;
import io.ringsql.storage.security.Protection;
import java.time.Instant;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * Serves a node's {@code /metrics} and {@code /health}. It listens before the node starts, so that
 * a wrong address is refused before the ring is changed.
 */
public final class NodeMonitor implements AutoCloseable {
  private static final int DEFAULT_PORT = 9420;

  private static final int MAX_SOCKETS = 32;

  private final PrometheusMeterRegistry registry = Prometheus.newRegistry();
  private final RequestAuthenticator authenticator;
  private final HttpListener listener;
  private volatile @Nullable Node node;

  /** What the meters read, taken once for each scrape. */
  private @Nullable NodeStats latest;

  public NodeMonitor(String listen, Protection protection) {
    this.authenticator = new RequestAuthenticator(protection.users());
    RequestHandler handler =
        new RequestHandler() {
          @Override
          public void screen(RequestHead large) {
            throw SqlState.LIMIT_EXCEEDED.error("/metrics and /health take no body");
          }

          @Override
          public Reply answer(RequestHead request, byte[] body) {
            return route(request);
          }
        };
    this.listener =
        new HttpListener(listen, DEFAULT_PORT, protection, MAX_SOCKETS, new BodyBudget(), handler);
  }

  /** Returns where it listens, as {@code HOST:PORT}. */
  public String address() {
    return listener.address();
  }

  /** Begins to report on a node. Until then it is unavailable, and has only the JVM's meters. */
  public synchronized void watch(Node started) {
    node = started;
    counter(
        "reads.coordinated",
        "Pages that clients asked for",
        now -> now.requests().readsCoordinated());
    counter(
        "writes.coordinated",
        "Batches that clients sent",
        now -> now.requests().writesCoordinated());
    counter("reads.served", "Reads of this node's rows", now -> now.requests().readsServed());
    counter("writes.served", "Writes to this node's rows", now -> now.requests().writesServed());
    gauge("data.bytes", "The size of its rows", now -> now.health().dataBytes());
    gauge("hints.pending", "Writes that it keeps for other nodes", now -> now.hints().pending());
    gauge("hints.bytes", "The size of the pending hints", now -> now.hints().bytes());
    counter("hints.dropped", "Hints that it could not keep", now -> now.hints().dropped());
    gauge("members", "Nodes in the ring", NodeStats::members);
    gauge("members.up", "Nodes that it reaches, itself included", NodeStats::membersUp);
    gauge("epoch", "The number of the newest ring metadata that it has", NodeStats::epoch);
    gauge(
        "disk.fault",
        "1 if its disk is full, failing or damaged",
        now -> now.health().fault() == null ? 0 : 1);
    gauge(
        "clock.skew.seconds",
        "How far its machine's clock is ahead of the ring's time",
        now -> (double) now.health().clockSkew().toMillis() / 1000);
    gauge("leader", "1 if it leads the voters", now -> now.leads() ? 1 : 0);
    gauge(
        "last.repair.timestamp.seconds",
        "When its last whole repair began, or 0",
        NodeMonitor::lastRepair);
  }

  @Override
  public void close() {
    listener.close();
  }

  private Reply route(RequestHead request) {
    if (request.path().equals("/health")) {
      Node watched = node;
      return watched != null && watched.isServing()
          ? Reply.text(200, "ok\n")
          : Reply.text(503, "unavailable\n");
    }
    String user = authenticator.userOf(request);
    if (user != null) {
      requireNonNull(authenticator.users()).checkHasAllRights(user);
    }
    return request.path().equals("/metrics")
        ? scrape()
        : Reply.text(404, "This is a RingSQL node. It serves /health and /metrics here\n");
  }

  private synchronized Reply scrape() {
    Node watched = node;
    if (watched != null) {
      latest = watched.stats();
    }
    return Prometheus.scrape(registry);
  }

  private void gauge(String name, String description, ToDoubleFunction<NodeStats> value) {
    Gauge.builder("ringsql.node." + name, this, monitor -> monitor.read(value))
        .description(description)
        .register(registry);
  }

  private void counter(String name, String description, ToDoubleFunction<NodeStats> value) {
    FunctionCounter.builder("ringsql.node." + name, this, monitor -> monitor.read(value))
        .description(description)
        .register(registry);
  }

  private double read(ToDoubleFunction<NodeStats> value) {
    return latest == null ? 0 : value.applyAsDouble(latest);
  }

  private static double lastRepair(NodeStats stats) {
    Instant last = stats.health().lastRepair();
    return last == null ? 0 : (double) last.getEpochSecond();
  }
}
