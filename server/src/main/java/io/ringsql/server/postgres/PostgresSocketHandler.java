package io.ringsql.server.postgres;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.socket.SocketChannel;
import io.ringsql.server.listen.ClientSocket;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.ring.socket.SocketProvider;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One client's socket. It takes steps while there is input and the client reads its answers, and
 * otherwise reads no more. Unless they say otherwise, its methods run on the socket's event loop.
 */
final class PostgresSocketHandler extends ChannelInboundHandlerAdapter implements SignIn.Listener {
  private static final Logger LOG = LoggerFactory.getLogger(PostgresSocketHandler.class);
  private static final Duration SIGN_IN_TIME = Duration.ofSeconds(30);
  private static final long LAST_SEND_MILLIS = 1000;

  private final SocketChannel socket;
  private final ScheduledExecutorService loop;
  private final PostgresListener listener;
  private final ClientSocket peer;
  private final MessageReader in;
  private final MessageWriter out;
  private final SignIn signIn;

  /** Limits the sign-in, and later the time for which a transaction is idle. */
  private final ClientDeadline waiting;

  private volatile @Nullable Backend backend;
  private volatile boolean working;
  private boolean closing;
  private int secret;

  PostgresSocketHandler(
      SocketChannel socket, ScheduledExecutorService loop, PostgresListener listener) {
    this.socket = socket;
    this.loop = loop;
    this.listener = listener;
    this.peer = new ClientSocket(socket.remoteAddress().getAddress());
    this.in = new MessageReader(listener.budget(), new ClientDeadline(loop, this::endWith));
    this.out = new MessageWriter(socket);
    this.signIn = new SignIn(socket, in, out, listener.tls(), listener.users(), this);
    this.waiting = new ClientDeadline(loop, this::endWith);
  }

  @Override
  public void channelActive(ChannelHandlerContext context) {
    waiting.start(SIGN_IN_TIME, SqlState.TIMEOUT, "The client has not signed in");
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object bytes) {
    in.add((ByteBuf) bytes);
    proceed();
  }

  @Override
  public void channelWritabilityChanged(ChannelHandlerContext context) {
    proceed();
  }

  private void proceed() {
    // A flush can change the writability, and so lead back here.
    if (working) {
      return;
    }
    working = true;
    try {
      while (!closing && socket.isWritable() && step()) {
        if (out.isFull()) {
          out.flush();
        }
      }
      out.flush();
      socket.config().setAutoRead(!closing && socket.isWritable());
      Backend signedIn = backend;
      if (signedIn != null && signedIn.isTerminated()) {
        closeWhenSent();
      }
    } catch (RuntimeException | Error e) {
      endWith(Backend.reported(e));
    } finally {
      working = false;
    }
  }

  private boolean step() {
    Backend signedIn = backend;
    return signedIn == null ? signIn.step() : signedIn.step();
  }

  @Override
  public void signedIn(StartupPacket startup, @Nullable String user) {
    waiting.stop();
    ClientSession client =
        listener
            .sessions()
            .open(
                peer,
                user,
                () ->
                    endLater(
                        SqlState.CONNECTION_CLOSED.error(
                            "The server has closed the connection, which was idle for too long, or the server is stopping")));
    secret = listener.noteSignedIn(this);
    Backend started = new Backend(client, in, out, waiting, listener.timer());
    backend = started;
    started.start(startup.settings(), secret);
  }

  @Override
  public void askedToCancel(int processId, int givenSecret) {
    listener.cancel(processId, givenSecret);
    close();
  }

  /** Stops the running statement if the key is this connection's. Any thread may call it. */
  void cancel(int processId, int givenSecret) {
    Backend signedIn = backend;
    if (signedIn != null && signedIn.processId() == processId && secret == givenSecret) {
      signedIn.cancel();
    }
  }

  /** Does for a running statement what its busy event loop cannot. Another thread calls it. */
  void supervise() {
    Backend signedIn = backend;
    if (signedIn != null && working) {
      try {
        signedIn.supervise(SocketProvider.isClosedByPeer(socket));
      } catch (RuntimeException e) {
        // An exception would cancel the timer's periodic task.
        LOG.error("Could not stop a query", e);
      }
    }
  }

  /** Ends the connection once its event loop is free. Any thread may call it. */
  void endLater(RingSqlException reason) {
    try {
      loop.execute(() -> endWith(reason));
    } catch (RejectedExecutionException e) {
      LOG.debug("The socket has closed already", e);
    }
  }

  private void endWith(RingSqlException reason) {
    if (!closing && socket.isActive()) {
      out.fatal(reason);
      out.flush();
    }
    closeWhenSent();
  }

  /** Waits only briefly, since the client may never read what is left. */
  private void closeWhenSent() {
    if (!closing) {
      closing = true;
      socket.config().setAutoRead(false);
      socket.writeAndFlush(Unpooled.EMPTY_BUFFER).addListener(ChannelFutureListener.CLOSE);
      Future<?> unused = loop.schedule(this::close, LAST_SEND_MILLIS, TimeUnit.MILLISECONDS);
    }
  }

  private void close() {
    closing = true;
    Future<?> unused = socket.close();
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    LOG.debug("Closing a socket", cause);
    close();
  }

  @Override
  public void handlerRemoved(ChannelHandlerContext context) {
    closing = true;
    peer.markClosed();
    waiting.stop();
    try (in;
        out) {
      Backend signedIn = backend;
      if (signedIn != null) {
        signedIn.close();
      }
    } finally {
      listener.noteClosed(this);
    }
  }
}
