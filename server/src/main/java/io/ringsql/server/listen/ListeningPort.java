package io.ringsql.server.listen;

import com.google.common.net.HostAndPort;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFactory;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ServerChannel;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.ring.socket.SocketProvider;
import io.ringsql.storage.security.Protection;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;

/** A bound port, on an address for which its protection suffices. */
public final class ListeningPort implements AutoCloseable {
  private final Channel port;
  private final String address;

  /** Starts listening on {@code HOST[:PORT]}. Port 0 is any that is free. */
  public ListeningPort(
      ServerBootstrap bootstrap, String listen, int defaultPort, Protection protection) {
    InetSocketAddress local = resolve(listen, defaultPort);
    protection.checkSufficesFor(local.getAddress());
    ChannelFuture bound =
        bootstrap
            .channelFactory((ChannelFactory<ServerChannel>) SocketProvider::newServerSocket)
            .bind(local)
            .awaitUninterruptibly();
    this.port = bound.channel();
    if (!bound.isSuccess()) {
      close();
      throw SqlState.IO_ERROR.error(
          bound.cause(), "Cannot listen on %s: %s", listen, SocketProvider.reason(bound.cause()));
    }
    int number = ((InetSocketAddress) port.localAddress()).getPort();
    this.address = HostAndPort.fromParts(local.getAddress().getHostAddress(), number).toString();
  }

  /** Returns where it listens, as {@code HOST:PORT}. */
  public String address() {
    return address;
  }

  private static InetSocketAddress resolve(String listen, int defaultPort) {
    try {
      HostAndPort parts = HostAndPort.fromString(listen).requireBracketsForIPv6();
      return new InetSocketAddress(
          InetAddress.getByName(parts.getHost()), parts.getPortOrDefault(defaultPort));
    } catch (IllegalArgumentException | UnknownHostException e) {
      throw SqlState.INVALID_PROPERTY.error(
          "Cannot listen on '%s': expected a known HOST[:PORT]", listen);
    }
  }

  @Override
  public void close() {
    if (port.isOpen()) {
      port.close().awaitUninterruptibly();
    }
  }
}
