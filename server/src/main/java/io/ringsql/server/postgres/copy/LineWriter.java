package io.ringsql.server.postgres.copy;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.util.ByteProcessor;
import io.ringsql.server.postgres.value.ValueWriter;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Writes rows in the text and CSV forms of COPY. */
final class LineWriter {
  /** The escapes of the characters from backspace to carriage return, in order. */
  static final String CONTROL_LETTERS = "btnvfr";

  private final CopyOptions options;
  private final boolean isCsv;
  private final byte[] nullText;
  private final ByteProcessor isPlain;

  LineWriter(CopyOptions options) {
    this.options = options;
    this.isCsv = options.form() == CopyOptions.Form.CSV;
    this.nullText = options.nullText().getBytes(UTF_8);
    byte delimiter = options.delimiter();
    byte quote = options.quote();
    this.isPlain =
        isCsv
            ? c -> c != delimiter && c != quote && c != '\n' && c != '\r'
            : c -> c != delimiter && c != '\\' && !isControl(c);
  }

  void write(@Nullable Object[] row, ValueWriter[] writers, boolean[] forceQuote, ByteBuf out) {
    for (int i = 0; i < writers.length; i++) {
      if (i > 0) {
        out.writeByte(options.delimiter());
      }
      Object value = row[i];
      if (value == null) {
        out.writeBytes(nullText);
        continue;
      }
      int start = out.writerIndex();
      writers[i].write(value, out);
      boolean plain = out.forEachByte(start, out.writerIndex() - start, isPlain) < 0;
      if (!isCsv && !plain) {
        escape(takeBack(start, out), out);
      } else if (isCsv
          && (!plain || forceQuote[i] || readsAsOther(start, out, writers.length == 1))) {
        quote(takeBack(start, out), out);
      }
    }
    out.writeByte('\n');
  }

  /** Says whether a field without quotes would be read as NULL, or as the end of the rows. */
  private boolean readsAsOther(int start, ByteBuf out, boolean isAlone) {
    int length = out.writerIndex() - start;
    return (length == nullText.length
            && Arrays.equals(ByteBufUtil.getBytes(out, start, length), nullText))
        || (isAlone && length == 2 && out.getByte(start) == '\\' && out.getByte(start + 1) == '.');
  }

  private void escape(byte[] text, ByteBuf out) {
    for (byte c : text) {
      if (isControl(c) || c == '\\' || c == options.delimiter()) {
        out.writeByte('\\');
      }
      out.writeByte(isControl(c) ? CONTROL_LETTERS.charAt(c - '\b') : c);
    }
  }

  private void quote(byte[] text, ByteBuf out) {
    out.writeByte(options.quote());
    for (byte c : text) {
      if (c == options.quote() || c == options.escape()) {
        out.writeByte(options.escape());
      }
      out.writeByte(c);
    }
    out.writeByte(options.quote());
  }

  private static byte[] takeBack(int start, ByteBuf out) {
    byte[] text = ByteBufUtil.getBytes(out, start, out.writerIndex() - start);
    out.writerIndex(start);
    return text;
  }

  private static boolean isControl(byte c) {
    return c >= '\b' && c <= '\r';
  }
}
