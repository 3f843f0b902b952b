package io.ringsql.server.postgres.value;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.ringsql.adapter.type.postgres.PgType;
import java.util.List;
import java.util.Objects;

/** Writes arrays, and the vectors of the catalog, which count from 0 and have no braces. */
final class ArrayForms {
  private ArrayForms() {}

  static boolean isVector(PgType type) {
    return type == PgType.INT2VECTOR || type == PgType.OIDVECTOR;
  }

  static void writeText(List<?> elements, PgType type, ValueWriter writer, ByteBuf out) {
    boolean isVector = isVector(type);
    if (!isVector) {
      out.writeByte('{');
    }
    boolean isFirst = true;
    for (Object element : elements) {
      if (!isFirst) {
        out.writeByte(isVector ? ' ' : ',');
      }
      isFirst = false;
      if (element == null) {
        ByteBufUtil.writeAscii(out, "NULL");
      } else {
        int start = out.writerIndex();
        writer.write(element, out);
        quoteIfNeeded(start, out);
      }
    }
    if (!isVector) {
      out.writeByte('}');
    }
  }

  static void writeBinary(List<?> elements, PgType type, ValueWriter writer, ByteBuf out) {
    boolean hasDimension = !elements.isEmpty() || isVector(type);
    out.writeInt(hasDimension ? 1 : 0)
        .writeInt(elements.stream().anyMatch(Objects::isNull) ? 1 : 0)
        .writeInt(requireNonNull(type.element()).oid());
    if (hasDimension) {
      out.writeInt(elements.size()).writeInt(isVector(type) ? 0 : 1);
    }
    for (Object element : elements) {
      writer.writeField(element, out);
    }
  }

  static boolean isSpace(int c) {
    return c == ' ' || (c >= '\t' && c <= '\r');
  }

  private static void quoteIfNeeded(int start, ByteBuf out) {
    int length = out.writerIndex() - start;
    boolean readsAsNull =
        length == 4 && out.toString(start, length, UTF_8).equalsIgnoreCase("null");
    if (length > 0
        && !readsAsNull
        && out.forEachByte(start, length, c -> !isSpace(c) && "{},\"\\".indexOf(c) < 0) < 0) {
      return;
    }
    byte[] bare = ByteBufUtil.getBytes(out, start, length);
    out.writerIndex(start).writeByte('"');
    for (byte c : bare) {
      if (c == '"' || c == '\\') {
        out.writeByte('\\');
      }
      out.writeByte(c);
    }
    out.writeByte('"');
  }
}
