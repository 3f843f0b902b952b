package io.ringsql.storage.ring.socket;

import static java.util.Objects.requireNonNull;

import io.netty.channel.Channel;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.ring.protocol.MessageCodec;
import io.ringsql.storage.ring.protocol.Request;
import io.ringsql.storage.ring.protocol.Response;
import io.ringsql.storage.ring.transport.Deadline;
import io.ringsql.storage.ring.transport.Service;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * The requests of one connection, from their headers until their replies have left. All that a node
 * does for callers is admitted here, which is what bounds the queues behind it.
 *
 * <p>A request without room is turned back unread, and the connection is read on, so nothing waits
 * behind it. A read is small until it runs, so it waits its turn for the room of a page. Reading
 * stops only while the caller leaves replies unread, and callers read whatever else they wait for.
 *
 * <p>Only the connection's event loop calls it.
 */
final class Intake {
  /** Pings and questions for metadata are no longer than this. A few need no room. */
  private static final int TINY_BYTES = 16;

  private static final int MAX_TINY = 64;

  /** A request that was let in, and the room that it holds. */
  private record Ticket(int number, long cost, boolean tiny) {}

  private record Read(Ticket ticket, Request request, Deadline deadline) {}

  @SuppressWarnings("ArrayRecordComponent") // The message is handed on, never compared.
  private record Reply(Ticket ticket, boolean heldPage, byte[] message) {}

  private final Wire wire;
  private final Lane lane;
  private final boolean fromNode;
  private final Service service;
  private final Budget.Share requests;
  private final Budget.Share replies;
  private final Mailbox<Reply> finished;
  private final Queue<Read> reads = new ArrayDeque<>();

  private @Nullable Ticket arriving;
  private int tinyUnderWay;
  private boolean awaitsRoom;
  private boolean stopping;

  // Since the last flush.
  private long appendedBytes;
  private int finishedPages;

  /** Replies that are charged for, since the socket did not take them. */
  private long unreadBytes;

  Intake(Wire wire, Lane lane, boolean fromNode, Service service) {
    this.wire = wire;
    this.lane = lane;
    this.fromNode = fromNode;
    this.service = service;
    this.requests = lane.requests().newShare();
    this.replies = lane.replies().newShare();
    this.finished = new Mailbox<>(wire.channel().eventLoop(), this::send, this::flush, lost -> {});
  }

  /** Makes room for a request that has begun to arrive, or else turns it back. */
  boolean admit(int number, int length) {
    boolean tiny = length <= TINY_BYTES && tinyUnderWay < MAX_TINY;
    if (stopping) {
      wire.append(number, Wire.STOPPING, Wire.NO_MESSAGE);
    } else if (length > lane.largestMessage()) {
      RingSqlException tooLarge =
          SqlState.OUT_OF_MEMORY.error(
              "A request of %,d bytes is over the %,d that this node's heap has room for",
              length, lane.largestMessage());
      wire.append(number, Wire.ANSWERED, encode(Response.Failure.of(tooLarge)));
    } else if (tiny || requests.hasRoom()) {
      arriving = new Ticket(number, tiny ? 0 : lane.costOf(length), tiny);
      requests.take(arriving.cost());
      tinyUnderWay += tiny ? 1 : 0;
      return true;
    } else {
      wire.append(number, Wire.BUSY, Wire.NO_MESSAGE);
    }
    return false;
  }

  /** Takes the request that was last admitted, now that all of it is here. */
  void accept(Request request, Deadline deadline) {
    Ticket ticket = requireNonNull(arriving);
    arriving = null;
    if (request instanceof Request.BetweenNodes && !fromNode) {
      RingSqlException refusal = SqlState.NOT_PERMITTED.error("Only a node may ask for that");
      finished.post(new Reply(ticket, false, encode(Response.Failure.of(refusal))));
    } else if (yieldsPage(request)) {
      reads.add(new Read(ticket, request, deadline));
      startReads();
    } else {
      start(ticket, request, deadline, false);
    }
  }

  /** Tells the caller to go elsewhere. It hangs up once it has its answers. */
  void stop() {
    stopping = true;
    wire.append(Wire.NO_CALL, Wire.STOPPING, Wire.NO_MESSAGE);
    flush();
  }

  /** Sends the replies that are ready, ahead of the requests that are yet to be read. */
  void sendFinished() {
    finished.deliverNow();
  }

  /** Sends what is due, and settles the room held with what the socket has taken. */
  void flush() {
    wire.flush();
    Channel channel = wire.channel();
    long freed = finishedPages * Lane.PAGE_COST;
    if (channel.isWritable() || !channel.isActive()) {
      freed += unreadBytes;
      unreadBytes = 0;
    } else {
      replies.take(appendedBytes);
      unreadBytes += appendedBytes;
    }
    appendedBytes = 0;
    finishedPages = 0;
    replies.giveBack(freed);
    channel.config().setAutoRead(channel.isWritable());
    startReads();
  }

  /** Drops what has not started. The rest frees its room as it ends. */
  void close() {
    if (arriving != null) {
      release(arriving);
      arriving = null;
    }
    reads.forEach(read -> release(read.ticket()));
    reads.clear();
    flush();
  }

  private static boolean yieldsPage(Request request) {
    return request instanceof Request.Read
        || (request instanceof Request.ReplicaRead read && !read.digestOnly());
  }

  private void startReads() {
    while (!reads.isEmpty() && !awaitsRoom && wire.channel().isWritable()) {
      if (replies.hasRoom()) {
        Read read = reads.remove();
        replies.take(Lane.PAGE_COST);
        start(read.ticket(), read.request(), read.deadline(), true);
      } else {
        awaitsRoom = true;
        replies.awaitRoom(() -> wire.later(this::resumeReads));
      }
    }
  }

  private void resumeReads() {
    awaitsRoom = false;
    startReads();
  }

  private void start(Ticket ticket, Request request, Deadline deadline, boolean holdsPage) {
    CompletableFuture<Response> outcome =
        deadline.hasPassed() && ticket.number() != Wire.NO_CALL
            ? CompletableFuture.failedFuture(
                SqlState.TIMEOUT.error("The request timed out before the node could start on it"))
            : service.serve(request, deadline);
    var unused =
        outcome
            .handle(
                (response, fault) -> encode(fault == null ? response : Response.Failure.of(fault)))
            .exceptionally(fault -> encode(Response.Failure.of(fault)))
            .thenAccept(message -> finished.post(new Reply(ticket, holdsPage, message)));
  }

  private void send(Reply reply) {
    wire.append(reply.ticket().number(), Wire.ANSWERED, reply.message());
    appendedBytes += reply.message().length;
    finishedPages += reply.heldPage() ? 1 : 0;
    release(reply.ticket());
  }

  private void release(Ticket ticket) {
    requests.giveBack(ticket.cost());
    tinyUnderWay -= ticket.tiny() ? 1 : 0;
  }

  private static byte[] encode(Response response) {
    return MessageCodec.encode(response);
  }
}
