package io.ringsql.storage.ring.socket;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.ByteToMessageDecoder;
import io.netty.handler.codec.DecoderException;
import io.ringsql.storage.error.Limit;
import io.ringsql.storage.error.SqlState;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * One end of a connection: the greeting, then frames.
 *
 * <p>A greeting is the magic line, the protocol version, a cluster id and whether a member sends
 * it. A frame is its message's length, its request's number, the milliseconds allowed for it, and
 * the message.
 */
abstract class Wire extends ByteToMessageDecoder {
  static final int VERSION = 1;
  static final Duration GREETING_TIMEOUT = Duration.ofSeconds(5);

  /** The number of pings, and of a node's complaint about the connection itself. */
  static final int NO_CALL = 0;

  /** It is a whole line, so that a server of a text protocol rejects it without waiting. */
  private static final byte[] MAGIC = "RingSQL\n".getBytes(US_ASCII);

  private static final int GREETING_BYTES = MAGIC.length + Integer.BYTES + 2 * Long.BYTES + 1;
  private static final int HEADER_BYTES = 3 * Integer.BYTES;
  private static final int BATCH_BYTES = 16 << 10;

  private final Channel channel;
  private @Nullable ByteBuf batch;
  private boolean greeted;
  private boolean broken;

  Wire(Channel channel) {
    this.channel = channel;
  }

  abstract void onGreeting(int version, Greeting theirs);

  abstract void onFrame(int number, int millis, byte[] message);

  /** The connection is of no more use, for this reason. */
  abstract void onFault(Throwable fault);

  final Channel channel() {
    return channel;
  }

  final boolean isGreeted() {
    return greeted;
  }

  final void greet(Greeting ours) {
    room(GREETING_BYTES)
        .writeBytes(MAGIC)
        .writeInt(VERSION)
        .writeLong(ours.cluster().getMostSignificantBits())
        .writeLong(ours.cluster().getLeastSignificantBits())
        .writeBoolean(ours.member());
    flush();
  }

  /** Adds a frame to those that the next {@link #flush} sends in one system call. */
  final void append(int number, int millis, byte[] message) {
    room(HEADER_BYTES + message.length)
        .writeInt(message.length)
        .writeInt(number)
        .writeInt(millis)
        .writeBytes(message);
  }

  final void flush() {
    endBatch();
    channel.flush();
  }

  private ByteBuf room(int bytes) {
    if (batch == null || batch.writableBytes() < bytes) {
      endBatch();
      batch = channel.alloc().ioBuffer(Math.max(bytes, BATCH_BYTES));
    }
    return batch;
  }

  private void endBatch() {
    if (batch != null) {
      ByteBuf full = batch;
      batch = null;
      var unused = channel.write(full, channel.voidPromise());
    }
  }

  @Override
  protected final void decode(ChannelHandlerContext context, ByteBuf in, List<Object> out) {
    if (broken) {
      in.skipBytes(in.readableBytes());
    } else if (greeted) {
      readFrame(in);
    } else {
      readGreeting(in);
    }
  }

  private void readGreeting(ByteBuf in) {
    for (int i = 0; i < Math.min(MAGIC.length, in.readableBytes()); i++) {
      if (in.getByte(in.readerIndex() + i) != MAGIC[i]) {
        throw SqlState.PROTOCOL_VIOLATION.error("the bytes are not RingSQL's ring protocol");
      }
    }
    if (in.readableBytes() >= GREETING_BYTES) {
      onGreeting(
          in.skipBytes(MAGIC.length).readInt(),
          new Greeting(new UUID(in.readLong(), in.readLong()), in.readBoolean()));
      greeted = true;
    }
  }

  /** Nothing is allocated for a message until all of it has arrived. */
  private void readFrame(ByteBuf in) {
    if (in.readableBytes() < Integer.BYTES) {
      return;
    }
    long length = in.getUnsignedInt(in.readerIndex());
    Limit.MESSAGE_BYTES.check(length);
    if (in.readableBytes() >= HEADER_BYTES + length) {
      int number = in.skipBytes(Integer.BYTES).readInt();
      int millis = in.readInt();
      byte[] message = new byte[(int) length];
      in.readBytes(message);
      onFrame(number, millis, message);
    }
  }

  @Override
  public final void exceptionCaught(ChannelHandlerContext context, Throwable fault) {
    if (!broken) {
      broken = true;
      onFault(
          fault instanceof DecoderException && fault.getCause() != null ? fault.getCause() : fault);
    }
    var unused = channel.close();
  }
}
