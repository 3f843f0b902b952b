package io.ringsql.server.serve;

import io.ringsql.adapter.session.Session;
import io.ringsql.adapter.settings.ClientPolicy;
import io.ringsql.adapter.settings.ConnectionUrl;
import io.ringsql.driver.meta.FramedConnection;
import io.ringsql.driver.meta.OpenConnection;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Every open connection, by its user and the id that its client chose. */
final class Clients implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Clients.class);
  private static final int LONGEST_ID = 128;

  /** A connection, with what each of the two protocols keeps for it. */
  record Client(ServedConnection link, FramedConnection framed, Executions executions) {}

  private record Key(@Nullable String user, String id) {}

  private final ClientPolicy policy;
  private final Caps caps;
  private final Load load;
  private final ScheduledExecutorService timer;
  private final Consumer<Session> onOpen;
  private final Map<Key, Client> open = new ConcurrentHashMap<>();

  Clients(
      ClientPolicy policy,
      Caps caps,
      Load load,
      ScheduledExecutorService timer,
      Consumer<Session> onOpen) {
    this.policy = policy;
    this.caps = caps;
    this.load = load;
    this.timer = timer;
    this.onOpen = onOpen;
  }

  void open(@Nullable String user, @Nullable String id, Map<String, String> properties) {
    if (id == null || id.length() > LONGEST_ID) {
      throw SqlState.CANNOT_CONNECT.error(
          "A connection needs an id of at most %d characters", LONGEST_ID);
    }
    load.checkNotStopping();
    ConnectionUrl url = policy.admit(properties, user);
    load.connections.take(1);
    Session session;
    try {
      session = Session.open(url);
    } catch (RuntimeException e) {
      load.connections.giveBack(1);
      throw e;
    }
    onOpen.accept(session);
    ServedConnection link = new ServedConnection(new OpenConnection(session, timer), load);
    Client client =
        new Client(
            link, new FramedConnection(link, caps.frame()), new Executions(link, caps.frame()));
    if (open.putIfAbsent(new Key(user, id), client) != null) {
      release(client);
      throw SqlState.CANNOT_CONNECT.error("A connection with this id is already open");
    }
  }

  Client find(@Nullable String user, String id) {
    Client client = open.get(new Key(user, id));
    if (client == null) {
      throw SqlState.CONNECTION_CLOSED.error(
          "The server has no such connection: it was closed, was idle for too long, or the server has restarted");
    }
    client.link().touch();
    return client;
  }

  void close(@Nullable String user, String id) {
    Client client = open.remove(new Key(user, id));
    if (client != null) {
      release(client);
    }
  }

  /** Closes what clients seem to have left behind. */
  void expire(Duration cursorIdle) {
    open.forEach(
        (key, client) -> {
          try {
            if (client.link().expireResultsUnreadFor(cursorIdle).compareTo(caps.connectionIdle())
                > 0) {
              drop(key);
            }
          } catch (RuntimeException e) {
            // Otherwise the timer would never run this again.
            LOG.error("Could not close an idle result or connection", e);
          }
        });
  }

  @Override
  public void close() {
    open.keySet().forEach(this::drop);
  }

  private void drop(Key key) {
    try {
      close(key.user(), key.id());
    } catch (RingSqlException e) {
      LOG.warn(
          "A connection's last writes failed, and its client cannot be told: {}", e.state().code());
    }
  }

  private void release(Client client) {
    try {
      client.link().close();
    } finally {
      load.connections.giveBack(1);
    }
  }
}
