package io.ringsql.server.serve;

import io.ringsql.server.http.RemoteEnd;
import java.time.Duration;
import java.util.HashSet;
import java.util.Iterator;
import java.util.Set;

/**
 * What the server can tell of whether a client is alive. Sockets alone say little, since pools and
 * proxies close them while their client lives on. Any thread may use it.
 */
final class Presence {
  /** Long enough for a new socket after the last was cut, and for a few heartbeats. */
  private static final long GRACE_NANOS = Duration.ofSeconds(5).toNanos();

  enum State {
    PRESENT,
    /** It may be dead, or only paused or behind a proxy. */
    SILENT,
    /** Its heartbeats have stopped, and it has hung up all its sockets. */
    GONE
  }

  private final boolean sendsHeartbeats;
  private final Set<RemoteEnd> sockets = new HashSet<>();
  private long lastSign = System.nanoTime();
  private boolean hungUp;

  Presence(boolean sendsHeartbeats) {
    this.sendsHeartbeats = sendsHeartbeats;
  }

  synchronized void heardOn(RemoteEnd socket) {
    if (sockets.add(socket)) {
      forgetClosedSockets();
    }
    lastSign = System.nanoTime();
  }

  synchronized State state() {
    if (silence().toNanos() < GRACE_NANOS) {
      return State.PRESENT;
    }
    return sendsHeartbeats && sockets.isEmpty() && hungUp ? State.GONE : State.SILENT;
  }

  /** Returns for how long there has been no sign of life. Without heartbeats, a socket is one. */
  synchronized Duration silence() {
    forgetClosedSockets();
    return sendsHeartbeats || sockets.isEmpty()
        ? Duration.ofNanos(System.nanoTime() - lastSign)
        : Duration.ZERO;
  }

  private void forgetClosedSockets() {
    for (Iterator<RemoteEnd> each = sockets.iterator(); each.hasNext(); ) {
      RemoteEnd socket = each.next();
      if (!socket.isOpen()) {
        each.remove();
        if (socket.closedAt() - lastSign > 0) {
          lastSign = socket.closedAt();
          hungUp = socket.hasHungUp();
        }
      }
    }
  }
}
