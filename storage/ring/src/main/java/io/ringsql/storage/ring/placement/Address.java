package io.ringsql.storage.ring.placement;

import io.ringsql.storage.codec.Decoder;
import io.ringsql.storage.codec.Encoder;
import io.ringsql.storage.error.SqlState;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Where a node listens, which is also its name in the ring. */
public record Address(String host, int port) {
  public static final int DEFAULT_PORT = 7420;

  private static final Pattern FORM =
      Pattern.compile("(?:([\\w.-]+)|\\[([0-9a-f:.]+)])(?::(\\d{1,5}))?");

  /** Reads {@code HOST[:PORT]}, with an IPv6 address in brackets. */
  public static Address parse(String text) {
    Matcher parts = FORM.matcher(text.strip().toLowerCase(Locale.ROOT));
    if (parts.matches()) {
      int port = parts.group(3) == null ? DEFAULT_PORT : Integer.parseInt(parts.group(3));
      if (port >= 1 && port <= 65_535) {
        return new Address(parts.group(parts.group(1) == null ? 2 : 1), port);
      }
    }
    throw SqlState.INVALID_PROPERTY.error(
        "'%s' is not a node's address: expected HOST[:PORT], with a port from 1 to 65535", text);
  }

  public static Address read(Decoder in) {
    return new Address(in.readString(), in.readVarInt());
  }

  public void write(Encoder out) {
    out.writeString(host).writeVarLong(port);
  }

  @Override
  public String toString() {
    return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
  }
}
