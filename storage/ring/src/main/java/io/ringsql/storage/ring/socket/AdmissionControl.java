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
 * Admits or rejects the requests of one connection, to keep the node within its memory. Every
 * request passes through here, so the queues behind it need no bounds of their own.
 *
 * <p>A request reserves memory from when its header arrives until its reply is sent. If there is
 * none, its body is skipped and it is answered BUSY, so later requests do not wait behind it. An
 * admitted read also needs memory for a page, and queues for that.
 *
 * <p>The socket stops being read only while the caller leaves replies unread. That cannot deadlock,
 * since callers always go on reading.
 *
 * <p>Only the connection's event loop calls it.
 */
final class AdmissionControl {
  /** Pings and requests for metadata are at most this long. A few are admitted without memory. */
  private static final int TINY_BYTES = 16;

  private static final int MAX_TINY = 64;

  /** An admitted request, and the memory that it has reserved. */
  private record Permit(int number, long cost, boolean tiny) {}

  private record Read(Permit permit, Request request, Deadline deadline) {}

  @SuppressWarnings("ArrayRecordComponent") // The message is handed on, never compared.
  private record Reply(Permit permit, boolean heldPage, byte[] message) {}

  private final FramedChannel framed;
  private final CallerBudgets budgets;
  private final boolean fromNode;
  private final Service service;
  private final MemoryBudget.Account requests;
  private final MemoryBudget.Account replies;
  private final Mailbox<Reply> finished;
  private final Queue<Read> reads = new ArrayDeque<>();

  private @Nullable Permit arriving;
  private int tinyUnderWay;
  private boolean awaitsRoom;
  private boolean stopping;

  // Since the last flush.
  private long appendedBytes;
  private int finishedPages;

  /** The size of replies that the socket has not taken yet, which count against the budget. */
  private long unreadBytes;

  AdmissionControl(FramedChannel framed, CallerBudgets budgets, boolean fromNode, Service service) {
    this.framed = framed;
    this.budgets = budgets;
    this.fromNode = fromNode;
    this.service = service;
    this.requests = budgets.requests().newAccount();
    this.replies = budgets.replies().newAccount();
    this.finished =
        new Mailbox<>(framed.channel().eventLoop(), this::send, this::flush, lost -> {});
  }

  /** Reserves memory for a request whose header has arrived, or else rejects it. */
  boolean admit(int number, int length) {
    boolean tiny = length <= TINY_BYTES && tinyUnderWay < MAX_TINY;
    if (stopping) {
      framed.append(number, FramedChannel.STOPPING, FramedChannel.NO_MESSAGE);
    } else if (length > budgets.maxMessageBytes()) {
      RingSqlException tooLarge =
          SqlState.OUT_OF_MEMORY.error(
              "A request of %,d bytes is over the %,d that this node's heap has room for",
              length, budgets.maxMessageBytes());
      framed.append(number, FramedChannel.ANSWERED, encode(Response.Failure.of(tooLarge)));
    } else if (tiny || requests.hasRoom()) {
      arriving = new Permit(number, tiny ? 0 : budgets.costOf(length), tiny);
      requests.take(arriving.cost());
      tinyUnderWay += tiny ? 1 : 0;
      return true;
    } else {
      framed.append(number, FramedChannel.BUSY, FramedChannel.NO_MESSAGE);
    }
    return false;
  }

  /** Takes the request that was last admitted, now that all of it is here. */
  void accept(Request request, Deadline deadline) {
    Permit permit = requireNonNull(arriving);
    arriving = null;
    if (request instanceof Request.BetweenNodes && !fromNode) {
      RingSqlException refusal = SqlState.NOT_PERMITTED.error("Only a node may ask for that");
      finished.post(new Reply(permit, false, encode(Response.Failure.of(refusal))));
    } else if (yieldsPage(request)) {
      reads.add(new Read(permit, request, deadline));
      startReads();
    } else {
      start(permit, request, deadline, false);
    }
  }

  /** Tells the caller to go elsewhere. It hangs up once it has its answers. */
  void stop() {
    stopping = true;
    framed.append(FramedChannel.NO_CALL, FramedChannel.STOPPING, FramedChannel.NO_MESSAGE);
    flush();
  }

  /** Sends the replies that are ready, ahead of the requests that are yet to be read. */
  void sendFinished() {
    finished.deliverNow();
  }

  /**
   * Sends the replies, and frees their memory unless they are still waiting in the socket's buffer.
   */
  void flush() {
    framed.flush();
    Channel channel = framed.channel();
    long freed = finishedPages * CallerBudgets.PAGE_COST;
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

  /** Drops the requests that have not started. The others free their memory as they end. */
  void close() {
    if (arriving != null) {
      release(arriving);
      arriving = null;
    }
    reads.forEach(read -> release(read.permit()));
    reads.clear();
    flush();
  }

  private static boolean yieldsPage(Request request) {
    return request instanceof Request.Read
        || (request instanceof Request.ReplicaRead read && !read.digestOnly());
  }

  private void startReads() {
    while (!reads.isEmpty() && !awaitsRoom && framed.channel().isWritable()) {
      if (replies.hasRoom()) {
        Read read = reads.remove();
        replies.take(CallerBudgets.PAGE_COST);
        start(read.permit(), read.request(), read.deadline(), true);
      } else {
        awaitsRoom = true;
        replies.awaitRoom(() -> framed.later(this::resumeReads));
      }
    }
  }

  private void resumeReads() {
    awaitsRoom = false;
    startReads();
  }

  private void start(Permit permit, Request request, Deadline deadline, boolean holdsPage) {
    CompletableFuture<Response> outcome =
        deadline.hasPassed() && permit.number() != FramedChannel.NO_CALL
            ? CompletableFuture.failedFuture(
                SqlState.TIMEOUT.error("The request timed out before the node could start on it"))
            : service.serve(request, deadline);
    var unused =
        outcome
            .handle(
                (response, fault) -> encode(fault == null ? response : Response.Failure.of(fault)))
            .exceptionally(fault -> encode(Response.Failure.of(fault)))
            .thenAccept(message -> finished.post(new Reply(permit, holdsPage, message)));
  }

  private void send(Reply reply) {
    framed.append(reply.permit().number(), FramedChannel.ANSWERED, reply.message());
    appendedBytes += reply.message().length;
    finishedPages += reply.heldPage() ? 1 : 0;
    release(reply.permit());
  }

  private void release(Permit permit) {
    requests.giveBack(permit.cost());
    tinyUnderWay -= permit.tiny() ? 1 : 0;
  }

  private static byte[] encode(Response response) {
    return MessageCodec.encode(response);
  }
}
