package io.ringsql.server.postgres;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.ringsql.server.postgres.value.Utf8Text;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import org.jspecify.annotations.Nullable;

/**
 * One message from a client, which is read field by field. It is valid until its {@link
 * MessageReader} is used again. A field that is missing or malformed fails with an SQLState.
 */
final class FrontendMessage {
  /** PostgreSQL tells the names of statements and portals apart only by this many characters. */
  private static final int NAME_LENGTH = 63;

  private final char type;
  private final ByteBuf body;
  private final @Nullable RingSqlException refusal;

  FrontendMessage(char type, ByteBuf body) {
    this.type = type;
    this.body = body;
    this.refusal = null;
  }

  /** Stands for a message whose body is discarded. Reading any of it fails with the reason. */
  FrontendMessage(char type, RingSqlException refusal) {
    this.type = type;
    this.body = Unpooled.EMPTY_BUFFER;
    this.refusal = refusal;
  }

  char type() {
    return type;
  }

  /** Returns how many bytes are left to read. */
  int remaining() {
    return having(0).readableBytes();
  }

  char readByte() {
    return (char) having(Byte.BYTES).readUnsignedByte();
  }

  /** Reads 16 bits without a sign, which is what counts and format codes are. */
  int readShort() {
    return having(Short.BYTES).readUnsignedShort();
  }

  int readInt() {
    return having(Integer.BYTES).readInt();
  }

  String readString() {
    int length = having(0).bytesBefore((byte) 0);
    if (length < 0) {
      throw malformed("a string has no end");
    }
    String text = length == 0 ? "" : Utf8Text.read(body.readSlice(length));
    body.skipBytes(1);
    return text;
  }

  /** Reads the name of a statement or a portal. */
  String readName() {
    return shortened(readString());
  }

  static String shortened(String name) {
    return name.length() > NAME_LENGTH ? name.substring(0, NAME_LENGTH) : name;
  }

  /** Reads a length and as many bytes. Returns null for the length -1. */
  @Nullable ByteBuf readValue() {
    int length = readInt();
    if (length < -1) {
      throw malformed("a value has a negative length");
    }
    return length == -1 ? null : having(length).readSlice(length);
  }

  ByteBuf readRest() {
    return body.readSlice(remaining());
  }

  /** Fails unless all of the message has been read. */
  void end() {
    if (remaining() > 0) {
      throw malformed("it goes on after its last field");
    }
  }

  private ByteBuf having(int bytes) {
    if (refusal != null) {
      throw refusal;
    } else if (body.readableBytes() < bytes) {
      throw malformed("it ends too soon");
    }
    return body;
  }

  static RingSqlException malformed(String reason) {
    return SqlState.PROTOCOL_VIOLATION.error("The client's message is malformed: %s", reason);
  }
}
