package io.ringsql.server.postgres;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.ringsql.server.listen.BodyBudget;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a socket's bytes into messages. Memory is taken for bytes that have arrived, never for a
 * length that a client claims. If a method fails, the next message cannot be found.
 */
final class MessageReader implements AutoCloseable {
  /** The longest message that is taken before sign-in, as in PostgreSQL. */
  static final int MAX_SIGN_IN_BYTES = 10_000;

  /** PostgreSQL takes no longer message, so a client that claims one has lost its place. */
  private static final int MAX_PLAUSIBLE_BYTES = 1 << 30;

  private static final int HEADER_BYTES = 1 + Integer.BYTES;
  private static final Duration LARGE_MESSAGE_TIME = Duration.ofMinutes(2);

  /** What follows an Execute, not counting Flush and Close, which run no statement. */
  enum Ahead {
    SYNC,
    OTHER,
    NOT_ARRIVED
  }

  private final BodyBudget budget;
  private final ClientDeadline arrival;
  private ByteBuf input = Unpooled.EMPTY_BUFFER;
  private boolean isCopy;

  /** The size of the large message that is arriving, or 0. */
  private int expected;

  private int reserved;
  private int toDiscard;

  MessageReader(BodyBudget budget, ClientDeadline arrival) {
    this.budget = budget;
    this.arrival = arrival;
  }

  /** Takes ownership of more bytes. */
  void add(ByteBuf bytes) {
    if (!input.isReadable()) {
      replace(bytes, false);
      return;
    }
    try {
      if (!isCopy || input.writableBytes() < bytes.readableBytes()) {
        int needed = input.readableBytes() + bytes.readableBytes();
        int capacity =
            expected == 0 ? 2 * needed : Math.max(needed, Math.min(2 * needed, expected));
        replace(Unpooled.buffer(capacity).writeBytes(input), true);
      }
      input.writeBytes(bytes);
    } finally {
      bytes.release();
    }
  }

  boolean isEmpty() {
    return !input.isReadable();
  }

  /** Returns a packet that opens a connection, which has no type, or null until one is whole. */
  @Nullable FrontendMessage nextPacket() {
    if (input.readableBytes() < Integer.BYTES) {
      return null;
    }
    int length = input.getInt(input.readerIndex());
    if (length < 2 * Integer.BYTES || length > MAX_SIGN_IN_BYTES) {
      throw SqlState.PROTOCOL_VIOLATION.error(
          "This is not a startup packet of PostgreSQL's protocol, or it is over %,d bytes",
          MAX_SIGN_IN_BYTES);
    }
    return input.readableBytes() < length
        ? null
        : new FrontendMessage(
            '\0', input.skipBytes(Integer.BYTES).readSlice(length - Integer.BYTES));
  }

  /** Returns a message of a client that has not signed in yet, or null until one is whole. */
  @Nullable FrontendMessage nextOfSignIn() {
    return next(MAX_SIGN_IN_BYTES);
  }

  /** Returns a message, or null until one is whole. One that is refused is returned at once. */
  @Nullable FrontendMessage next() {
    return next(MAX_PLAUSIBLE_BYTES);
  }

  private @Nullable FrontendMessage next(int maxLength) {
    if (expected == 0) {
      releaseReserved();
    }
    discard();
    if (input.readableBytes() < HEADER_BYTES) {
      return null;
    }
    char type = (char) input.getUnsignedByte(input.readerIndex());
    int length = input.getInt(input.readerIndex() + 1);
    if (length < Integer.BYTES || length > maxLength) {
      throw FrontendMessage.malformed("its length is " + Integer.toUnsignedString(length));
    }
    if (length > BodyBudget.SMALL) {
      try {
        reserve(1 + length);
      } catch (RingSqlException e) {
        endArrival();
        toDiscard = 1 + length;
        discard();
        releaseReserved();
        return new FrontendMessage(type, e);
      }
    }
    if (input.readableBytes() <= length) {
      return null;
    }
    endArrival();
    return new FrontendMessage(
        type, input.skipBytes(HEADER_BYTES).readSlice(length - Integer.BYTES));
  }

  /** Looks at the messages that have arrived, without taking any. */
  Ahead ahead() {
    boolean flushes = false;
    int place = input.readerIndex();
    while (place < input.writerIndex()) {
      byte type = input.getByte(place);
      if (type != 'H' && type != 'C') {
        return type == 'S' ? Ahead.SYNC : Ahead.OTHER;
      }
      flushes |= type == 'H';
      if (input.writerIndex() - place < HEADER_BYTES) {
        break;
      }
      int length = input.getInt(place + 1);
      if (length < Integer.BYTES || length > BodyBudget.SMALL - (place - input.readerIndex())) {
        return Ahead.OTHER;
      }
      place += 1 + length;
    }
    // After a Flush, the client may be waiting for an answer.
    return flushes ? Ahead.OTHER : Ahead.NOT_ARRIVED;
  }

  private void reserve(int size) {
    budget.checkFits(size);
    int arrived = Math.min(size, input.readableBytes());
    budget.reserve(arrived - reserved);
    reserved = arrived;
    if (expected == 0 && arrived < size) {
      expected = size;
      arrival.start(LARGE_MESSAGE_TIME, SqlState.TIMEOUT, "A large message has been arriving");
    }
  }

  private void endArrival() {
    expected = 0;
    arrival.stop();
  }

  private void discard() {
    int skipped = Math.min(toDiscard, input.readableBytes());
    input.skipBytes(skipped);
    toDiscard -= skipped;
    if (!input.isReadable()) {
      replace(Unpooled.EMPTY_BUFFER, false);
    }
  }

  /** The buffer of a large message must go with its reservation, even if a few bytes follow it. */
  private void releaseReserved() {
    if (reserved > 0) {
      if (isCopy && input.readerIndex() > input.readableBytes()) {
        replace(Unpooled.copiedBuffer(input), true);
      }
      budget.release(reserved);
      reserved = 0;
    }
  }

  private void replace(ByteBuf next, boolean nextIsCopy) {
    input.release();
    input = next;
    isCopy = nextIsCopy;
  }

  @Override
  public void close() {
    endArrival();
    replace(Unpooled.EMPTY_BUFFER, false);
    releaseReserved();
  }
}
