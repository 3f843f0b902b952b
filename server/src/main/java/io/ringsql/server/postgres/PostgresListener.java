package io.ringsql.server.postgres;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelPromise;
import io.netty.channel.DefaultChannelPromise;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.WriteBufferWaterMark;
import io.netty.channel.socket.SocketChannel;
import io.netty.util.concurrent.DefaultEventExecutorChooserFactory;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.ringsql.server.listen.BodyBudget;
import io.ringsql.server.listen.ListeningPort;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.ring.socket.SocketProvider;
import io.ringsql.storage.security.Protection;
import io.ringsql.storage.security.Tls;
import io.ringsql.storage.security.Users;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** Serves PostgreSQL's protocol on one port, and gives each socket its event loop. */
public final class PostgresListener implements AutoCloseable {
  public static final int DEFAULT_PORT = 5432;

  /** Beyond one for each connection, so that a full server can still refuse and cancel. */
  private static final int SPARE_SIGN_INS = 32;

  private static final Duration SUPERVISION_INTERVAL = Duration.ofMillis(500);
  private static final Duration CLOSING_TIME = Duration.ofSeconds(2);
  private static final WriteBufferWaterMark UNSENT_BYTES =
      new WriteBufferWaterMark(
          MessageWriter.LARGE_BUFFER_BYTES, 2 * MessageWriter.LARGE_BUFFER_BYTES);

  private final ThreadFactory threads = new DefaultThreadFactory("ringsql-postgres", true);
  private final SecureRandom random = new SecureRandom();
  private final Map<PostgresSocketHandler, EventLoopGroup> sockets = new ConcurrentHashMap<>();
  private final Queue<PostgresSocketHandler> signingIn = new LinkedBlockingQueue<>();
  private final @Nullable SSLContext tls;
  private final @Nullable Users users;
  private final int maxSigningIn;
  private final BodyBudget budget;
  private final ScheduledExecutorService timer;
  private final ClientSession.Opener sessions;
  private final EventLoopGroup accepting;
  private final ListeningPort port;
  private final Future<?> supervision;

  /** Starts listening on {@code HOST[:PORT]}. Port 0 is any that is free. */
  public PostgresListener(
      String listen,
      Protection protection,
      int maxConnections,
      BodyBudget budget,
      ScheduledExecutorService timer,
      ClientSession.Opener sessions) {
    this.tls = protection.keys() == null ? null : Tls.context(protection.keys(), null);
    this.users = protection.users();
    this.maxSigningIn = maxConnections + SPARE_SIGN_INS;
    this.budget = budget;
    this.timer = timer;
    this.sessions = sessions;
    this.accepting = newLoop();
    Acceptor acceptor = new Acceptor();
    try {
      // The acceptor keeps each socket from the bootstrap, which would put it on a shared loop.
      ServerBootstrap bootstrap =
          new ServerBootstrap().group(accepting).handler(acceptor).childHandler(acceptor);
      this.port = new ListeningPort(bootstrap, listen, DEFAULT_PORT, protection);
    } catch (RuntimeException e) {
      stop(accepting);
      throw e;
    }
    long pause = SUPERVISION_INTERVAL.toMillis();
    this.supervision =
        timer.scheduleWithFixedDelay(
            () -> sockets.keySet().forEach(PostgresSocketHandler::supervise),
            pause,
            pause,
            TimeUnit.MILLISECONDS);
  }

  /** Returns where it listens, as {@code HOST:PORT}. */
  public String address() {
    return port.address();
  }

  private final class Acceptor extends ChannelInboundHandlerAdapter {
    @Override
    public void channelRead(ChannelHandlerContext context, Object accepted) {
      SocketChannel socket = (SocketChannel) accepted;
      boolean taken = false;
      try {
        taken = accept(socket);
      } finally {
        if (!taken) {
          accepting.register(socket).addListener(ChannelFutureListener.CLOSE);
        }
      }
    }
  }

  private boolean accept(SocketChannel socket) {
    // Sockets that stay silent must not keep others out, so the oldest of them makes room.
    PostgresSocketHandler oldest = signingIn.size() < maxSigningIn ? null : signingIn.poll();
    if (oldest != null) {
      oldest.endLater(SqlState.OVERLOADED.error("Too many clients are signing in"));
    }
    // Besides the connections and the sign-ins, some sockets are on their way out.
    if (sockets.size() >= 3 * maxSigningIn) {
      return false;
    }
    socket.config().setKeepAlive(true).setTcpNoDelay(true).setWriteBufferWaterMark(UNSENT_BYTES);
    EventLoopGroup loop = newLoop();
    PostgresSocketHandler handler = new PostgresSocketHandler(socket, loop, this);
    sockets.put(handler, loop);
    signingIn.add(handler);
    socket.pipeline().addLast(handler);
    // The listener comes first, since a socket that closes at once stops the loop that would call
    // it.
    ChannelPromise registered = new DefaultChannelPromise(socket, loop.next());
    registered.addListener(
        result -> {
          if (!result.isSuccess()) {
            noteClosed(handler);
          }
        });
    Future<?> unused = loop.register(registered);
    return true;
  }

  private EventLoopGroup newLoop() {
    return SocketProvider.newGroup(1, threads, DefaultEventExecutorChooserFactory.INSTANCE);
  }

  /** Returns the secret with which the client can cancel its statements. */
  int noteSignedIn(PostgresSocketHandler handler) {
    signingIn.remove(handler);
    return random.nextInt();
  }

  void noteClosed(PostgresSocketHandler handler) {
    signingIn.remove(handler);
    EventLoopGroup loop = sockets.remove(handler);
    if (loop != null) {
      stop(loop);
    }
  }

  void cancel(int processId, int secret) {
    sockets.keySet().forEach(handler -> handler.cancel(processId, secret));
  }

  @Nullable SSLContext tls() {
    return tls;
  }

  @Nullable Users users() {
    return users;
  }

  BodyBudget budget() {
    return budget;
  }

  ScheduledExecutorService timer() {
    return timer;
  }

  ClientSession.Opener sessions() {
    return sessions;
  }

  private static void stop(EventLoopGroup loop) {
    Future<?> unused = loop.shutdownGracefully(0, CLOSING_TIME.toMillis(), TimeUnit.MILLISECONDS);
  }

  /** Stops listening, and waits briefly for the sockets to close. */
  @Override
  public void close() {
    port.close();
    stop(accepting);
    supervision.cancel(false);
    List<EventLoopGroup> loops = List.copyOf(sockets.values());
    RingSqlException reason = SqlState.CONNECTION_CLOSED.error("The server is stopping");
    sockets.keySet().forEach(handler -> handler.endLater(reason));
    long deadline = System.nanoTime() + CLOSING_TIME.toNanos();
    for (EventLoopGroup loop : loops) {
      loop.terminationFuture()
          .awaitUninterruptibly(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
    }
  }
}
