package io.ringsql.storage.security;

import io.ringsql.storage.error.SqlState;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.Collections;
import javax.net.ssl.X509TrustManager;

/**
 * Decides which certificates identify the nodes of a ring. The JVM's public root certificates are
 * never trusted for that.
 */
public final class NodeTrust implements X509TrustManager {
  private final X509TrustManager trusted;

  private NodeTrust(X509TrustManager trusted) {
    this.trusted = trusted;
  }

  /** Trusts the certificates in a truststore, and any that they have signed. */
  public static NodeTrust of(Path truststore, String password) {
    return new NodeTrust(Tls.trust(truststore.toString(), password));
  }

  /**
   * Trusts only those who hold a private key of this keystore. Authorities in it are left out,
   * since they may sign for strangers too.
   */
  public static NodeTrust ofHolders(Path keystore, String password) {
    try {
      KeyStore store = KeyStore.getInstance(keystore.toFile(), password.toCharArray());
      for (String alias : Collections.list(store.aliases())) {
        if (!store.isKeyEntry(alias)) {
          store.deleteEntry(alias);
        }
      }
      // Of a key's chain, only the first certificate becomes trusted.
      return new NodeTrust(Tls.trust(store));
    } catch (GeneralSecurityException | IOException | IllegalArgumentException e) {
      throw SqlState.INVALID_PROPERTY.error(
          e, "Cannot use the keystore %s: %s", keystore, e.getMessage());
    }
  }

  @Override
  public void checkClientTrusted(X509Certificate[] chain, String type) throws CertificateException {
    trusted.checkClientTrusted(chain, type);
  }

  @Override
  public void checkServerTrusted(X509Certificate[] chain, String type) throws CertificateException {
    trusted.checkServerTrusted(chain, type);
  }

  /**
   * Names none, or a caller would withhold a certificate that is trusted while its issuer is not.
   */
  @Override
  public X509Certificate[] getAcceptedIssuers() {
    return new X509Certificate[0];
  }
}
