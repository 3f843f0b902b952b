package io.ringsql.server.postgres.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.ringsql.adapter.type.value.Conversions;
import io.ringsql.storage.error.SqlState;

/** Text as the protocol carries it: valid UTF-8 that has no NUL. */
public final class Utf8Text {
  private Utf8Text() {}

  /** Reads all of the readable bytes. */
  public static String read(ByteBuf in) {
    String text = in.toString(UTF_8);
    // The decoder puts U+FFFD in place of what is malformed.
    if (text.indexOf('\ufffd') >= 0 && !ByteBufUtil.isText(in, UTF_8)) {
      throw SqlState.INVALID_ENCODING.error("The text is not valid UTF-8");
    }
    in.skipBytes(in.readableBytes());
    return withoutNul(text);
  }

  static void write(String text, ByteBuf out) {
    String checked = Conversions.wellFormed(withoutNul(text));
    ByteBufUtil.reserveAndWriteUtf8(
        out,
        checked,
        checked.length() < 1024
            ? ByteBufUtil.utf8MaxBytes(checked)
            : ByteBufUtil.utf8Bytes(checked));
  }

  private static String withoutNul(String text) {
    if (text.indexOf(0) >= 0) {
      throw SqlState.INVALID_ENCODING.error(
          "PostgreSQL's text cannot hold the character NUL. Use a BLOB for such a value");
    }
    return text;
  }
}
