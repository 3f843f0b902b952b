package io.ringsql.server.serve;

import com.google.common.collect.MapMaker;
import io.ringsql.server.http.RequestHead;
import io.ringsql.server.listen.ClientSocket;
import java.net.InetAddress;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Where a connection comes from. Our driver names its process. For other clients, the connections
 * that were opened on one socket count as one process.
 *
 * @param host the host's quotas. This reference keeps them in the registry's weak map
 * @param heartbeats null for a client that sends none
 */
record ClientOrigin(Quotas host, Quotas process, @Nullable ClientLiveness heartbeats) {
  /** Finds origins. Each entry lasts as long as some connection refers to it. Thread-safe. */
  static final class Registry {
    private final Quotas server;
    private final Map<InetAddress, Quotas> hosts = new MapMaker().weakValues().makeMap();
    private final Map<Object, ClientOrigin> processes = new MapMaker().weakValues().makeMap();

    Registry(Quotas server) {
      this.server = server;
    }

    /** {@code name} is the one that our driver gives its process. */
    ClientOrigin of(ClientSocket socket, @Nullable String name) {
      boolean named = name != null;
      Quotas host = hosts.computeIfAbsent(socket.host(), address -> server.forHost());
      return processes.computeIfAbsent(
          Objects.requireNonNullElse(name, socket),
          process ->
              new ClientOrigin(host, host.forProcess(), named ? new ClientLiveness(true) : null));
    }

    void heartbeat(RequestHead request) {
      ClientOrigin origin = request.process() == null ? null : processes.get(request.process());
      if (origin != null && origin.heartbeats != null) {
        origin.heartbeats.heardOn(request.peer());
      }
    }
  }
}
