package io.ringsql.server.http;

import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.handler.codec.http.cookie.Cookie;
import io.netty.handler.codec.http.cookie.DefaultCookie;
import io.netty.handler.codec.http.cookie.ServerCookieEncoder;
import io.ringsql.server.listen.BodyBudget;
import io.ringsql.server.listen.ClientSocket;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads and answers the requests of one socket, one at a time. Every method but {@link #answer}
 * runs on the socket's event loop.
 */
final class HttpSocketHandler extends SimpleChannelInboundHandler<HttpObject> {
  private static final Logger LOG = LoggerFactory.getLogger(HttpSocketHandler.class);

  /** How long a client may take to read an answer and send its next request. */
  private static final int IDLE_TIMEOUT_SECONDS = 120;

  private final ClientSocket peer;
  private final RequestHandler handler;
  private final BodyBudget budget;
  private final Executor workers;

  /** The request being read. Null between requests, and while a refused body is discarded. */
  private @Nullable RequestHead reading;

  private ByteBuffer body = ByteBuffer.allocate(0);
  private int reserved;
  private boolean answering;
  private CompletableFuture<Void> hangUp = new CompletableFuture<>();
  private @Nullable Future<?> deadline;

  HttpSocketHandler(
      ClientSocket peer, RequestHandler handler, BodyBudget budget, Executor workers) {
    this.peer = peer;
    this.handler = handler;
    this.budget = budget;
    this.workers = workers;
  }

  @Override
  public void channelActive(ChannelHandlerContext socket) {
    startDeadline(socket);
  }

  @Override
  protected void channelRead0(ChannelHandlerContext socket, HttpObject part) {
    if (answering) {
      // Pipelined requests would pile up without bound.
      close(socket);
      return;
    } else if (part.decoderResult().isFailure()) {
      FullHttpResponse refusal =
          response(Reply.refusal(SqlState.PROTOCOL_VIOLATION.error("This is not an HTTP request")));
      socket.writeAndFlush(refusal).addListener(ChannelFutureListener.CLOSE);
      return;
    }
    if (part instanceof HttpRequest head) {
      begin(socket, head);
    }
    RequestHead request = reading;
    if (request != null && part instanceof HttpContent content) {
      body.put(content.content().nioBuffer());
      if (part instanceof LastHttpContent) {
        byte[] whole = body.array();
        body = ByteBuffer.allocate(0);
        reading = null;
        answering = true;
        stopDeadline();
        workers.execute(() -> answer(socket, request, whole));
      }
    }
  }

  /**
   * A refused body is still read, since a client that is cut off while it writes sees no answer.
   */
  private void begin(ChannelHandlerContext socket, HttpRequest head) {
    long length = HttpUtil.getContentLength(head, 0L);
    if (!HttpUtil.isKeepAlive(head)) {
      peer.expectClose();
    }
    int status = 403;
    try {
      if (head.headers().contains(HttpHeaderNames.ORIGIN)) {
        throw SqlState.NOT_PERMITTED.error("Requests from web pages are refused");
      }
      status = 411;
      if (HttpUtil.isTransferEncodingChunked(head)) {
        throw SqlState.PROTOCOL_VIOLATION.error("A request needs a Content-Length");
      }
      status = 413;
      budget.checkFits(length);
    } catch (RingSqlException e) {
      refuse(socket, Reply.refusal(status, e));
      return;
    }
    peer.countRequest();
    hangUp = new CompletableFuture<>();
    RequestHead request = new RequestHead(head, peer, (int) length, hangUp);
    if (length > BodyBudget.SMALL) {
      try {
        handler.screen(request);
        budget.reserve(request.length());
      } catch (RingSqlException e) {
        refuse(socket, Reply.refusal(e));
        return;
      }
      reserved = request.length();
    }
    reading = request;
    body = ByteBuffer.allocate(request.length());
  }

  private void answer(ChannelHandlerContext socket, RequestHead request, byte[] whole) {
    Reply reply =
        Reply.refusal(
            SqlState.INTERNAL.error("The server could not answer. Its log has the cause"));
    try {
      reply = handler.answer(request, whole);
    } catch (RingSqlException e) {
      reply = Reply.refusal(e);
    } catch (RuntimeException e) {
      LOG.error("A request failed", e);
    } finally {
      Reply made = reply;
      socket.executor().execute(() -> finish(socket, made));
    }
  }

  private void finish(ChannelHandlerContext socket, Reply reply) {
    answering = false;
    releaseBody();
    if (socket.channel().isActive()) {
      startDeadline(socket);
      send(socket, reply);
    }
  }

  private void refuse(ChannelHandlerContext socket, Reply reply) {
    reading = null;
    send(socket, reply);
  }

  private static void send(ChannelHandlerContext socket, Reply reply) {
    if (socket.channel().isWritable()) {
      socket.writeAndFlush(response(reply)).addListener(ChannelFutureListener.CLOSE_ON_FAILURE);
    } else {
      // The client sends requests without reading the answers, which would pile up in memory.
      close(socket);
    }
  }

  private static FullHttpResponse response(Reply reply) {
    FullHttpResponse response =
        new DefaultFullHttpResponse(
            HttpVersion.HTTP_1_1,
            HttpResponseStatus.valueOf(reply.status()),
            Unpooled.wrappedBuffer(reply.body()));
    reply.headers().forEach(response.headers()::set);
    reply
        .cookies()
        .forEach(
            (name, value) ->
                response.headers().add(HttpHeaderNames.SET_COOKIE, cookie(name, value)));
    HttpUtil.setContentLength(response, reply.body().length);
    return response;
  }

  private static String cookie(String name, String value) {
    Cookie cookie = new DefaultCookie(name, value);
    cookie.setPath("/");
    if (value.isEmpty()) {
      cookie.setMaxAge(0);
    }
    return ServerCookieEncoder.LAX.encode(cookie);
  }

  @Override
  public void channelInactive(ChannelHandlerContext socket) {
    peer.markClosed();
    stopDeadline();
    if (answering) {
      CompletableFuture<Void> unanswered = hangUp;
      workers.execute(() -> unanswered.complete(null));
    } else {
      releaseBody();
    }
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext socket, Throwable cause) {
    LOG.debug("Closing a socket", cause);
    close(socket);
  }

  private void releaseBody() {
    budget.release(reserved);
    reserved = 0;
  }

  private void startDeadline(ChannelHandlerContext socket) {
    deadline =
        socket.executor().schedule(() -> closeIdle(socket), IDLE_TIMEOUT_SECONDS, TimeUnit.SECONDS);
  }

  private void stopDeadline() {
    if (deadline != null) {
      deadline.cancel(false);
    }
  }

  private void closeIdle(ChannelHandlerContext socket) {
    peer.expectClose();
    close(socket);
  }

  private static void close(ChannelHandlerContext socket) {
    Future<?> unused = socket.close();
  }
}
