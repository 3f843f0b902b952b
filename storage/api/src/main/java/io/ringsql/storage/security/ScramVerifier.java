package io.ringsql.storage.security;

import io.ringsql.storage.type.Bytes;
import java.security.MessageDigest;
import java.util.Base64;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The keys by which SCRAM-SHA-256 checks a password. They are not enough to sign in with. It is
 * written as in RFC 5803: {@code SCRAM-SHA-256$ITERATIONS:SALT$STORED_KEY:SERVER_KEY} in Base64.
 */
record ScramVerifier(int iterations, Bytes salt, Bytes storedKey, Bytes serverKey)
    implements PasswordHash {
  /**
   * A client does this work at each connection, and pgJDBC and node-postgres refuse more than
   * 100,000. This is eight times PostgreSQL's default.
   */
  private static final int ITERATIONS = 32_768;

  static final int SALT_BYTES = 16;
  private static final Pattern FORM =
      Pattern.compile(
          "SCRAM-SHA-256\\$([1-9][0-9]{0,7}):((?:B{4}){2,32}(?:B{2}==|B{3}=)?)\\$(B{43}=):(B{43}=)"
              .replace("B", "[A-Za-z0-9+/]"));

  /** Makes a verifier, with a new salt, of a password that has been through SASLprep. */
  static ScramVerifier of(String password) {
    return of(password, Bytes.copyOf(Sha256.random(SALT_BYTES)), ITERATIONS);
  }

  static ScramVerifier of(String password, Bytes salt, int iterations) {
    byte[] salted = Sha256.pbkdf2(password, salt, iterations);
    return new ScramVerifier(
        iterations,
        salt,
        Bytes.copyOf(Sha256.digest(Sha256.hmac(salted, "Client Key"))),
        Bytes.copyOf(Sha256.hmac(salted, "Server Key")));
  }

  /** Returns a verifier that no password matches, and that looks like a user's from outside. */
  static ScramVerifier decoy(Bytes salt) {
    Bytes key = Bytes.copyOf(new byte[Sha256.BYTES]);
    return new ScramVerifier(ITERATIONS, salt, key, key);
  }

  static Optional<PasswordHash> parse(String text) {
    return Optional.of(FORM.matcher(text))
        .filter(Matcher::matches)
        .map(
            parts ->
                new ScramVerifier(
                    Integer.parseInt(parts.group(1)),
                    decode(parts.group(2)),
                    decode(parts.group(3)),
                    decode(parts.group(4))));
  }

  @Override
  public boolean matches(String password, UnaryOperator<String> saslPrep) {
    ScramVerifier given = of(saslPrep.apply(password), salt, iterations);
    return MessageDigest.isEqual(storedKey.toArray(), given.storedKey.toArray());
  }

  /** Says whether a client that sent {@code proof} for these messages knows the password. */
  boolean isProvedBy(byte[] proof, String messages) {
    byte[] clientKey = Sha256.hmac(storedKey.toArray(), messages);
    for (int i = 0; i < clientKey.length; i++) {
      clientKey[i] ^= proof[i];
    }
    return MessageDigest.isEqual(storedKey.toArray(), Sha256.digest(clientKey));
  }

  /** Returns what shows a client that this server has the user's verifier. */
  byte[] sign(String messages) {
    return Sha256.hmac(serverKey.toArray(), messages);
  }

  @Override
  public String format() {
    return "SCRAM-SHA-256$"
        + iterations
        + (":" + encode(salt))
        + ("$" + encode(storedKey))
        + (":" + encode(serverKey));
  }

  private static Bytes decode(String text) {
    return Bytes.copyOf(Base64.getDecoder().decode(text));
  }

  private static String encode(Bytes bytes) {
    return Base64.getEncoder().encodeToString(bytes.toArray());
  }
}
