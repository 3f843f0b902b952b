package io.ringsql.storage.security;

import io.ringsql.storage.error.SqlState;
import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.Collections;
import java.util.Map;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLEngineResult.Status;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;

/** Makes TLS contexts from PKCS #12 or JKS files. */
public final class Tls {
  private static final int REHEARSAL_BYTES = 128 << 10;

  /** No handshake goes back and forth more often. */
  private static final int REHEARSAL_FLIGHTS = 3;

  private Tls() {}

  /**
   * Returns a client's context, which trusts the truststore in a target's options, or else the
   * JVM's.
   */
  public static SSLContext forClient(Map<String, String> options) {
    return context(null, trust(options.get("truststore"), options.get("truststorepassword")));
  }

  public static SSLContext context(@Nullable KeyManagerFactory keys, @Nullable TrustManager trust) {
    try {
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(
          keys == null ? null : keys.getKeyManagers(),
          trust == null ? null : new TrustManager[] {trust},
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
  static X509TrustManager trust(@Nullable String truststore, @Nullable String password) {
    try {
      return trust(truststore == null ? null : load(truststore, password));
    } catch (GeneralSecurityException | IOException | IllegalArgumentException e) {
      throw SqlState.INVALID_PROPERTY.error(
          e, "Cannot use the truststore %s: %s", truststore, e.getMessage());
    }
  }

  static X509TrustManager trust(@Nullable KeyStore certificates) throws GeneralSecurityException {
    TrustManagerFactory trust =
        TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
    trust.init(certificates);
    return (X509TrustManager) trust.getTrustManagers()[0];
  }

  /** Returns an engine for calling {@code host}, whose certificate must name it. */
  public static SSLEngine callerEngine(SSLContext context, String host, int port) {
    SSLEngine engine = context.createSSLEngine(host, port);
    engine.setUseClientMode(true);
    SSLParameters parameters = engine.getSSLParameters();
    parameters.setEndpointIdentificationAlgorithm("HTTPS");
    engine.setSSLParameters(parameters);
    return engine;
  }

  /** Has a node shake hands with itself in memory, and fails as it would with any other node. */
  public static void rehearse(SSLContext context, String host, int port) throws SSLException {
    SSLEngine caller = callerEngine(context, host, port);
    SSLEngine called = context.createSSLEngine();
    called.setUseClientMode(false);
    called.setNeedClientAuth(true);
    caller.beginHandshake();
    called.beginHandshake();
    ByteBuffer there = ByteBuffer.allocate(REHEARSAL_BYTES);
    ByteBuffer back = ByteBuffer.allocate(REHEARSAL_BYTES);
    for (int flight = 0; flight < REHEARSAL_FLIGHTS; flight++) {
      shakeHands(caller, back, there);
      shakeHands(called, there, back);
    }
  }

  /** Takes a handshake as far as it goes without more from the other side. */
  private static void shakeHands(SSLEngine engine, ByteBuffer in, ByteBuffer out)
      throws SSLException {
    ByteBuffer text = ByteBuffer.allocate(engine.getSession().getApplicationBufferSize());
    in.flip();
    boolean advanced = true;
    while (advanced) {
      switch (engine.getHandshakeStatus()) {
        case NEED_TASK -> engine.getDelegatedTask().run();
        case NEED_WRAP -> advanced = engine.wrap(text, out).getStatus() == Status.OK;
        case NEED_UNWRAP -> advanced = engine.unwrap(in, text).getStatus() == Status.OK;
        default -> advanced = false;
      }
    }
    in.compact();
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
