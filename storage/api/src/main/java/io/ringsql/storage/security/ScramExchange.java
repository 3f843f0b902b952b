package io.ringsql.storage.security;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.cert.X509Certificate;
import java.util.Base64;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The server's side of one sign-in by SCRAM-SHA-256 (RFC 5802 and 7677). Offer {@link #mechanisms},
 * and then call {@link #challenge} and {@link #verify}, once each. Neither is slow. As in
 * PostgreSQL, the user was named beforehand, and the name in the messages is ignored.
 */
public final class ScramExchange {
  private static final String PLAIN = "SCRAM-SHA-256";
  private static final String BOUND = "SCRAM-SHA-256-PLUS";
  private static final String BOUND_FLAG = "p=tls-server-end-point";
  private static final Base64.Encoder BASE64 = Base64.getEncoder();

  /** The groups are the header, its flag, the rest, and the nonce in that. */
  private static final Pattern FIRST =
      Pattern.compile("((n|y|p=[^,]+),,)(n=[^,]*,r=([!-~&&[^,]]+)(?:,.+)?)", Pattern.DOTALL);

  /** The groups are all but the proof, the channel binding, the nonce, and the proof. */
  private static final Pattern FINAL =
      Pattern.compile("(c=([^,]+),r=([^,]+)(?:,.+)?),p=([A-Za-z0-9+/]{43}=)", Pattern.DOTALL);

  private static final Pattern SIGNATURE_HASH = Pattern.compile("(?i)SHA(\\d+)with.*");

  /** What the client's final message must repeat, and the messages before it. */
  private record Challenge(String binding, String nonce, String messages) {}

  private final ScramVerifier verifier;
  private final byte @Nullable [] certificateHash;
  private final String serverNonce;
  private final BooleanSupplier isCurrent;
  private @Nullable Challenge sent;

  /** {@code isCurrent} says whether the verifier is still the user's. */
  ScramExchange(
      ScramVerifier verifier,
      @Nullable X509Certificate shown,
      String serverNonce,
      BooleanSupplier isCurrent) {
    this.verifier = verifier;
    this.certificateHash = shown == null ? null : hashOf(shown);
    this.serverNonce = serverNonce;
    this.isCurrent = isCurrent;
  }

  /** Returns the names of the SASL mechanisms to offer, best first. */
  public List<String> mechanisms() {
    return certificateHash == null ? List.of(PLAIN) : List.of(BOUND, PLAIN);
  }

  /** Takes the client's choice and its first message, and returns the server's first. */
  public byte[] challenge(String mechanism, byte[] clientFirst) {
    Matcher first = FIRST.matcher(new String(clientFirst, UTF_8));
    if (!mechanisms().contains(mechanism)) {
      throw malformed("its mechanism was not offered");
    } else if (!first.matches()) {
      throw malformed("its first message is malformed");
    }
    String flag = first.group(2);
    boolean bound = mechanism.equals(BOUND);
    if (bound ? !flag.equals(BOUND_FLAG) : flag.startsWith("p=")) {
      throw malformed("its channel binding does not fit its mechanism");
    } else if (flag.equals("y") && certificateHash != null) {
      // The client can bind, and saw no offer to. So someone in between has removed the offer.
      throw SqlState.INVALID_CREDENTIALS.error(
          "The server offered channel binding, but the client did not get the offer");
    }
    byte[] header = first.group(1).getBytes(UTF_8);
    byte[] channel = bound && certificateHash != null ? certificateHash : new byte[0];
    byte[] binding =
        ByteBuffer.allocate(header.length + channel.length).put(header).put(channel).array();
    String nonce = first.group(4) + serverNonce;
    String salt = BASE64.encodeToString(verifier.salt().toArray());
    String answer = "r=" + nonce + ",s=" + salt + ",i=" + verifier.iterations();
    sent = new Challenge(BASE64.encodeToString(binding), nonce, first.group(3) + "," + answer);
    return answer.getBytes(UTF_8);
  }

  /** Takes the client's final message, and returns the server's if the user has signed in. */
  public byte[] verify(byte[] clientFinal) {
    Challenge expected = sent;
    sent = null;
    Matcher last = FINAL.matcher(new String(clientFinal, UTF_8));
    if (expected == null || !last.matches() || !last.group(3).equals(expected.nonce)) {
      throw malformed("its final message is malformed");
    } else if (!last.group(2).equals(expected.binding)) {
      throw SqlState.INVALID_CREDENTIALS.error(
          "The channel binding is wrong: the client may have seen another server's certificate");
    }
    String messages = expected.messages + "," + last.group(1);
    if (!verifier.isProvedBy(Base64.getDecoder().decode(last.group(4)), messages)
        || !isCurrent.getAsBoolean()) {
      throw Users.refusal();
    }
    return ("v=" + BASE64.encodeToString(verifier.sign(messages))).getBytes(UTF_8);
  }

  /**
   * Hashes a certificate by its signature's hash function, as RFC 5929 says. Returns null for a
   * signature that names none, such as Ed25519's.
   */
  private static byte @Nullable [] hashOf(X509Certificate certificate) {
    Matcher hash = SIGNATURE_HASH.matcher(certificate.getSigAlgName());
    if (!hash.matches()) {
      return null;
    }
    try {
      String bits = hash.group(1).equals("1") ? "256" : hash.group(1);
      return MessageDigest.getInstance("SHA-" + bits).digest(certificate.getEncoded());
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  private static RingSqlException malformed(String reason) {
    return SqlState.PROTOCOL_VIOLATION.error("The client cannot sign in by SCRAM: %s", reason);
  }
}
