package io.ringsql.testing.serve;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.UnaryOperator;

/** Stands between a client and a server, as a proxy does, and can lose sockets and answers. */
final class Relay implements AutoCloseable {
  private final InetAddress loopback = InetAddress.getLoopbackAddress();
  private final ServerSocket port = new ServerSocket(0, 50, loopback);
  private final Queue<Socket> sockets = new ConcurrentLinkedQueue<>();
  private final ExecutorService threads = Executors.newCachedThreadPool();

  private final AtomicReference<Loss> planned = new AtomicReference<>();
  private final AtomicInteger lost = new AtomicInteger();
  private volatile int target;
  private volatile UnaryOperator<String> edit = UnaryOperator.identity();

  /** The loss of the answer to the next request that holds {@code word}, in any letter case. */
  private record Loss(String word, boolean waitsForAnswer, Callable<?> meanwhile) {}

  Relay(TestServer server) throws IOException {
    pointTo(server);
    Future<?> unused =
        threads.submit(
            () -> {
              while (true) {
                connect(port.accept());
              }
            });
  }

  String address() {
    return loopback.getHostAddress() + ":" + port.getLocalPort();
  }

  void pointTo(TestServer server) {
    target = URI.create("//" + server.server.address()).getPort();
  }

  /** Connects with Avatica's own driver. */
  Connection stock(String serialization, String options) throws SQLException {
    return TestServer.stockAt(address(), serialization, options, Map.of());
  }

  /** Has the server answer a request, and then closes the socket in place of passing that on. */
  void loseAnswerTo(String word) {
    loseAnswerTo(word, () -> null);
  }

  void loseAnswerTo(String word, Callable<?> beforeClosing) {
    planned.set(new Loss(word, true, beforeClosing));
  }

  /** Closes a request's socket as soon as the server has been sent it. */
  void cutAfter(String word) {
    planned.set(new Loss(word, false, () -> null));
  }

  int answersLost() {
    return lost.get();
  }

  void dropCookies() {
    edit = request -> request.replace("\r\nCookie:", "\r\nDropped:");
  }

  /** Passes on a cookie of its own, as a load balancer may, and none of the server's. */
  void replaceCookies() {
    edit = request -> request.replace("\r\nCookie:", "\r\nCookie: route=1\r\nDropped:");
  }

  /** Says, as a proxy in front of other machines would, that it has passed each request on. */
  void showItself() {
    edit = request -> request.replace("\r\nHost:", "\r\nVia: 1.1 relay\r\nHost:");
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

  private synchronized void connect(Socket caller) throws IOException {
    // An accept that was under way can still succeed.
    if (port.isClosed()) {
      caller.close();
      return;
    }
    Socket callee = new Socket(loopback, target);
    sockets.addAll(List.of(caller, callee));
    AtomicReference<Loss> due = new AtomicReference<>();
    carry(caller, callee, request -> passRequest(request, callee, due));
    carry(callee, caller, answer -> passAnswer(answer, caller, due.get()));
  }

  private boolean passRequest(String part, Socket server, AtomicReference<Loss> due)
      throws IOException {
    Loss loss = planned.get();
    if (loss != null && part.toLowerCase(Locale.ROOT).contains(loss.word())) {
      due.set(planned.getAndSet(null));
      lost.incrementAndGet();
    }
    server.getOutputStream().write(edit.apply(part).getBytes(ISO_8859_1));
    return due.get() == null || due.get().waitsForAnswer();
  }

  private static boolean passAnswer(String part, Socket client, Loss due) throws Exception {
    if (due == null) {
      client.getOutputStream().write(part.getBytes(ISO_8859_1));
    } else {
      due.meanwhile().call();
    }
    return due == null;
  }

  private interface Passer {
    /** Says whether the sockets stay open. */
    boolean pass(String bytes) throws Exception;
  }

  private void carry(Socket from, Socket to, Passer passer) {
    Future<?> unused =
        threads.submit(
            () -> {
              try (to;
                  from) {
                byte[] buffer = new byte[1 << 16];
                int length;
                do {
                  length = from.getInputStream().read(buffer);
                } while (length > 0 && passer.pass(new String(buffer, 0, length, ISO_8859_1)));
                return null;
              }
            });
  }
}
