package io.ringsql.storage.security;

import io.ringsql.storage.type.Bytes;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A hash that earlier versions saved, as {@code pbkdf2-sha256:ITERATIONS:SALT:HASH} in hexadecimal.
 * It must never be used for SCRAM, in which knowing this hash is as good as knowing the password.
 */
record Pbkdf2Hash(int iterations, Bytes salt, Bytes hash) implements PasswordHash {
  private static final int ITERATIONS = 600_000;
  private static final HexFormat HEX = HexFormat.of();
  private static final Pattern FORM =
      Pattern.compile("pbkdf2-sha256:([1-9][0-9]{0,7}):((?:[0-9a-f]{2}){8,64}):([0-9a-f]{64})");

  /** Returns a hash that no password matches, and that takes as long to check as a user's. */
  static Pbkdf2Hash decoy(Bytes salt) {
    return new Pbkdf2Hash(ITERATIONS, salt, Bytes.copyOf(new byte[Sha256.BYTES]));
  }

  static Optional<PasswordHash> parse(String text) {
    return Optional.of(FORM.matcher(text))
        .filter(Matcher::matches)
        .map(
            parts ->
                new Pbkdf2Hash(
                    Integer.parseInt(parts.group(1)),
                    Bytes.copyOf(HEX.parseHex(parts.group(2))),
                    Bytes.copyOf(HEX.parseHex(parts.group(3)))));
  }

  @Override
  public boolean matches(String password, UnaryOperator<String> saslPrep) {
    return MessageDigest.isEqual(hash.toArray(), Sha256.pbkdf2(password, salt, iterations));
  }

  @Override
  public String format() {
    return String.join(
        ":",
        "pbkdf2-sha256",
        Integer.toString(iterations),
        HEX.formatHex(salt.toArray()),
        HEX.formatHex(hash.toArray()));
  }
}
