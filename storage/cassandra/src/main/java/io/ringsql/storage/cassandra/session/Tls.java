package io.ringsql.storage.cassandra.session;

import com.datastax.oss.driver.api.core.ssl.ProgrammaticSslEngineFactory;
import com.datastax.oss.driver.api.core.ssl.SslEngineFactory;
import io.ringsql.storage.error.SqlState;
import java.io.File;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/** Which servers to trust. */
final class Tls {
  private Tls() {}

  /**
   * Trusts the certificates in {@code truststore}, or else the JVM's. A certificate must name the
   * host as it was dialled: a reverse lookup would let whoever controls DNS choose that name.
   */
  static SslEngineFactory engines(@Nullable String truststore, @Nullable String password) {
    try {
      TrustManagerFactory trust =
          TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
      trust.init(truststore == null ? null : load(truststore, password));
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(null, trust.getTrustManagers(), null);
      return new ProgrammaticSslEngineFactory(
          context,
          null,
          /* requireHostnameValidation= */ true,
          /* allowDnsReverseLookupSan= */ false);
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
