package io.ringsql.storage.ring.socket;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ringsql.storage.error.SqlState;

/** What a caller signs in with. On the wire it is the user, a zero byte and the secret. */
record Password(String user, String secret) {
  static final Password NONE = new Password("", "");
  static final int MAX_BYTES = 4096;

  static Password decode(byte[] message) {
    String[] parts = new String(message, UTF_8).split("\0", 2);
    if (parts.length < 2) {
      throw SqlState.PROTOCOL_VIOLATION.error("the first frame is no sign-in");
    }
    return new Password(parts[0], parts[1]);
  }

  byte[] encode() {
    return (user + '\0' + secret).getBytes(UTF_8);
  }

  @Override
  public String toString() {
    return "a password";
  }
}
