package io.ringsql.server.serve;

import io.ringsql.server.listen.ClientSocket;
import java.time.Duration;
import java.util.HashSet;
import java.util.Iterator;
import java.util.Set;

/**
 * Tracks whether a client is alive. Sockets alone say little, since pools and proxies close them
 * while their client lives on. Any thread may use it.
 */
final class ClientLiveness {
  /** Long enough for a client to replace a closed socket, or to send a few heartbeats. */
  private static final long GRACE_NANOS = Duration.ofSeconds(5).toNanos();

  enum State {
    ALIVE,
    /** Not heard from lately. The client may be dead, or only paused or behind a proxy. */
    SILENT,
    /** Its heartbeats have stopped, and it has hung up all its sockets. */
    GONE
  }

  private final boolean sendsHeartbeats;
  private final Set<ClientSocket> sockets = new HashSet<>();
  private long lastSeen = System.nanoTime();
  private boolean hungUp;

  ClientLiveness(boolean sendsHeartbeats) {
    this.sendsHeartbeats = sendsHeartbeats;
  }

  synchronized void heardOn(ClientSocket socket) {
    if (sockets.add(socket)) {
      forgetClosedSockets();
    }
    lastSeen = System.nanoTime();
  }

  synchronized State state() {
    if (silence().toNanos() < GRACE_NANOS) {
      return State.ALIVE;
    }
    return sendsHeartbeats && sockets.isEmpty() && hungUp ? State.GONE : State.SILENT;
  }

  /**
   * Returns the time since the client was last seen. For a client that sends no heartbeats, that is
   * zero while it has an open socket.
   */
  synchronized Duration silence() {
    forgetClosedSockets();
    return sendsHeartbeats || sockets.isEmpty()
        ? Duration.ofNanos(System.nanoTime() - lastSeen)
        : Duration.ZERO;
  }

  private void forgetClosedSockets() {
    for (Iterator<ClientSocket> each = sockets.iterator(); each.hasNext(); ) {
      ClientSocket socket = each.next();
      if (!socket.isOpen()) {
        each.remove();
        if (socket.closedAt() - lastSeen > 0) {
          lastSeen = socket.closedAt();
          hungUp = socket.hasHungUp();
        }
      }
    }
  }
}
