package io.ringsql.server.postgres.value;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.util.NetUtil;
import io.ringsql.adapter.type.postgres.PgType;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.type.InetText;
import io.ringsql.storage.type.ScalarType;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The forms of {@code inet}. Our addresses have no netmask, so only a full one is taken. */
final class InetForms {
  private static final int IPV4 = 2;
  private static final int IPV6 = 3;
  private static final int HEADER_BYTES = 4;
  private static final Pattern HOLDS_IPV4 =
      Pattern.compile("(::ffff:|::)\\p{XDigit}++:\\p{XDigit}++");

  private InetForms() {}

  static String text(String stored) {
    if (stored.indexOf(':') < 0) {
      return stored;
    }
    byte[] address = ScalarType.INET.encode(stored);
    String text = NetUtil.bytesToIpAddress(address);
    Matcher mapped = HOLDS_IPV4.matcher(text);
    return mapped.matches() ? mapped.group(1) + NetUtil.bytesToIpAddress(address, 12, 4) : text;
  }

  static void writeBinary(String stored, ByteBuf out) {
    byte[] address = ScalarType.INET.encode(stored);
    out.writeByte(address.length == 4 ? IPV4 : IPV6)
        .writeByte(address.length * Byte.SIZE)
        .writeByte(0)
        .writeByte(address.length)
        .writeBytes(address);
  }

  static String parse(String text) {
    String address = text.strip();
    String fullMask = address.contains(":") ? "/128" : "/32";
    if (address.contains("/") && !address.endsWith(fullMask)) {
      throw hasMask();
    }
    return InetText.canonical(
        address.endsWith(fullMask)
            ? address.substring(0, address.length() - fullMask.length())
            : address);
  }

  static Object readBinary(ByteBuf in) {
    byte[] bytes = ByteBufUtil.getBytes(in);
    int length = bytes.length - HEADER_BYTES;
    if ((length != 4 && length != 16)
        || bytes[0] != (length == 4 ? IPV4 : IPV6)
        || bytes[3] != length) {
      throw BinaryReaders.malformed(PgType.INET, "its family or length is wrong");
    } else if (Byte.toUnsignedInt(bytes[1]) != length * Byte.SIZE) {
      throw hasMask();
    }
    return ScalarType.INET.decode(bytes, HEADER_BYTES, length);
  }

  private static RingSqlException hasMask() {
    return SqlState.INVALID_CAST.error("An INET is one address, and cannot have a netmask");
  }
}
