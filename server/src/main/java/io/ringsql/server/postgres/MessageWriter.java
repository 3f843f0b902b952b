package io.ringsql.server.postgres;

import static java.util.Objects.requireNonNull;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.channel.Channel;
import io.ringsql.adapter.analyze.warning.Warning;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** Gathers the messages for a client in one buffer, until they are flushed. */
final class MessageWriter implements AutoCloseable {
  private static final int SMALL_BUFFER_BYTES = 1 << 10;
  static final int LARGE_BUFFER_BYTES = 64 << 10;

  /** Leaves room for the message that crosses it, so that a large buffer seldom grows. */
  private static final int FULL_BYTES = LARGE_BUFFER_BYTES - (4 << 10);

  private final Channel socket;
  private @Nullable ByteBuf pending;
  private int nextCapacity = SMALL_BUFFER_BYTES;

  /** Where the last whole message ends. */
  private int whole;

  MessageWriter(Channel socket) {
    this.socket = socket;
  }

  /** Starts a message, and returns the buffer for its fields. One without an end is dropped. */
  ByteBuf begin(char type) {
    if (pending == null) {
      pending = socket.alloc().ioBuffer(nextCapacity);
    }
    return pending.writerIndex(whole).writeByte(type).writeInt(0);
  }

  void end() {
    ByteBuf buffer = requireNonNull(pending);
    buffer.setInt(whole + 1, buffer.writerIndex() - whole - 1);
    whole = buffer.writerIndex();
  }

  /** Writes a message that has no fields. */
  void write(char type) {
    begin(type);
    end();
  }

  /** Writes a message whose fields are strings. */
  void write(char type, String... fields) {
    ByteBuf body = begin(type);
    for (String field : fields) {
      writeString(body, field);
    }
    end();
  }

  /** A NUL in a name or a message would end the field, and start one of the user's making. */
  static void writeString(ByteBuf body, String text) {
    ByteBufUtil.writeUtf8(body, text.replace('\0', '\ufffd'));
    body.writeByte(0);
  }

  /** Writes an error that the connection survives. A position of 0 is none. */
  void error(RingSqlException error, int position) {
    report('E', "ERROR", error.state(), error.getMessage(), position);
  }

  void fatal(RingSqlException error) {
    report('E', "FATAL", error.state(), error.getMessage(), 0);
  }

  void notice(Warning warning) {
    report('N', "WARNING", warning.state(), warning.message(), 0);
  }

  private void report(char type, String severity, SqlState state, String message, int position) {
    ByteBuf body = begin(type);
    writeString(body.writeByte('S'), severity);
    writeString(body.writeByte('V'), severity);
    writeString(body.writeByte('C'), state.code());
    writeString(body.writeByte('M'), message);
    if (position > 0) {
      writeString(body.writeByte('P'), Integer.toString(position));
    }
    if (state == SqlState.RESULT_TYPE_CHANGED) {
      // Drivers know by this routine's name that they should prepare the statement again.
      writeString(body.writeByte('R'), "RevalidateCachedQuery");
    }
    body.writeByte(0);
    end();
  }

  /** Says whether it is time to flush. */
  boolean isFull() {
    return whole >= FULL_BYTES;
  }

  void flush() {
    ByteBuf buffer = pending;
    if (buffer != null) {
      buffer.writerIndex(whole);
      nextCapacity = isFull() ? LARGE_BUFFER_BYTES : SMALL_BUFFER_BYTES;
      pending = null;
      whole = 0;
      Future<?> unused = socket.writeAndFlush(buffer, socket.voidPromise());
    }
  }

  @Override
  public void close() {
    if (pending != null) {
      pending.release();
      pending = null;
      whole = 0;
    }
  }
}
