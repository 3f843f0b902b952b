package io.ringsql.server.serve;

import io.ringsql.adapter.session.Session;
import io.ringsql.adapter.session.history.FinishedStatement;
import io.ringsql.adapter.session.settings.ClientPolicy;
import io.ringsql.adapter.session.settings.ConnectionUrl;
import io.ringsql.adapter.session.settings.Property;
import io.ringsql.adapter.session.settings.Protocol;
import io.ringsql.driver.link.FrameLimit;
import io.ringsql.driver.link.TransactionState;
import io.ringsql.driver.local.LocalConnection;
import io.ringsql.server.http.RequestHead;
import io.ringsql.server.listen.ClientSocket;
import io.ringsql.server.postgres.ClientSession;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Every open connection of every port, by its protocol, its user and its id.
 *
 * <p>A client that is known to be dead loses its connections at once. A client that is only silent
 * may still be alive, so its resources are freed only when another client needs them.
 */
final class Clients implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Clients.class);
  private static final int MAX_ID_LENGTH = 128;

  /**
   * A connection, its client, and its state for Avatica's protocol or for our extension.
   *
   * @param onDrop tells a client with a socket of its own that the server has closed the connection
   */
  record Client(
      ServedConnection link,
      ClientOrigin origin,
      ClientLiveness liveness,
      @Nullable StockConnection stock,
      Executions executions,
      Runnable onDrop) {}

  private record Key(Protocol protocol, @Nullable String user, String id) {
    Key(@Nullable String user, String id) {
      this(Protocol.JDBC, user, id);
    }
  }

  private record Opened(Session session, ServedConnection link) {}

  private record Silent(Key key, ServedConnection link, Duration silence) {}

  private final ClientPolicy policy;
  private final ServerLimits serverLimits;
  private final RunningStatements running;
  private final ScheduledExecutorService timer;
  private final Consumer<FinishedStatement> onFinished;
  private final Quotas quotas;
  private final ClientOrigin.Registry origins;
  private final Map<Key, Client> open = new ConcurrentHashMap<>();
  private final AtomicLong sockets = new AtomicLong();
  private final AtomicBoolean memoryRanOut = new AtomicBoolean();

  Clients(
      ClientPolicy policy,
      ServerLimits serverLimits,
      RunningStatements running,
      ScheduledExecutorService timer,
      Consumer<FinishedStatement> onFinished) {
    this.policy = policy;
    this.serverLimits = serverLimits;
    this.running = running;
    this.timer = timer;
    this.onFinished = onFinished;
    this.quotas = Quotas.ofServer(serverLimits, this::makeRoom);
    this.origins = new ClientOrigin.Registry(quotas);
  }

  /** Returns the quotas of the whole server. */
  Quotas quotas() {
    return quotas;
  }

  FrameLimit frameLimit() {
    return serverLimits.frame();
  }

  /** Says whether the server's URL names a zone for the clients that give none. */
  boolean haveDefaultZone() {
    return policy.served().sessionProperties().containsKey(Property.TIME_ZONE);
  }

  /** Opens a connection for our own client. */
  void open(RequestHead request, @Nullable String user, String id, Map<String, String> properties) {
    open(request, user, id, properties, (session, link) -> null);
  }

  void open(
      RequestHead request,
      @Nullable String user,
      @Nullable String id,
      Map<String, String> properties,
      BiFunction<Session, ServedConnection, @Nullable StockConnection> asStock) {
    if (id == null || id.length() > MAX_ID_LENGTH) {
      throw SqlState.CANNOT_CONNECT.error(
          "A connection needs an id of at most %d characters", MAX_ID_LENGTH);
    }
    ClientOrigin origin = origins.of(request.peer(), request.process());
    open(new Key(user, id), origin, request.peer(), properties, asStock, () -> {});
  }

  /** Opens a connection of PostgreSQL's protocol, which ends with its socket. */
  ClientSession open(ClientSocket socket, @Nullable String user, Runnable onDrop) {
    Key key = new Key(Protocol.POSTGRES, user, Long.toString(sockets.incrementAndGet()));
    Opened opened =
        open(key, origins.of(socket, null), socket, Map.of(), (session, link) -> null, onDrop);
    return new ServedSession(opened.session(), opened.link(), () -> discard(key));
  }

  private Opened open(
      Key key,
      ClientOrigin origin,
      ClientSocket socket,
      Map<String, String> properties,
      BiFunction<Session, ServedConnection, @Nullable StockConnection> asStock,
      Runnable onDrop) {
    running.checkNotStopping();
    ConnectionUrl url = policy.admit(properties, key.user(), key.protocol());
    ClientLiveness liveness =
        Objects.requireNonNullElse(origin.heartbeats(), new ClientLiveness(false));
    liveness.heardOn(socket);
    Quotas its = origin.process().forConnection();
    its.connections().take(1);
    Session session;
    try {
      session = Session.open(url);
    } catch (RuntimeException e) {
      its.connections().giveBack(1);
      throw e;
    }
    session.drawOn(its.memory());
    session.observe(
        statement -> {
          if (statement.failure() == SqlState.OUT_OF_MEMORY) {
            memoryRanOut.set(true);
          }
        });
    session.observe(onFinished);
    // PostgreSQL's port limits the statements that have names, so that a client can always close
    // some.
    int statements =
        key.protocol() == Protocol.JDBC
            ? ServerLimits.STATEMENTS_PER_CONNECTION
            : Integer.MAX_VALUE;
    ServedConnection link =
        new ServedConnection(new LocalConnection(session, timer), running, its, statements);
    try {
      Client client =
          new Client(
              link,
              origin,
              liveness,
              asStock.apply(session, link),
              new Executions(link, serverLimits.frame()),
              onDrop);
      if (open.putIfAbsent(key, client) != null) {
        throw SqlState.CANNOT_CONNECT.error("A connection with this id is already open");
      }
      return new Opened(session, link);
    } catch (RuntimeException e) {
      release(link);
      throw e;
    }
  }

  Client find(RequestHead request, @Nullable String user, String id) {
    return lookUp(request, user, id).orElseThrow(Clients::missingError);
  }

  Optional<Client> lookUp(RequestHead request, @Nullable String user, String id) {
    Client client = open.get(new Key(user, id));
    if (client != null) {
      client.liveness().heardOn(request.peer());
      client.link().touch();
    }
    return Optional.ofNullable(client);
  }

  static RingSqlException missingError() {
    return SqlState.CONNECTION_CLOSED.error(
        "The server has no such connection: it was closed, was idle for too long, had lost its client, or the server has restarted");
  }

  void heartbeat(RequestHead request) {
    origins.heartbeat(request);
  }

  /** Says whether there was such a connection. */
  boolean close(@Nullable String user, String id) {
    Client client = open.remove(new Key(user, id));
    if (client != null) {
      release(client.link());
    }
    return client != null;
  }

  long openTransactions() {
    return open.values().stream().filter(client -> client.link().transaction().isOpen()).count();
  }

  /**
   * Closes the results and connections that clients seem to have abandoned. A transaction is ended
   * only with its connection, so that its client cannot go on as if it were intact.
   *
   * @param cursorIdle how long a result may go unread, and a connection with a transaction unused
   */
  void expire(Duration cursorIdle) {
    boolean needsMemory = memoryRanOut.getAndSet(false);
    open.forEach(
        (key, client) -> {
          try {
            expire(key, client, cursorIdle, needsMemory);
          } catch (RuntimeException e) {
            // An exception would cancel the timer's periodic task.
            LOG.error("Could not close an idle result or connection", e);
          }
        });
  }

  private void expire(Key key, Client client, Duration cursorIdle, boolean needsMemory) {
    ClientLiveness.State state = client.liveness().state();
    if (state == ClientLiveness.State.GONE) {
      dropUnlessWriting(key, client.link());
    } else if (state == ClientLiveness.State.SILENT
        && (needsMemory || client.liveness().silence().compareTo(serverLimits.cursorIdle()) > 0)) {
      client.link().endQueries();
      if (client.link().transaction() == TransactionState.HOLDS_WRITES) {
        dropUnlessWriting(key, client.link());
      }
    }
    Duration idle = client.link().expireResultsUnreadFor(cursorIdle);
    if (idle.compareTo(serverLimits.connectionIdle()) > 0
        || (idle.compareTo(cursorIdle) > 0 && client.link().transaction().isOpen())) {
      drop(key);
    }
  }

  /**
   * Frees the resources of silent clients, the longest silent first, until {@code quota} has {@code
   * amount} free.
   */
  private void makeRoom(Quota quota, int amount) {
    List<Silent> silent = new ArrayList<>();
    open.forEach(
        (key, client) -> {
          if (client.liveness().state() != ClientLiveness.State.ALIVE) {
            silent.add(new Silent(key, client.link(), client.liveness().silence()));
          }
        });
    silent.sort(Comparator.comparing(Silent::silence).reversed());
    for (Silent client : silent) {
      Quotas held = client.link().quotas();
      if (quota.hasFree(amount)) {
        return;
      } else if (held.cursors().isWithin(quota)) {
        client.link().endQueries();
      } else if (held.connections().isWithin(quota)
          || (held.sqlText().isWithin(quota) && held.sqlText().used() > 0)) {
        dropUnlessWriting(client.key(), client.link());
      }
    }
  }

  /** Closes a connection, unless it is running a write, which must not be left half applied. */
  private void dropUnlessWriting(Key key, ServedConnection link) {
    link.endQueries();
    if (!link.isWriting()) {
      drop(key);
    }
  }

  @Override
  public void close() {
    open.keySet().forEach(this::drop);
  }

  /** Closes a connection without its client having asked. */
  void drop(@Nullable String user, String id) {
    drop(new Key(user, id));
  }

  private void drop(Key key) {
    Client client = open.get(key);
    if (client != null) {
      client.onDrop().run();
      discard(key);
    }
  }

  /** Closes a connection whose client cannot be told of a failure. */
  private void discard(Key key) {
    Client client = open.remove(key);
    try {
      if (client != null) {
        release(client.link());
      }
    } catch (RingSqlException e) {
      LOG.warn(
          "A connection was closed with writes that failed or were not committed: {}",
          e.state().code());
    }
  }

  private static void release(ServedConnection link) {
    try {
      link.close();
    } finally {
      link.quotas().connections().giveBack(1);
    }
  }
}
