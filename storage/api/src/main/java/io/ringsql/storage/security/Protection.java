package io.ringsql.storage.security;

import static java.util.Objects.requireNonNull;

import io.ringsql.storage.error.SqlState;
import java.net.InetAddress;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * How a listener is protected.
 *
 * @param keys what it shows in TLS, or null for none
 * @param nodes whose certificates make them nodes of its ring, or null unless it is a node with TLS
 * @param users who may sign in, or null to let anyone in
 * @param insecure whether the operator accepts doing without either beyond loopback
 */
public record Protection(
    @Nullable KeyManagerFactory keys,
    @Nullable NodeTrust nodes,
    @Nullable Users users,
    boolean insecure) {
  public static final Protection NONE = new Protection(null, null, false);

  /** Protects a listener that only clients call. */
  public Protection(@Nullable KeyManagerFactory keys, @Nullable Users users, boolean insecure) {
    this(keys, null, users, insecure);
  }

  /** Returns the context in which nodes prove themselves to each other, or null without TLS. */
  public @Nullable SSLContext betweenNodes() {
    return keys == null ? null : Tls.context(keys, requireNonNull(nodes));
  }

  /** Refuses to expose an unprotected listener to other machines by accident. */
  public void checkSufficesFor(InetAddress host) {
    if (!host.isLoopbackAddress() && !insecure && (keys == null || users == null)) {
      throw SqlState.INVALID_PROPERTY.error(
          "%s is not a loopback address, so it needs --tls-keystore and --users. Give --insecure to"
              + " listen there anyway, open to anyone who can reach it",
          host.getHostAddress());
    }
  }
}
