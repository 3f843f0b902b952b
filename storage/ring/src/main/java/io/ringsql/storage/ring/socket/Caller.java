package io.ringsql.storage.ring.socket;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.EventLoop;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.ring.protocol.MessageCodec;
import io.ringsql.storage.ring.protocol.Request;
import io.ringsql.storage.ring.protocol.Response;
import io.ringsql.storage.ring.transport.Deadline;
import io.ringsql.storage.ring.transport.Service;
import java.io.IOException;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** A node's end of a connection from a client or another node. */
final class Caller extends Wire {
  private static final String NOT_OUR_PROTOCOL =
      "This is a RingSQL node. Connect to it with a jdbc:ringsql:ring:// URL.\r\n";

  private static final class Reply {
    final int number;
    final byte[] message;

    Reply(int number, byte[] message) {
      this.number = number;
      this.message = message;
    }
  }

  private final UUID cluster;
  private final Service service;
  private final Consumer<UUID> otherRing;
  private final Mailbox<Reply> replies;
  private boolean speaksProtocol;

  Caller(Channel channel, EventLoop loop, UUID cluster, Service service, Consumer<UUID> otherRing) {

    super(channel);
    this.cluster = cluster;
    this.service = service;
    this.otherRing = otherRing;
    this.replies =
        new Mailbox<>(
            loop, reply -> append(reply.number, 0, reply.message), this::flush, dropped -> {});
  }

  @Override
  public void channelActive(ChannelHandlerContext context) {
    Runnable dropIfMute =
        () -> {
          if (!isGreeted()) {
            exceptionCaught(context, SqlState.PROTOCOL_VIOLATION.error("no greeting came"));
          }
        };
    var unused =
        context.executor().schedule(dropIfMute, GREETING_TIMEOUT.toSeconds(), TimeUnit.SECONDS);
  }

  /** The caller is greeted in any case, since it words the error for its user. */
  @Override
  void onGreeting(int version, Greeting theirs) {
    speaksProtocol = true;
    greet(new Greeting(cluster, true));
    if (theirs.member() && !theirs.accepts(cluster)) {
      otherRing.accept(theirs.cluster());
    }
    if (version != VERSION || !theirs.accepts(cluster)) {
      throw SqlState.PROTOCOL_VIOLATION.error("it is of another ring or protocol version");
    }
  }

  @Override
  void onFrame(int number, int millis, byte[] message) {
    Request request = MessageCodec.decodeRequest(message);
    // The node gives up a little before its caller, who then hears why.
    Duration allowed = Duration.ofMillis(millis - millis / 10);
    var unused =
        service
            .serve(request, Deadline.after(allowed, System::nanoTime))
            .whenComplete(
                (response, fault) ->
                    replies.post(
                        new Reply(
                            number,
                            encode(fault == null ? response : Response.Failure.of(fault)))));
  }

  private static byte[] encode(Response response) {
    try {
      return MessageCodec.encode(response);
    } catch (RingSqlException tooLarge) {
      return MessageCodec.encode(Response.Failure.of(tooLarge));
    }
  }

  @Override
  void onFault(Throwable fault) {
    if (fault instanceof IOException) {
      return;
    }
    if (speaksProtocol) {
      append(NO_CALL, 0, encode(Response.Failure.of(fault)));
      flush();
    } else {
      var unused = channel().writeAndFlush(Unpooled.copiedBuffer(NOT_OUR_PROTOCOL, UTF_8));
    }
  }
}
