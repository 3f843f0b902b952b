package io.ringsql.storage.type;

import io.ringsql.storage.error.SqlState;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.util.regex.Pattern;

/** IP addresses as text. Host names are refused, so that no value causes a DNS lookup. */
public final class InetText {
  private static final int IPV4_BYTES = 4;
  private static final int IPV6_BYTES = 16;
  private static final String OCTET = "(25[0-5]|2[0-4]\\d|1\\d\\d|[1-9]?\\d)";
  private static final Pattern LITERAL =
      Pattern.compile(OCTET + "(\\." + OCTET + "){3}|[0-9a-fA-F]{0,4}:[0-9a-fA-F:.]{1,44}");

  private InetText() {}

  /** Returns the one spelling of an address, under which equal addresses are equal strings. */
  public static String canonical(String text) {
    return fromBytes(toBytes(text));
  }

  static byte[] toBytes(String text) {
    try {
      if (LITERAL.matcher(text).matches()) {
        byte[] address = InetAddress.getByName(text).getAddress();
        // The JDK shortens an IPv4-mapped address to four bytes, which are another value.
        return address.length == IPV4_BYTES && text.contains(":")
            ? ByteBuffer.allocate(IPV6_BYTES).putLong(0).putInt(0xffff).put(address).array()
            : address;
      }
    } catch (UnknownHostException e) {
      throw SqlState.INVALID_CAST.error(e, "'%s' is not an IP address", text);
    }
    throw SqlState.INVALID_CAST.error("'%s' is not an IP address", text);
  }

  static String fromBytes(byte[] address) {
    try {
      InetAddress parsed =
          address.length == IPV6_BYTES
              ? Inet6Address.getByAddress(null, address, /* scope_id= */ -1)
              : InetAddress.getByAddress(address);
      return parsed.getHostAddress();
    } catch (UnknownHostException e) {
      throw SqlState.CORRUPT_DATA.error(e, "%d bytes cannot be an IP address", address.length);
    }
  }
}
