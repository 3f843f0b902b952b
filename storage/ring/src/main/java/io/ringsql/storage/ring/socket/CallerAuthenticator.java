package io.ringsql.storage.ring.socket;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.ssl.SslHandler;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.security.Protection;
import io.ringsql.storage.security.Users;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLPeerUnverifiedException;
import org.jspecify.annotations.Nullable;

/**
 * Decides who may call a node. With TLS, a caller with a trusted certificate is a node, and a
 * client needs a password if there are users. Without TLS, a caller is whatever it claims to be.
 *
 * <p>The checks run on two threads of their own, so that a flood of wrong passwords holds up
 * neither an event loop nor callers who have signed in before.
 */
final class CallerAuthenticator implements AutoCloseable {
  private static final int MAX_WAITING_HASHES = 64;
  private static final byte TLS_HANDSHAKE = 22;
  private static final long GOODBYE_MILLIS = 100;

  private final @Nullable SSLContext tls;
  private final @Nullable Users users;

  /** Each connection has one task here at most. */
  private final ExecutorService quickWork;

  private final ExecutorService hashing;

  CallerAuthenticator(Protection protection, ThreadFactory threads) {
    tls = protection.betweenNodes();
    users = protection.users();
    if (users != null && tls == null) {
      throw SqlState.INVALID_PROPERTY.error(
          "A node takes --users only with --tls-keystore: without certificates, any caller could"
              + " pass for a node and so need no password");
    }
    quickWork = Executors.newSingleThreadExecutor(threads);
    hashing =
        new ThreadPoolExecutor(
            1,
            1,
            0,
            SECONDS,
            new ArrayBlockingQueue<>(MAX_WAITING_HASHES),
            threads,
            (task, full) -> {
              throw SqlState.OVERLOADED.error("too many callers are signing in");
            });
  }

  /** Starts TLS if the caller does. One that does not gets far enough to be told that it must. */
  void guard(Channel channel) {
    if (tls == null) {
      return;
    }
    SSLContext certificates = tls;
    channel
        .pipeline()
        .addFirst(
            new ChannelInboundHandlerAdapter() {
              @Override
              public void channelRead(ChannelHandlerContext context, Object first) {
                ByteBuf bytes = (ByteBuf) first;
                if (bytes.getByte(bytes.readerIndex()) == TLS_HANDSHAKE) {
                  context.pipeline().addAfter(context.name(), null, newHandler(certificates));
                }
                context.pipeline().remove(this);
                context.fireChannelRead(first);
              }
            });
  }

  private SslHandler newHandler(SSLContext certificates) {
    SSLEngine engine = certificates.createSSLEngine();
    engine.setUseClientMode(false);
    engine.setWantClientAuth(true);
    SslHandler handler = new SslHandler(engine, quickWork);
    handler.setCloseNotifyFlushTimeoutMillis(GOODBYE_MILLIS);
    return handler;
  }

  /** Fails unless the connection is as private, and the caller as much a node, as it must be. */
  void checkConnection(Channel channel, Greeting caller) {
    if (tls == null) {
      return;
    }
    SslHandler handler = channel.pipeline().get(SslHandler.class);
    if (handler == null) {
      throw SqlState.CANNOT_CONNECT.error(
          "it requires TLS, so %s", caller.member() ? "give --tls-keystore" : "set tls=true");
    }
    if (caller.member()) {
      try {
        handler.engine().getSession().getPeerCertificates();
      } catch (SSLPeerUnverifiedException e) {
        throw SqlState.INVALID_CREDENTIALS.error(e, "a node must show its certificate");
      }
    }
  }

  boolean hasUsers() {
    return users != null;
  }

  /**
   * Completes if a client's password is right and it has all rights, as the file of users stands
   * now.
   */
  CompletableFuture<Void> checkPassword(Channel channel, Password password) {
    if (users == null) {
      return completedFuture(null);
    }
    if (password.user().isEmpty()) {
      return CompletableFuture.failedFuture(Users.refusal());
    }
    Users known = users;
    Runnable hash =
        () -> {
          if (!channel.isActive()) {
            throw Users.refusal();
          }
          known.check(password.user(), password.secret());
        };
    return completedFuture(password)
        .thenComposeAsync(
            given ->
                known.remembers(given.user(), given.secret())
                    ? completedFuture(null)
                    : CompletableFuture.runAsync(hash, hashing),
            quickWork)
        .thenRun(() -> known.checkHasAllRights(password.user()));
  }

  @Override
  public void close() {
    quickWork.shutdownNow();
    hashing.shutdownNow();
  }
}
