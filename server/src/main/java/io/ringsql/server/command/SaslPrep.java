package io.ringsql.server.command;

import com.ongres.saslprep.SASLprep;

/** Normalizes a password as PostgreSQL's clients do before they hash it (RFC 4013). */
final class SaslPrep {
  private SaslPrep() {}

  /** Like those clients, it leaves a password as it is if the standard forbids it. */
  static String of(String password) {
    try {
      String prepared = new SASLprep().prepareStored(password);
      return prepared.isEmpty() ? password : prepared;
    } catch (IllegalArgumentException | IndexOutOfBoundsException forbiddenOrEmpty) {
      return password;
    }
  }
}
