package io.ringsql.storage.security;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ringsql.storage.type.Bytes;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;

/** A salted hash, written as {@code pbkdf2-sha256:ITERATIONS:SALT:HASH} with hexadecimal bytes. */
record PasswordHash(int iterations, Bytes salt, Bytes hash) {
  private static final int ITERATIONS = 600_000;
  private static final int HASH_BITS = 256;
  private static final SecureRandom RANDOM = new SecureRandom();
  private static final HexFormat HEX = HexFormat.of();
  private static final Pattern FORM =
      Pattern.compile("pbkdf2-sha256:([1-9][0-9]{0,7}):((?:[0-9a-f]{2}){8,64}):([0-9a-f]{64})");

  /** Takes as long to check as a user's, so that the time tells nobody which names exist. */
  static final PasswordHash OF_NOBODY = new PasswordHash(ITERATIONS, newSalt(), newSalt());

  static PasswordHash of(String password) {
    Bytes salt = newSalt();
    return new PasswordHash(ITERATIONS, salt, Bytes.copyOf(derive(password, salt, ITERATIONS)));
  }

  static Optional<PasswordHash> parse(String text) {
    return Optional.of(FORM.matcher(text))
        .filter(Matcher::matches)
        .map(
            parts ->
                new PasswordHash(
                    Integer.parseInt(parts.group(1)),
                    Bytes.copyOf(HEX.parseHex(parts.group(2))),
                    Bytes.copyOf(HEX.parseHex(parts.group(3)))));
  }

  boolean matches(String password) {
    return MessageDigest.isEqual(hash.toArray(), derive(password, salt, iterations));
  }

  /** Returns a salted hash that is quick to make, to remember a password that has matched. */
  Bytes fingerprint(String password) {
    try {
      MessageDigest digest = MessageDigest.getInstance("SHA-256");
      digest.update(salt.toArray());
      return Bytes.copyOf(digest.digest(password.getBytes(UTF_8)));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  String format() {
    return "pbkdf2-sha256:"
        + iterations
        + ":"
        + HEX.formatHex(salt.toArray())
        + ":"
        + HEX.formatHex(hash.toArray());
  }

  private static Bytes newSalt() {
    byte[] salt = new byte[16];
    RANDOM.nextBytes(salt);
    return Bytes.copyOf(salt);
  }

  private static byte[] derive(String password, Bytes salt, int iterations) {
    try {
      return SecretKeyFactory.getInstance("PBKDF2WithHmacSHA256")
          .generateSecret(
              new PBEKeySpec(password.toCharArray(), salt.toArray(), iterations, HASH_BITS))
          .getEncoded();
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }
}
