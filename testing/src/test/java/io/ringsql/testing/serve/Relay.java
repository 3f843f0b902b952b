package io.ringsql.testing.serve;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Stands between a client and a server, as a proxy does, and can close every socket. */
final class Relay implements AutoCloseable {
  private final InetAddress loopback = InetAddress.getLoopbackAddress();
  private final ServerSocket port = new ServerSocket(0, 50, loopback);
  private final Queue<Socket> sockets = new ConcurrentLinkedQueue<>();
  private final ExecutorService threads = Executors.newCachedThreadPool();

  Relay(TestServer server) throws IOException {
    int target = URI.create("//" + server.server.address()).getPort();
    Future<?> unused =
        threads.submit(
            () -> {
              while (true) {
                connect(port.accept(), target);
              }
            });
  }

  String address() {
    return loopback.getHostAddress() + ":" + port.getLocalPort();
  }

  /** Closes the sockets that are open now. New ones can follow. */
  synchronized void cut() throws IOException {
    for (Socket socket = sockets.poll(); socket != null; socket = sockets.poll()) {
      socket.close();
    }
  }

  /** To the server, this is the client's death. */
  @Override
  public synchronized void close() throws IOException {
    port.close();
    cut();
    threads.shutdown();
  }

  private synchronized void connect(Socket caller, int target) throws IOException {
    // An accept that was under way can still succeed.
    if (port.isClosed()) {
      caller.close();
      return;
    }
    Socket callee = new Socket(loopback, target);
    sockets.addAll(List.of(caller, callee));
    carry(caller, callee);
    carry(callee, caller);
  }

  private void carry(Socket from, Socket to) {
    Future<?> unused =
        threads.submit(
            () -> {
              try (to) {
                return from.getInputStream().transferTo(to.getOutputStream());
              }
            });
  }
}
