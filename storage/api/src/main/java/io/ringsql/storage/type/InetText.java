package io.ringsql.storage.type;

import io.ringsql.storage.error.SqlState;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.regex.Pattern;

/** IP addresses as text. Host names are refused, so that no value causes a DNS lookup. */
public final class InetText {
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
        return InetAddress.getByName(text).getAddress();
      }
    } catch (UnknownHostException e) {
      throw SqlState.INVALID_CAST.error(e, "'%s' is not an IP address", text);
    }
    throw SqlState.INVALID_CAST.error("'%s' is not an IP address", text);
  }

  static String fromBytes(byte[] address) {
    try {
      return InetAddress.getByAddress(address).getHostAddress();
    } catch (UnknownHostException e) {
      throw SqlState.CORRUPT_DATA.error(e, "%d bytes cannot be an IP address", address.length);
    }
  }
}
