package io.ringsql.storage.ring.socket;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.EventLoop;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.ringsql.storage.error.Limit;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.ring.placement.Address;
import io.ringsql.storage.ring.protocol.MessageCodec;
import io.ringsql.storage.ring.protocol.Request;
import io.ringsql.storage.ring.protocol.Response;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;

/**
 * The connection to one node, made again whenever it is needed.
 *
 * <p>A call fails only on an attempt to connect that was under way after it was made, so a node is
 * used as soon as it is back. A node that owes answers and is silent gets a ping. If it stays
 * silent its calls stall, which lets callers turn elsewhere, and at length it is disconnected.
 *
 * <p>Only {@link #send} and {@link #isUp} are called from outside the event loop.
 */
final class Peer {
  private static final long TICK = MILLISECONDS.toNanos(100);
  private static final long STALL_AFTER = MILLISECONDS.toNanos(500);
  private static final long DISCONNECT_AFTER = SECONDS.toNanos(15);
  private static final long CONNECT_PAUSE = MILLISECONDS.toNanos(20);
  private static final long PROBE_PAUSE = MILLISECONDS.toNanos(500);

  /** The most that is kept for a node that is not taking it. */
  private static final long MOST_BACKLOG_BYTES = Limit.MESSAGE_BYTES.maximum();

  private static final byte[] PING = MessageCodec.encode(Request.PING);

  private final Address address;
  private final EventLoop loop;
  private final Executor resolver;
  private final Greeting greeting;
  private final Mailbox<Call> mailbox;
  private final Map<Integer, Call> calls = new LinkedHashMap<>();

  private volatile boolean up;
  private volatile long lastAttempt = System.nanoTime() - PROBE_PAUSE;
  private @Nullable Connection connection;
  private boolean connectScheduled;
  private boolean suspect;
  private boolean ticking;
  private boolean closed;
  private long backlogBytes;
  private int lastNumber;

  Peer(Address address, EventLoops loops, Greeting greeting) {
    this.address = address;
    this.loop = loops.next();
    this.resolver = loops.resolver();
    this.greeting = greeting;
    this.mailbox = new Mailbox<>(loop, this::accept, this::flush, call -> call.fail(closing()));
  }

  void send(Call call) {
    mailbox.post(call);
  }

  boolean isUp() {
    if (!up && System.nanoTime() - lastAttempt >= PROBE_PAUSE) {
      lastAttempt = System.nanoTime() - CONNECT_PAUSE;
      execute(this::connectSoon);
    }
    return up;
  }

  void close() {
    execute(
        () -> {
          closed = true;
          disconnect(closing());
        });
  }

  private void accept(Call call) {
    if (closed || loop.isShuttingDown()) {
      call.fail(closing());
      return;
    }
    if (suspect) {
      if (backlogBytes > MOST_BACKLOG_BYTES) {
        call.fail(SqlState.CONNECTION_LOST.error("%s is not responding", address));
        return;
      }
      backlogBytes += call.size();
    }
    lastNumber = lastNumber == Integer.MAX_VALUE ? 1 : lastNumber + 1;
    calls.put(lastNumber, call);
    if (connection != null && connection.isGreeted()) {
      call.sendOn(connection, lastNumber);
    } else {
      connectSoon();
    }
    keepTicking();
    if (suspect) {
      call.stall();
    }
  }

  private void flush() {
    if (connection != null && connection.isGreeted()) {
      connection.flush();
    }
  }

  private void connectSoon() {
    if (connection == null && !connectScheduled && !closed) {
      connectScheduled = true;
      long pause = lastAttempt + CONNECT_PAUSE - System.nanoTime();
      var unused = loop.schedule(this::connect, Math.max(0, pause), NANOSECONDS);
    }
  }

  private void connect() {
    connectScheduled = false;
    if (closed) {
      return;
    }
    lastAttempt = System.nanoTime();
    keepTicking();
    try {
      connection = new Connection(new NioSocketChannel());
      connection.open();
    } catch (RuntimeException e) {
      disconnect(SqlState.CANNOT_CONNECT.error(e, "cannot connect to %s: %s", address, e));
    }
  }

  private void disconnect(RingSqlException cause) {
    if (connection != null) {
      Channel channel = connection.channel();
      connection = null;
      if (channel.isRegistered()) {
        var unused = channel.close();
      }
    }
    up = false;
    suspect = true;
    backlogBytes = 0;
    List<Call> failed = List.copyOf(calls.values());
    calls.clear();
    failed.forEach(call -> call.fail(cause));
  }

  private void keepTicking() {
    if (!ticking) {
      ticking = true;
      var unused = loop.schedule(this::tick, TICK, NANOSECONDS);
    }
  }

  private void tick() {
    ticking = false;
    if (connection != null) {
      connection.noteSilence();
    }
    // Receivers can only post to the mailbox, so the map does not change under the iterator.
    for (Iterator<Call> each = calls.values().iterator(); each.hasNext(); ) {
      Call call = each.next();
      if (call.hasExpired()) {
        each.remove();
        call.fail(SqlState.TIMEOUT.error("%s did not answer in time", address));
      } else if (suspect || call.isOverdue()) {
        call.stall();
      }
    }
    if (!calls.isEmpty() || (connection != null && !up)) {
      keepTicking();
    }
  }

  private void execute(Runnable task) {
    try {
      loop.execute(task);
    } catch (RejectedExecutionException ended) {
      // The loop closed the connection as it ended, and no other can be made.
    }
  }

  private static RingSqlException closing() {
    return SqlState.CONNECTION_CLOSED.error("the connection to the ring was closed");
  }

  private final class Connection extends Wire {
    /** Counted in ticks, so that a pause of this process is not held against the node. */
    private long silence;

    Connection(Channel channel) {
      super(channel);
    }

    void open() {
      channel().pipeline().addLast(this);
      var unused = loop.register(channel());
      resolver.execute(
          () -> {
            InetSocketAddress target = new InetSocketAddress(address.host(), address.port());
            execute(() -> dial(target));
          });
    }

    private void dial(InetSocketAddress target) {
      if (target.isUnresolved()) {
        onFault(new UnknownHostException("unknown host"));
        return;
      }
      var unused =
          channel()
              .connect(target)
              .addListener(
                  attempt -> {
                    if (attempt.isSuccess()) {
                      greet(greeting);
                    } else {
                      // Netty's wrapper only adds the address to its cause's message.
                      Throwable fault = attempt.cause();
                      onFault(Objects.requireNonNullElse(fault.getCause(), fault));
                    }
                  });
    }

    void noteSilence() {
      if (calls.isEmpty() && up) {
        return;
      }
      silence += TICK;
      if (silence >= (isGreeted() ? DISCONNECT_AFTER : GREETING_TIMEOUT.toNanos())) {
        onFault(new IOException("no answer for " + NANOSECONDS.toSeconds(silence) + " seconds"));
      } else if (silence >= STALL_AFTER) {
        up = false;
        suspect = true;
      } else if (silence == 2 * TICK && isGreeted()) {
        append(NO_CALL, 0, PING);
        flush();
      }
    }

    @Override
    public void channelReadComplete(ChannelHandlerContext context) throws Exception {
      if (isGreeted()) {
        heard();
      }
      super.channelReadComplete(context);
    }

    private void heard() {
      silence = 0;
      if (!up && equals(connection)) {
        up = true;
        suspect = false;
        backlogBytes = 0;
      }
    }

    @Override
    void onGreeting(int version, Greeting theirs) {
      if (version != VERSION) {
        throw SqlState.PROTOCOL_VIOLATION.error(
            "it speaks version %d of the ring protocol, and this side version %d",
            version, VERSION);
      }
      if (!greeting.accepts(theirs.cluster())) {
        throw SqlState.CANNOT_CONNECT.error(
            "it belongs to ring %s, not to %s", theirs.cluster(), greeting.cluster());
      }
      heard();
      calls.forEach((number, call) -> call.sendOn(this, number));
      flush();
    }

    @Override
    void onFrame(int number, int millis, byte[] message) {
      Response response = MessageCodec.decodeResponse(message);
      Call call = calls.remove(number);
      if (call != null) {
        call.answer(response);
      } else if (number == NO_CALL && response instanceof Response.Failure complaint) {
        throw SqlState.PROTOCOL_VIOLATION.error("%s", complaint.message());
      }
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) throws Exception {
      super.channelInactive(context);
      onFault(new IOException("closed by the other side"));
    }

    @Override
    void onFault(Throwable fault) {
      if (equals(connection)) {
        SqlState state = isGreeted() ? SqlState.CONNECTION_LOST : SqlState.CANNOT_CONNECT;
        disconnect(
            (fault instanceof RingSqlException ? SqlState.PROTOCOL_VIOLATION : state)
                .error(
                    fault,
                    "%s %s: %s",
                    isGreeted() ? "lost the connection to" : "cannot connect to",
                    address,
                    fault.getMessage()));
      }
    }
  }
}
