package io.ringsql.server.http;

import com.google.common.util.concurrent.Uninterruptibles;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.socket.SocketChannel;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.HttpServerExpectContinueHandler;
import io.netty.handler.codec.http.HttpServerKeepAliveHandler;
import io.netty.handler.ssl.SslHandler;
import io.netty.util.concurrent.DefaultEventExecutorChooserFactory;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.ringsql.server.listen.BodyBudget;
import io.ringsql.server.listen.ClientSocket;
import io.ringsql.server.listen.ListeningPort;
import io.ringsql.storage.ring.socket.SocketProvider;
import io.ringsql.storage.security.Protection;
import io.ringsql.storage.security.Tls;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import org.jspecify.annotations.Nullable;

/**
 * Serves HTTP on one port. A socket uses at most one worker thread, so the limit on sockets also
 * limits threads.
 */
public final class HttpListener implements AutoCloseable {
  private final EventLoopGroup loops;
  private final ExecutorService workers =
      Executors.newCachedThreadPool(new DefaultThreadFactory("ringsql-request", true));
  private final BodyBudget budget;
  private final Semaphore sockets;
  private final @Nullable SSLContext tls;
  private final RequestHandler handler;
  private final ListeningPort port;

  /** Starts listening on {@code HOST[:PORT]}. Port 0 is any that is free. */
  public HttpListener(
      String listen,
      int defaultPort,
      Protection protection,
      int maxSockets,
      BodyBudget budget,
      RequestHandler handler) {
    this.budget = budget;
    this.handler = handler;
    this.sockets = new Semaphore(maxSockets);
    this.tls = protection.keys() == null ? null : Tls.context(protection.keys(), null);
    int loopCount = Math.max(1, Runtime.getRuntime().availableProcessors() / 2);
    this.loops =
        SocketProvider.newGroup(
            loopCount,
            new DefaultThreadFactory("ringsql-http", true),
            DefaultEventExecutorChooserFactory.INSTANCE);
    ServerBootstrap bootstrap =
        new ServerBootstrap()
            .group(loops)
            .childOption(ChannelOption.SO_KEEPALIVE, true)
            .childHandler(
                new ChannelInitializer<SocketChannel>() {
                  @Override
                  protected void initChannel(SocketChannel socket) {
                    accept(socket);
                  }
                });
    try {
      this.port = new ListeningPort(bootstrap, listen, defaultPort, protection);
    } catch (RuntimeException e) {
      stopThreads();
      throw e;
    }
  }

  /** Returns where it listens, as {@code HOST:PORT}. */
  public String address() {
    return port.address();
  }

  private void accept(SocketChannel socket) {
    if (!sockets.tryAcquire()) {
      Future<?> unused = socket.close();
      return;
    }
    socket.closeFuture().addListener(closed -> sockets.release());
    if (tls != null) {
      SSLEngine engine = tls.createSSLEngine();
      engine.setUseClientMode(false);
      socket.pipeline().addLast(new SslHandler(engine));
    }
    socket
        .pipeline()
        .addLast(
            new HttpServerCodec(),
            new HttpServerKeepAliveHandler(),
            new HttpServerExpectContinueHandler(),
            new HttpSocketHandler(
                new ClientSocket(socket.remoteAddress().getAddress()), handler, budget, workers));
  }

  /** Stops listening, and waits briefly for answers in progress to reach their clients. */
  @Override
  public void close() {
    port.close();
    stopThreads();
  }

  private void stopThreads() {
    workers.shutdown();
    boolean unused =
        Uninterruptibles.awaitTerminationUninterruptibly(workers, Duration.ofSeconds(2));
    loops.shutdownGracefully(100, 2000, TimeUnit.MILLISECONDS).awaitUninterruptibly();
  }
}
