package io.ringsql.storage.security;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ringsql.storage.type.Bytes;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** What the file of users keeps of a password. */
sealed interface PasswordHash permits ScramVerifier, Pbkdf2Hash {
  static Optional<PasswordHash> parse(String text) {
    return ScramVerifier.parse(text).or(() -> Pbkdf2Hash.parse(text));
  }

  Bytes salt();

  /** Checks a password as it was typed. This is slow by design. */
  boolean matches(String password, UnaryOperator<String> saslPrep);

  String format();

  /** Returns a salted hash that is quick to make, to remember a password that has matched. */
  default Bytes fingerprint(String password) {
    return Bytes.copyOf(Sha256.digest(salt().toArray(), password.getBytes(UTF_8)));
  }
}
