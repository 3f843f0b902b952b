package io.ringsql.storage.cassandra.session;

import com.datastax.oss.driver.api.core.context.DriverContext;
import com.datastax.oss.driver.internal.core.channel.DefaultWriteCoalescer;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Lets a request's sender go to sleep before the request is written. The event loop that a sender
 * wakes tends to take its core, so the sender would be moved to another, only to wait there. Those
 * moves cost a lone caller about a fifth of its rate.
 *
 * <p>On a busy machine a yield gives the core to some other thread for long, so after such a one
 * there is none for a while.
 */
final class YieldingCoalescer extends DefaultWriteCoalescer {
  private static final long LONG_YIELD_NANOS = TimeUnit.MICROSECONDS.toNanos(200);

  /** Keeps the time that long yields take to about one part in this many. */
  private static final int REST_FACTOR = 20;

  private final AtomicBoolean queued = new AtomicBoolean();
  private volatile long restsUntil = System.nanoTime();

  YieldingCoalescer(DriverContext context) {
    super(context);
  }

  @Override
  public ChannelFuture writeAndFlush(Channel channel, Object message) {
    if (!channel.eventLoop().inEventLoop()
        && System.nanoTime() - restsUntil > 0
        && queued.compareAndSet(false, true)) {
      channel.eventLoop().execute(this::giveWay);
    }
    return super.writeAndFlush(channel, message);
  }

  @SuppressWarnings("ThreadPriorityCheck") // Only speed depends on the scheduler's answer.
  private void giveWay() {
    long start = System.nanoTime();
    Thread.yield();
    long taken = System.nanoTime() - start;
    if (taken > LONG_YIELD_NANOS) {
      restsUntil = start + REST_FACTOR * taken;
    }
    queued.set(false);
  }
}
