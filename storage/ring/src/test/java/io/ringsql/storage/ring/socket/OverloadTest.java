package io.ringsql.storage.ring.socket;

import static io.ringsql.storage.Eventually.await;
import static io.ringsql.storage.Failures.assertFails;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.storage.StoreConsistency;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.ring.placement.Address;
import io.ringsql.storage.ring.protocol.MessageCodec;
import io.ringsql.storage.ring.protocol.Request;
import io.ringsql.storage.ring.protocol.Response;
import io.ringsql.storage.ring.transport.Deadline;
import io.ringsql.storage.ring.transport.QuorumCall;
import io.ringsql.storage.ring.transport.Transport;
import io.ringsql.storage.security.Protection;
import java.io.IOException;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class OverloadTest {
  private static final Duration TIMEOUT = Duration.ofSeconds(30);
  private static final UUID CLUSTER = new UUID(1, 2);
  private static final long HEAP = 64 << 20;
  private static final Response DONE = new Response.Done();
  private static final Request READ =
      new Request.Read(1, StoreConsistency.ONE, new byte[32], new byte[0], true);

  /** One of these takes all the room that a connection gets. */
  private static final Request LARGE_WRITE = write(1 << 20);

  private final EventLoops loops = new EventLoops("overload-test", 1);
  private final SocketTransport client = newClient();
  private final SocketTransport node =
      new SocketTransport(loops, Credentials.ofNode(Protection.NONE), CLUSTER, HEAP);

  /** The requests, other than pings, that the node has started on and the test has to answer. */
  private final BlockingQueue<CompletableFuture<Response>> started = new LinkedBlockingQueue<>();

  private Address address;
  private Listener listener;

  @BeforeEach
  void listen() throws IOException {
    address = Sockets.freeAddress();
    listener = new Listener(loops, address, Protection.NONE, HEAP);
    listener.accept(CLUSTER);
    listener.serve(
        (request, deadline) -> {
          if (request.equals(Request.PING)) {
            return completedFuture(DONE);
          }
          CompletableFuture<Response> answer = new CompletableFuture<>();
          started.add(answer);
          return answer;
        });
  }

  @AfterEach
  void stop() {
    listener.close();
    loops.close();
  }

  @Test
  void clientRidesOutABusyNode() throws InterruptedException {
    CompletableFuture<QuorumCall.Result> first = ask(client, LARGE_WRITE, TIMEOUT);
    CompletableFuture<QuorumCall.Result> second = ask(client, LARGE_WRITE, TIMEOUT);
    ping(client);
    assertThat(started).hasSize(1);

    started.take().complete(DONE);
    started.take().complete(DONE);
    assertThat(List.of(first.join().answer(), second.join().answer())).containsOnly(DONE);
  }

  @Test
  void nodeThatStaysBusyIsReportedAndHasDoneNothing() {
    var unused = ask(client, LARGE_WRITE, TIMEOUT);
    QuorumCall.Result refused = ask(client, write(100), Duration.ofSeconds(2)).join();

    assertThat(refused.failures().get(address).state()).isEqualTo(SqlState.OVERLOADED);
    assertThat(refused.unanswered()).isFalse();
    assertThat(started).hasSize(1);
  }

  @Test
  void clientsTakeNoRoomFromNodesOrPings() throws InterruptedException {
    for (int i = 0; i < 4; i++) {
      SocketTransport other = newClient();
      var unused = ask(other, LARGE_WRITE, TIMEOUT);
      ping(other);
    }
    assertThat(started).hasSize(2);
    started.clear();

    CompletableFuture<QuorumCall.Result> fromNode = ask(node, LARGE_WRITE, TIMEOUT);
    started.take().complete(DONE);
    assertThat(fromNode.join().answer()).isEqualTo(DONE);
  }

  @Test
  void connectionThatClosesFreesItsRoom() throws IOException, InterruptedException {
    for (int i = 0; i < 3; i++) {
      try (Socket socket = Sockets.signIn(address, CLUSTER)) {
        socket.getOutputStream().write(ByteBuffer.allocate(12).putInt(4 << 20).array());
      }
    }
    CompletableFuture<QuorumCall.Result> later = ask(client, LARGE_WRITE, TIMEOUT);

    started.poll(30, SECONDS).complete(DONE);
    assertThat(later.join().answer()).isEqualTo(DONE);
  }

  @Test
  void requestTooLargeForTheHeapIsRefused() {
    Response answer = ask(client, write(6 << 20), TIMEOUT).join().answer();

    assertFails(SqlState.OUT_OF_MEMORY, () -> answer.as(Response.Done.class));
  }

  @Test
  void clientThatDoesNotReadGetsNoMorePagesUntilItDoes() throws Exception {
    int reads = 100;
    Response page = new Response.Entries(new byte[1 << 20]);
    try (Socket socket = Sockets.signIn(address, CLUSTER)) {
      for (int i = 1; i <= reads; i++) {
        Sockets.writeFrame(socket, i, 30_000, MessageCodec.encode(READ));
      }
      int served = 0;
      for (var read = started.take(); read != null; read = started.poll(300, MILLISECONDS)) {
        read.complete(page);
        served++;
      }
      assertThat(served).as("what the sockets' buffers hold").isLessThan(reads / 2);

      CompletableFuture<QuorumCall.Result> other = ask(client, READ, TIMEOUT);
      started.take().complete(DONE);
      assertThat(other.join().answer()).isEqualTo(DONE);

      for (int i = 0; i < reads; i++) {
        if (i >= served) {
          started.take().complete(page);
        }
        assertThat(Sockets.readFrame(socket).note()).isEqualTo(FramedChannel.ANSWERED);
      }
    }
  }

  @Test
  void requestWhoseTimeIsUpIsNotStarted() throws IOException {
    try (Socket socket = Sockets.signIn(address, CLUSTER)) {
      Sockets.writeFrame(socket, 1, 0, MessageCodec.encode(READ));
      Response answer = MessageCodec.decodeResponse(Sockets.readFrame(socket).message().array());

      assertFails(SqlState.TIMEOUT, () -> answer.as(Response.Rows.class));
      assertThat(started).isEmpty();
    }
  }

  @Test
  void callThatExpiresInTheQueueIsNeverSent() throws IOException {
    try (ServerSocket server = Sockets.serverSocket()) {
      address = Sockets.addressOf(server);
      var unusedLarge = ask(client, write(32 << 20), TIMEOUT);
      CompletableFuture<QuorumCall.Result> brief = ask(client, write(1), Duration.ofMillis(200));
      var unusedLast = ask(client, write(2), TIMEOUT);
      try (Socket slow = Sockets.welcome(server, CLUSTER)) {
        assertThat(brief.join().timedOut()).isTrue();
        assertThat(brief.join().unanswered()).isFalse();

        List<Integer> numbers = new ArrayList<>();
        while (!numbers.contains(3)) {
          numbers.add(Sockets.readFrame(slow).number());
        }
        assertThat(numbers).contains(1).doesNotContain(2);
      }
    }
  }

  @Test
  void busyNodeIsNotSentEveryLargeCallInVain() throws IOException {
    try (ServerSocket server = Sockets.serverSocket()) {
      address = Sockets.addressOf(server);
      for (int i = 0; i < 20; i++) {
        var unused = ask(client, LARGE_WRITE, TIMEOUT);
      }
      try (Socket busy = Sockets.welcome(server, CLUSTER)) {
        for (int i = 0; i < 10; i++) {
          int number = Sockets.readFrame(busy).number();
          assertThat(number).isLessThanOrEqualTo(2);
          Sockets.writeFrame(busy, number, FramedChannel.BUSY, FramedChannel.NO_MESSAGE);
        }
      }
    }
  }

  @Test
  void backlogForAReplicaThatIsSlowButNotSilentIsBounded() {
    ping(node);
    List<CompletableFuture<QuorumCall.Result>> writes =
        IntStream.range(0, 20).mapToObj(i -> ask(node, LARGE_WRITE, TIMEOUT)).toList();

    for (CompletableFuture<QuorumCall.Result> write : writes.subList(4, 20)) {
      assertThat(write.join().faults()).contains("too far behind");
      assertThat(write.join().unanswered()).isFalse();
    }
    assertThat(writes.subList(0, 4)).noneMatch(CompletableFuture::isDone);
  }

  @Test
  void stoppingNodeFinishesWhatItBeganAndTakesNoMore() throws InterruptedException {
    CompletableFuture<QuorumCall.Result> begun = ask(client, write(100), TIMEOUT);
    CompletableFuture<Response> answer = started.take();
    CompletableFuture<Void> drained = CompletableFuture.runAsync(listener::drain);
    await(() -> !client.isUp(address));

    QuorumCall.Result late = ask(client, write(100), TIMEOUT).join();
    assertThat(late.faults()).contains("is stopping");
    assertThat(late.unanswered()).isFalse();
    ping(node);
    assertThat(drained).isNotDone();

    answer.complete(DONE);
    assertThat(begun.join().answer()).isEqualTo(DONE);
    drained.join();
    assertThat(started).isEmpty();
  }

  @Test
  void nodeThatLeftTheRingIsHungUpOnAfterItsLastAnswer() throws IOException {
    try (ServerSocket server = Sockets.serverSocket()) {
      address = Sockets.addressOf(server);
      CompletableFuture<QuorumCall.Result> last = ask(client, write(1), TIMEOUT);
      try (Socket left = Sockets.welcome(server, CLUSTER)) {
        client.keepOnly(List::of);
        Sockets.writeFrame(
            left,
            Sockets.readFrame(left).number(),
            FramedChannel.ANSWERED,
            MessageCodec.encode(DONE));

        assertThat(last.join().answer()).isEqualTo(DONE);
        assertThat(left.getInputStream().readAllBytes()).as("a ping at most").hasSizeLessThan(32);
      }
    }
  }

  private SocketTransport newClient() {
    return new SocketTransport(loops, Credentials.ofClient(Map.of()), CLUSTER);
  }

  private static Request write(int bytes) {
    return new Request.Write(1, StoreConsistency.ONE, new byte[bytes]);
  }

  /** The node has seen all that was sent before, once this returns. */
  private void ping(SocketTransport from) {
    assertThat(ask(from, Request.PING, TIMEOUT).join().answer()).isEqualTo(DONE);
  }

  private CompletableFuture<QuorumCall.Result> ask(
      Transport from, Request request, Duration timeout) {
    Deadline deadline = Deadline.after(timeout, System::nanoTime);
    return new QuorumCall(from, List.of(address), request, deadline, answer -> true).askAll(1);
  }
}
