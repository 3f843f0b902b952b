package io.ringsql.storage.ring.socket;

import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.EventLoop;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.ring.placement.Address;
import io.ringsql.storage.ring.transport.Service;
import java.net.InetSocketAddress;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/** A node's port. It is bound at once, and takes connections from {@link #serve} on. */
public final class Listener implements AutoCloseable {
  private final EventLoops loops;
  private final Channel port = new NioServerSocketChannel();
  private final Set<Channel> connections = ConcurrentHashMap.newKeySet();

  public Listener(EventLoops loops, Address address) {
    this.loops = loops;
    port.config().setAutoRead(false);
    var unused = loops.next().register(port).syncUninterruptibly();
    ChannelFuture bound =
        port.bind(new InetSocketAddress(address.host(), address.port())).awaitUninterruptibly();
    if (!bound.isSuccess()) {
      close();
      throw SqlState.IO_ERROR.error(
          bound.cause(), "Cannot listen on %s: %s", address, bound.cause().getMessage());
    }
  }

  public void serve(UUID cluster, Service service) {
    port.pipeline()
        .addLast(
            new ChannelInboundHandlerAdapter() {
              @Override
              public void channelRead(ChannelHandlerContext context, Object accepted) {
                Channel channel = (Channel) accepted;
                EventLoop loop = loops.next();
                connections.add(channel);
                channel.pipeline().addLast(new Caller(channel, loop, cluster, service));
                var unusedRegistration = loop.register(channel);
                var unusedClose =
                    channel.closeFuture().addListener(closed -> connections.remove(channel));
              }
            });
    port.config().setAutoRead(true);
  }

  /** Closes the port and its connections, so that callers turn to other nodes at once. */
  @Override
  public void close() {
    var unusedPort = port.close().awaitUninterruptibly();
    for (Channel connection : connections) {
      var unused = connection.close().awaitUninterruptibly();
    }
  }
}
