package io.ringsql.server.postgres;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.handler.ssl.SslHandler;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.security.ScramExchange;
import io.ringsql.storage.security.Users;
import java.security.cert.Certificate;
import java.security.cert.X509Certificate;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import org.jspecify.annotations.Nullable;

/** A connection's first messages: the requests for encryption, the startup packet and the proof. */
final class SignIn {
  private static final int VERSION = 3 << 16;
  private static final int CANCEL_REQUEST = 1234 << 16 | 5678;
  private static final int TLS_REQUEST = 1234 << 16 | 5679;
  private static final int GSS_REQUEST = 1234 << 16 | 5680;

  // The kinds of the message Authentication.
  private static final int OK = 0;
  private static final int CLEARTEXT_PASSWORD = 3;
  private static final int SASL = 10;
  private static final int SASL_CONTINUE = 11;
  private static final int SASL_FINAL = 12;

  /** What a sign-in ends in, if it does not fail. */
  interface Listener {
    /** {@code user} is null if the server has no users. */
    void signedIn(StartupPacket startup, @Nullable String user);

    void askedToCancel(int processId, int secret);
  }

  private final Channel socket;
  private final MessageReader in;
  private final MessageWriter out;
  private final @Nullable SSLContext tls;
  private final @Nullable Users users;
  private final Listener listener;
  private final Set<Integer> requestsAnswered = new HashSet<>();
  private @Nullable SSLEngine encryption;

  /** What to do with the answer to the latest challenge. Null until the startup packet. */
  private @Nullable Consumer<FrontendMessage> onAnswer;

  SignIn(
      Channel socket,
      MessageReader in,
      MessageWriter out,
      @Nullable SSLContext tls,
      @Nullable Users users,
      Listener listener) {
    this.socket = socket;
    this.in = in;
    this.out = out;
    this.tls = tls;
    this.users = users;
    this.listener = listener;
  }

  /** Takes one message, and says whether there was one. A failure ends the connection. */
  boolean step() {
    FrontendMessage message = onAnswer == null ? in.nextPacket() : in.nextOfSignIn();
    if (message == null) {
      return false;
    } else if (onAnswer == null) {
      open(message);
    } else if (message.type() == 'p') {
      onAnswer.accept(message);
    } else {
      throw SqlState.PROTOCOL_VIOLATION.error("The client must sign in first");
    }
    return true;
  }

  private void open(FrontendMessage packet) {
    int code = packet.readInt();
    if (code == CANCEL_REQUEST) {
      // Clients send this without TLS. It shows nothing, and can only stop their own statement.
      listener.askedToCancel(packet.readInt(), packet.readInt());
    } else if ((code == TLS_REQUEST || code == GSS_REQUEST) && requestsAnswered.add(code)) {
      packet.end();
      answerRequest(code == TLS_REQUEST ? tls : null);
    } else if (code >>> 16 != VERSION >>> 16) {
      throw SqlState.UNSUPPORTED.error(
          "Version %d.%d of the protocol is not supported. This server speaks 3.0",
          code >>> 16, code & 0xffff);
    } else if (tls != null && encryption == null) {
      throw SqlState.INVALID_CREDENTIALS.error(
          "This server needs TLS. Connect with sslmode=verify-full, or at least sslmode=require");
    } else {
      StartupPacket startup = StartupPacket.read(packet);
      if (code != VERSION || !startup.extensions().isEmpty()) {
        ByteBuf body = out.begin('v').writeInt(VERSION).writeInt(startup.extensions().size());
        startup.extensions().forEach(name -> MessageWriter.writeString(body, name));
        out.end();
      }
      challenge(startup);
    }
  }

  private void answerRequest(@Nullable SSLContext granted) {
    if (!in.isEmpty()) {
      // Anyone on the path could have added it, and it would pass for encrypted.
      throw SqlState.PROTOCOL_VIOLATION.error(
          "Data came before the answer to a request for encryption");
    }
    Future<?> unused =
        socket.writeAndFlush(Unpooled.buffer(1).writeByte(granted == null ? 'N' : 'S'));
    if (granted != null) {
      encryption = granted.createSSLEngine();
      encryption.setUseClientMode(false);
      socket.pipeline().addFirst(new SslHandler(encryption));
    }
  }

  private void challenge(StartupPacket startup) {
    if (users == null) {
      admit(startup);
      return;
    }
    ScramExchange scram = users.scram(startup.user(), shownCertificate());
    if (scram != null) {
      ByteBuf body = out.begin('R').writeInt(SASL);
      scram.mechanisms().forEach(name -> MessageWriter.writeString(body, name));
      body.writeByte(0);
      out.end();
      onAnswer = first -> continueScram(startup, scram, first);
    } else if (encryption != null) {
      authentication(CLEARTEXT_PASSWORD, new byte[0]);
      awaitProof(
          startup, answer -> requireNonNull(users).check(startup.user(), answer.readString()));
    } else {
      throw SqlState.INVALID_CREDENTIALS.error(
          "This user's password can be checked only over TLS, until it is saved again with: ringsql user FILE NAME");
    }
  }

  private void continueScram(StartupPacket startup, ScramExchange scram, FrontendMessage first) {
    String mechanism = first.readString();
    ByteBuf given = requireNonNullElse(first.readValue(), Unpooled.EMPTY_BUFFER);
    first.end();
    authentication(SASL_CONTINUE, scram.challenge(mechanism, ByteBufUtil.getBytes(given)));
    awaitProof(
        startup,
        last -> authentication(SASL_FINAL, scram.verify(ByteBufUtil.getBytes(last.readRest()))));
  }

  /** Tools know by {@code 28P01} that they should ask for the password again. */
  private void awaitProof(StartupPacket startup, Consumer<FrontendMessage> check) {
    onAnswer =
        proof -> {
          try {
            check.accept(proof);
          } catch (RingSqlException e) {
            throw e.state() == SqlState.INVALID_CREDENTIALS
                ? SqlState.INVALID_PASSWORD.error(e, "%s", e.getMessage())
                : e;
          }
          admit(startup);
        };
  }

  private @Nullable X509Certificate shownCertificate() {
    Certificate[] chain =
        encryption == null ? null : encryption.getSession().getLocalCertificates();
    return chain != null && chain[0] instanceof X509Certificate own ? own : null;
  }

  private void admit(StartupPacket startup) {
    authentication(OK, new byte[0]);
    startup.checkDatabase();
    listener.signedIn(startup, users == null ? null : startup.user());
  }

  private void authentication(int kind, byte[] data) {
    out.begin('R').writeInt(kind).writeBytes(data);
    out.end();
  }
}
