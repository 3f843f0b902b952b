package io.ringsql.storage.ring.socket;

import static io.ringsql.storage.Failures.assertFails;
import static io.ringsql.storage.ring.socket.Sockets.GREETING_BYTES;
import static io.ringsql.storage.ring.socket.Sockets.addressOf;
import static io.ringsql.storage.ring.socket.Sockets.dial;
import static io.ringsql.storage.ring.socket.Sockets.freeAddress;
import static io.ringsql.storage.ring.socket.Sockets.serverSocket;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.storage.Store;
import io.ringsql.storage.StoreTarget;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.key.TokenRange;
import io.ringsql.storage.ring.metadata.Metadata;
import io.ringsql.storage.ring.placement.Address;
import io.ringsql.storage.ring.placement.Member;
import io.ringsql.storage.ring.protocol.MessageCodec;
import io.ringsql.storage.ring.protocol.Request;
import io.ringsql.storage.ring.protocol.Response;
import io.ringsql.storage.ring.transport.Deadline;
import io.ringsql.storage.ring.transport.QuorumCall;
import io.ringsql.storage.ring.transport.Service;
import io.ringsql.storage.schema.Schema;
import io.ringsql.storage.security.Protection;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SocketTest {
  private static final Duration TIMEOUT = Duration.ofSeconds(30);
  private static final UUID CLUSTER = new UUID(1, 2);

  private final EventLoops loops = new EventLoops("socket-test", 1);
  private final SocketTransport transport =
      new SocketTransport(loops, Credentials.ofNode(Protection.NONE), CLUSTER);

  @AfterEach
  void stop() {
    transport.close();
    loops.close();
  }

  @Test
  void answersFindTheirRequestsInAnyOrder() throws IOException {
    CompletableFuture<Void> firstMayEnd = new CompletableFuture<>();
    Address node =
        listen(
            (request, deadline) -> {
              byte[] echo = ((Request.Propose) request).command();
              return (echo.length == 0 ? firstMayEnd : CompletableFuture.completedFuture(null))
                  .thenApply(ready -> new Response.Entries(echo));
            });
    CompletableFuture<QuorumCall.Result> first =
        ask(node, new Request.Propose(new byte[0]), TIMEOUT);
    List<CompletableFuture<QuorumCall.Result>> rest = new ArrayList<>();
    for (int size = 1; size <= 200; size++) {
      rest.add(ask(node, new Request.Propose(new byte[size * size]), TIMEOUT));
    }

    for (int size = 1; size <= 200; size++) {
      assertThat(echo(rest.get(size - 1))).hasSize(size * size);
    }
    assertThat(first).isNotDone();
    firstMayEnd.complete(null);
    assertThat(echo(first)).isEmpty();
  }

  @Test
  void nodeTellsAStrangerWhatItIs() throws IOException {
    try (Socket socket = dial(listenAndDescribe())) {
      socket.getOutputStream().write("GET".getBytes(US_ASCII));

      assertThat(new String(socket.getInputStream().readAllBytes(), US_ASCII))
          .startsWith("This is a RingSQL node");
    }
  }

  @ParameterizedTest
  @CsvSource({"-1, 128 MiB", "134217729, 128 MiB", "1, unknown kind of request"})
  void nodeRefusesABadFrameAndServesOthers(int length, String complaint) throws IOException {
    Address node = listenAndDescribe();
    try (Socket socket = Sockets.signIn(node, CLUSTER)) {
      socket.getOutputStream().write(frame(length));

      assertThat(new String(socket.getInputStream().readAllBytes(), US_ASCII)).contains(complaint);
    }
    assertThat(ask(node, Request.PING, TIMEOUT).join().answers()).hasSize(1);
  }

  @Test
  void nodeTakesNothingLargeBeforeTheSignIn() throws IOException {
    try (Socket socket = dial(listenAndDescribe())) {
      socket.getOutputStream().write(greetingAndFrame(Password.MAX_BYTES + 1));

      assertThat(new String(socket.getInputStream().readAllBytes(), US_ASCII))
          .contains("before the sign-in");
    }
  }

  @Test
  void clientRefusesWhatIsNotItsProtocol() throws IOException {
    assertOpenFails(
        "HTTP/1.1 400 Bad Request\r\n".getBytes(US_ASCII), "not RingSQL's ring protocol");
    assertOpenFails(greeting(2), "version 2");
    assertOpenFails(greeting(new ProtocolRange(98, 99).encode()), "versions 98 to 99");
    assertOpenFails(greetingAndFrame(-1), "128 MiB");
  }

  @Test
  void nodeOfAnotherRingIsNeverSentARequest() throws IOException {
    try (SocketTransport foreign =
        new SocketTransport(loops, Credentials.ofNode(Protection.NONE), new UUID(3, 4))) {
      Deadline deadline = Deadline.after(TIMEOUT, System::nanoTime);
      QuorumCall.Result result =
          new QuorumCall(
                  foreign, List.of(listenAndDescribe()), Request.PING, deadline, answer -> true)
              .askAll(1)
              .join();

      assertThat(result.faults()).contains("belongs to ring " + CLUSTER);
      assertThat(result.unanswered()).isFalse();
    }
  }

  @Test
  void nodeThatFallsSilentIsPassedOver() throws IOException {
    Address sound = listenAndDescribe();
    try (ServerSocket server = serverSocket()) {
      Address silent = addressOf(server);
      Deadline deadline = Deadline.after(Duration.ofDays(1), System::nanoTime);
      CompletableFuture<QuorumCall.Result> result =
          new QuorumCall(transport, List.of(silent, sound), Request.PING, deadline, answer -> true)
              .askInTurn(1);
      try (Socket accepted = server.accept()) {
        accepted.getOutputStream().write(greeting(ProtocolRange.OWN.encode()));
        Sockets.writeFrame(
            accepted,
            FramedChannel.NO_CALL,
            FramedChannel.ANSWERED,
            MessageCodec.encode(new Response.Done()));

        assertThat(result.join().answers()).containsOnlyKeys(sound);
        assertThat(result.join().failures()).isEmpty();
        assertThat(transport.isUp(silent)).isFalse();
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"2, 3, true", "3, 5, true", "1, 9, true", "2, 2, false", "5, 6, true", "6, 7, false"})
  void nodeServesACallerWithWhichItSharesAVersion(int oldest, int newest, boolean served)
      throws IOException {
    try (Socket socket = Sockets.dial(listenAndDescribe())) {
      socket.getOutputStream().write(greeting(new ProtocolRange(oldest, newest).encode()));
      socket.getInputStream().skipNBytes(GREETING_BYTES);
      if (served) {
        Sockets.writeFrame(socket, FramedChannel.NO_CALL, 0, Password.NONE.encode());
      }
      Response answer = MessageCodec.decodeResponse(Sockets.readFrame(socket).message().array());

      assertThat(answer).isInstanceOf(served ? Response.Done.class : Response.Failure.class);
    }
  }

  @Test
  void callerSignsInToANewerNodeThatStillSpeaksItsVersion() throws IOException {
    try (ServerSocket server = serverSocket()) {
      var unused = ask(addressOf(server), Request.PING, TIMEOUT);
      try (Socket accepted = server.accept()) {
        accepted.getOutputStream().write(greeting(new ProtocolRange(3, 6).encode()));
        accepted.getInputStream().skipNBytes(GREETING_BYTES);

        assertThat(Sockets.readFrame(accepted).message().array()).isEqualTo(Password.NONE.encode());
      }
    }
  }

  @Test
  void anOlderNodeIsNotSentARequestThatItLacks() throws IOException {
    try (ServerSocket server = serverSocket()) {
      var call =
          ask(addressOf(server), new Request.EstimateSize(1, 2, List.of(TokenRange.ALL)), TIMEOUT);
      try (Socket accepted = server.accept()) {
        accepted.getOutputStream().write(greeting(3));
        accepted.getInputStream().skipNBytes(GREETING_BYTES);
        var unused = Sockets.readFrame(accepted);
        Sockets.writeFrame(
            accepted, FramedChannel.NO_CALL, 0, MessageCodec.encode(new Response.Done()));

        assertThat(call.join().ranInto(SqlState.UNSUPPORTED)).isTrue();
        assertThat(call.join().unanswered()).isFalse();
      }
    }
  }

  @Test
  void requestEndsAtItsDeadline() throws IOException {
    Address node = listen((request, deadline) -> new CompletableFuture<>());

    assertThat(ask(node, Request.PING, Duration.ofMillis(50)).join().timedOut()).isTrue();
  }

  @Test
  void unreachableRingIsNamed() throws IOException {
    String nobody = freeAddress().toString();

    assertFails(SqlState.CANNOT_CONNECT, () -> new StoreTarget("ring", nobody).open(TIMEOUT))
        .hasMessageContaining(nobody);
    assertThat(clientThreads()).isEmpty();
  }

  @Test
  void nodeWithoutTlsSaysSoAndIgnoresCredentials() throws IOException {
    String node = listenAndDescribe().toString();

    assertFails(
            SqlState.CANNOT_CONNECT,
            () -> new StoreTarget("ring", node, Map.of("tls", "true")).open(TIMEOUT))
        .hasMessageContaining("it does not use TLS");
    Map<String, String> options = Map.of("tls", "false", "user", "u", "password", "p");
    try (Store store = new StoreTarget("ring", node, options).open(TIMEOUT)) {
      assertThat(store.schema()).isEqualTo(Schema.initial());
    }
  }

  @Test
  void clientThreadsAreDaemonsAndEndWithIt() throws IOException {
    String node = listenAndDescribe().toString();
    try (Store store = new StoreTarget("ring", node).open(TIMEOUT)) {
      store.refreshSchema(TIMEOUT);
      assertThat(clientThreads()).isNotEmpty().allMatch(Thread::isDaemon);
    }

    assertThat(clientThreads()).isEmpty();
  }

  private static List<Thread> clientThreads() {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> thread.getName().matches("ringsql-client|globalEventExecutor.*"))
        .toList();
  }

  private void assertOpenFails(byte[] reply, String cause) throws IOException {
    try (ServerSocket server = serverSocket()) {
      StoreTarget target = new StoreTarget("ring", addressOf(server).toString());
      CompletableFuture<Void> refused =
          CompletableFuture.runAsync(
              () ->
                  assertFails(SqlState.PROTOCOL_VIOLATION, () -> target.open(TIMEOUT))
                      .hasMessageContaining(cause));
      try (Socket accepted = server.accept()) {
        new DataInputStream(accepted.getInputStream()).readFully(new byte[GREETING_BYTES]);
        accepted.getOutputStream().write(reply);
        refused.join();
      }
    }
  }

  private static byte[] greetingAndFrame(int length) {
    return ByteBuffer.allocate(GREETING_BYTES + 13)
        .put(greeting(ProtocolRange.OWN.encode()))
        .put(frame(length))
        .array();
  }

  /** The frame claims this length, and holds one byte that starts no message. */
  private static byte[] frame(int length) {
    return ByteBuffer.allocate(13).putInt(length).putLong(0).put((byte) 99).array();
  }

  private static byte[] greeting(int version) {
    return Sockets.greeting(version, CLUSTER);
  }

  private CompletableFuture<QuorumCall.Result> ask(
      Address node, Request request, Duration timeout) {
    Deadline deadline = Deadline.after(timeout, System::nanoTime);
    return new QuorumCall(transport, List.of(node), request, deadline, answer -> true).askAll(1);
  }

  private static byte[] echo(CompletableFuture<QuorumCall.Result> result) {
    return result.join().answer().as(Response.Entries.class).bytes();
  }

  private Address listenAndDescribe() throws IOException {
    Address node = freeAddress();
    Metadata ring = Metadata.founding(CLUSTER, new Member(CLUSTER, node, List.of(0L)));
    serve(
        node,
        (request, deadline) -> CompletableFuture.completedFuture(new Response.Described(ring)));
    return node;
  }

  private Address listen(Service service) throws IOException {
    Address node = freeAddress();
    serve(node, service);
    return node;
  }

  private void serve(Address node, Service service) {
    Listener listener = new Listener(loops, node, Protection.NONE);
    listener.accept(CLUSTER);
    listener.serve(service);
  }
}
