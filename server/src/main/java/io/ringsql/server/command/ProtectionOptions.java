package io.ringsql.server.command;

import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.security.NodeTrust;
import io.ringsql.storage.security.Protection;
import io.ringsql.storage.security.Tls;
import io.ringsql.storage.security.Users;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that protect a listener. */
final class ProtectionOptions {
  static final String PASSWORD_VARIABLE = "RINGSQL_KEYSTORE_PASSWORD";

  @Option(
      names = "--tls-keystore",
      paramLabel = "FILE",
      description =
          "A PKCS #12 file with the private key and certificate for TLS. Its password is read from $$"
              + PASSWORD_VARIABLE
              + ".")
  @Nullable Path keystore;

  @Option(
      names = "--users",
      paramLabel = "FILE",
      description = "Who may sign in. See: ringsql user --help")
  @Nullable Path users;

  @Option(
      names = "--insecure",
      description = "Allow an address other than loopback without TLS and users.")
  boolean insecure;

  Protection load() {
    return new Protection(
        keystore == null ? null : Tls.keys(keystore, password()),
        users == null ? null : new Users(users, SaslPrep::of),
        insecure);
  }

  /**
   * Loads a node's protection. Without a truststore, the nodes are those that share its keystore.
   */
  Protection loadForNode(@Nullable Path truststore) {
    Protection own = load();
    if (keystore == null) {
      if (truststore != null) {
        throw SqlState.INVALID_PROPERTY.error("--tls-truststore is used only with --tls-keystore");
      }
      return own;
    }
    NodeTrust nodes =
        truststore == null
            ? NodeTrust.ofHolders(keystore, password())
            : NodeTrust.of(truststore, password());
    return new Protection(own.keys(), nodes, own.users(), insecure);
  }

  /** Not an option, since every user of the machine can read a process's arguments. */
  private static String password() {
    String password = System.getenv(PASSWORD_VARIABLE);
    if (password == null) {
      throw SqlState.INVALID_PROPERTY.error(
          "Put the keystore's password in the environment, as %s", PASSWORD_VARIABLE);
    }
    return password;
  }
}
