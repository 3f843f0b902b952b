package io.ringsql.storage.ring.socket;

import io.netty.channel.ChannelException;
import io.netty.channel.DefaultSelectStrategyFactory;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.epoll.Epoll;
import io.netty.channel.epoll.EpollEventLoopGroup;
import io.netty.channel.epoll.EpollServerSocketChannel;
import io.netty.channel.epoll.EpollSocketChannel;
import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.channel.socket.ServerSocketChannel;
import io.netty.channel.socket.SocketChannel;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.util.concurrent.EventExecutorChooserFactory;
import io.netty.util.concurrent.ThreadPerTaskExecutor;
import java.nio.channels.spi.SelectorProvider;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadFactory;
import org.jspecify.annotations.Nullable;

/** Makes sockets and their event loops: on Netty's native epoll if that loads, or else on NIO. */
public final class SocketProvider {
  private static final boolean EPOLL = loadsNativeCodeQuietly() && Epoll.isAvailable();

  private static final int TCP_ESTABLISHED = 1;

  private SocketProvider() {}

  public static EventLoopGroup newGroup(
      int count, ThreadFactory threads, EventExecutorChooserFactory chooser) {
    Executor executor = new ThreadPerTaskExecutor(threads);
    var strategy = DefaultSelectStrategyFactory.INSTANCE;
    return EPOLL
        ? new EpollEventLoopGroup(count, executor, chooser, strategy)
        : new NioEventLoopGroup(count, executor, chooser, SelectorProvider.provider(), strategy);
  }

  public static ServerSocketChannel newServerSocket() {
    return EPOLL ? new EpollServerSocketChannel() : new NioServerSocketChannel();
  }

  static SocketChannel newSocket() {
    return EPOLL ? new EpollSocketChannel() : new NioSocketChannel();
  }

  /**
   * Says whether the other end is known to have closed a socket. Any thread may ask, also while the
   * socket's event loop is too busy to notice. Only epoll can tell.
   */
  public static boolean isClosedByPeer(SocketChannel socket) {
    try {
      return EPOLL && ((EpollSocketChannel) socket).tcpInfo().state() != TCP_ESTABLISHED;
    } catch (ChannelException closed) {
      return true;
    }
  }

  /** Returns a fault's message without the name of the system call, which epoll puts first. */
  public static @Nullable String reason(Throwable fault) {
    String message = fault.getMessage();
    return message == null ? null : message.replaceFirst("^\\w+\\(\\.\\.\\) failed[^:]*: ", "");
  }

  /** From Java 24 on, the JVM prints a warning unless it was started with native access. */
  private static boolean loadsNativeCodeQuietly() {
    try {
      return Runtime.version().feature() < 24
          || (boolean)
              Module.class.getMethod("isNativeAccessEnabled").invoke(Epoll.class.getModule());
    } catch (ReflectiveOperationException e) {
      return false;
    }
  }
}
