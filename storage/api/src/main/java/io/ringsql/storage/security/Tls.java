package io.ringsql.storage.security;

import io.ringsql.storage.error.SqlState;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.Collections;
import java.util.Map;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/** Makes TLS contexts from PKCS #12 or JKS files. */
public final class Tls {
  private Tls() {}

  /**
   * Returns a client's context, which trusts the truststore in a target's options, or else the
   * JVM's.
   */
  public static SSLContext forClient(Map<String, String> options) {
    return context(null, trust(options.get("truststore"), options.get("truststorepassword")));
  }

  public static SSLContext context(
      @Nullable KeyManagerFactory keys, @Nullable TrustManagerFactory trust) {
    try {
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(
          keys == null ? null : keys.getKeyManagers(),
          trust == null ? null : trust.getTrustManagers(),
          null);
      return context;
    } catch (GeneralSecurityException e) {
      throw SqlState.INVALID_PROPERTY.error(e, "Cannot set up TLS: %s", e.getMessage());
    }
  }

  /** Returns the private key and certificate that a listener shows. */
  public static KeyManagerFactory keys(Path keystore, String password) {
    try {
      KeyStore store = KeyStore.getInstance(keystore.toFile(), password.toCharArray());
      for (String alias : Collections.list(store.aliases())) {
        if (store.isKeyEntry(alias)) {
          KeyManagerFactory keys =
              KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
          keys.init(store, password.toCharArray());
          return keys;
        }
      }
      throw SqlState.INVALID_PROPERTY.error("The keystore %s holds no private key", keystore);
    } catch (GeneralSecurityException | IOException | IllegalArgumentException e) {
      throw SqlState.INVALID_PROPERTY.error(
          e, "Cannot use the keystore %s: %s", keystore, e.getMessage());
    }
  }

  /** Trusts the certificates in {@code truststore}, or else the JVM's. */
  public static TrustManagerFactory trust(@Nullable String truststore, @Nullable String password) {
    try {
      TrustManagerFactory trust =
          TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
      trust.init(truststore == null ? null : load(truststore, password));
      return trust;
    } catch (GeneralSecurityException | IOException | IllegalArgumentException e) {
      throw SqlState.INVALID_PROPERTY.error(
          e, "Cannot use the truststore %s: %s", truststore, e.getMessage());
    }
  }

  private static KeyStore load(String truststore, @Nullable String password)
      throws GeneralSecurityException, IOException {
    KeyStore store =
        KeyStore.getInstance(
            new File(truststore), password == null ? null : password.toCharArray());
    if (store.size() == 0) {
      throw SqlState.INVALID_PROPERTY.error(
          "The truststore %s shows no certificates. It may need truststorePassword", truststore);
    }
    return store;
  }
}
