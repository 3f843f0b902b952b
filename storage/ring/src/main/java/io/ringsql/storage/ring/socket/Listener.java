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
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * A node's port. Connections wait until {@link #accept}, and their requests until {@link #serve}.
 */
public final class Listener implements AutoCloseable {
  private final EventLoops loops;
  private final Channel port = new NioServerSocketChannel();
  private final Set<Channel> connections = ConcurrentHashMap.newKeySet();

  private final CompletableFuture<Service> service = new CompletableFuture<>();
  private final CompletableFuture<UUID> otherRing = new CompletableFuture<>();
  private final AtomicBoolean accepting = new AtomicBoolean();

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

  /** Starts to greet callers as a node of this cluster, unless it has already. */
  public void accept(UUID cluster) {
    if (accepting.getAndSet(true)) {
      return;
    }
    Service whenReady =
        (request, deadline) -> service.thenCompose(ready -> ready.serve(request, deadline));
    port.pipeline()
        .addLast(
            new ChannelInboundHandlerAdapter() {
              @Override
              public void channelRead(ChannelHandlerContext context, Object accepted) {
                Channel channel = (Channel) accepted;
                EventLoop loop = loops.next();
                connections.add(channel);
                channel
                    .pipeline()
                    .addLast(new Caller(channel, loop, cluster, whenReady, otherRing::complete));
                var unusedRegistration = loop.register(channel);
                var unusedClose =
                    channel.closeFuture().addListener(closed -> connections.remove(channel));
              }
            });
    port.config().setAutoRead(true);
  }

  public void serve(Service ready) {
    service.complete(ready);
  }

  /**
   * Waits, and returns the id of any other ring whose members take this address for one of theirs.
   */
  public Optional<UUID> awaitOtherRing(Duration patience) {
    return otherRing
        .thenApply(Optional::of)
        .completeOnTimeout(Optional.empty(), patience.toMillis(), TimeUnit.MILLISECONDS)
        .join();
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
