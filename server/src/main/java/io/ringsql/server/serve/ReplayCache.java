package io.ringsql.server.serve;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.hash.Hashing;
import io.ringsql.driver.meta.Connections.Effect;
import io.ringsql.server.http.Reply;
import io.ringsql.server.http.RequestHead;
import io.ringsql.server.listen.ClientSocket;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Replays the first answer when a client resends a request, so that the request does not run twice.
 * Thread-safe.
 *
 * <p>Avatica's Java driver resends a request if the socket closes before the answer. The bytes are
 * the same as when its user runs a statement twice, so cookies tell the two cases apart. Each
 * answer sets a cookie, its receipt. When the client's next request brings the receipt back, the
 * answer has arrived and is dropped from this cache. So if a request finds its own answer still
 * here, the client never got that answer.
 */
final class ReplayCache {
  private static final String RECEIPT = "ringsql-receipt-";
  private static final int DIGEST_DIGITS = 32;

  /** After this long, the same request may be a user's own retry, so the answer is not replayed. */
  private static final Duration MAX_REPLAY_AGE = Duration.ofMinutes(1);

  /** How long to wait for the first socket to close, since a resend can arrive before the close. */
  private static final Duration MAX_CLOSE_DELAY = Duration.ofSeconds(1);

  /** Roughly what a kept answer takes, apart from its body and cookies. */
  private static final int OVERHEAD_BYTES = 500;

  /** Roughly what a cookie takes, apart from its text. */
  private static final int COOKIE_BYTES = 150;

  /** An answer, and the request's effect. The effect is null if the request is safe to repeat. */
  record Outcome(Reply reply, @Nullable Effect effect) {}

  /**
   * An answer that is not known to have arrived.
   *
   * @param brought the receipts that its request came with
   * @param position how many requests the socket had carried, including this one
   */
  private record Kept(
      Reply reply,
      Effect effect,
      String receipt,
      Set<String> brought,
      ClientSocket socket,
      long position,
      long answeredAt) {
    /**
     * Says whether a request is surely a resend: it is recent, and has the same receipts as the
     * first one. Different receipts mean that the client made other calls in between.
     */
    boolean isSurelyWantedBy(Set<String> receipts) {
      return !receipts.isEmpty()
          && receipts.equals(brought)
          && System.nanoTime() - answeredAt < MAX_REPLAY_AGE.toNanos();
    }

    /**
     * Says whether this may be a new write and not a resend. Two threads that share a statement
     * send the same bytes and receipts, but both their sockets stay open.
     */
    boolean mayBeOfAnotherThread(ClientSocket asking) {
      return effect == Effect.WRITE
          && !socket.equals(asking)
          && !socket.closesWithin(MAX_CLOSE_DELAY);
    }

    int bytes() {
      return OVERHEAD_BYTES
          + reply.body().length
          + reply.cookies().entrySet().stream()
              .mapToInt(each -> COOKIE_BYTES + each.getKey().length() + each.getValue().length())
              .sum();
    }

    /** Without cookies, the sign of a lost answer is that its socket closed right after it. */
    boolean isWriteInDoubt(Set<String> receipts) {
      return effect == Effect.WRITE
          && (!receipts.isEmpty() || (socket.hasHungUp() && socket.requests() == position));
    }
  }

  /** Frames have a cache of their own, so that large ones never evict the answer to a write. */
  private final Cache<String, Kept> frames;

  private final Cache<String, Kept> changes;
  private final Map<String, CompletableFuture<Void>> running = new ConcurrentHashMap<>();
  private final AtomicLong answers = new AtomicLong();

  /** Keeps at most {@code maxBytes} of frames, and as much of all other answers. */
  ReplayCache(long maxBytes) {
    frames = bounded(maxBytes);
    changes = bounded(maxBytes);
  }

  private static Cache<String, Kept> bounded(long maxBytes) {
    return CacheBuilder.newBuilder()
        .concurrencyLevel(1)
        .maximumWeight(maxBytes)
        .weigher((String digest, Kept kept) -> kept.bytes())
        .build();
  }

  /** A request that has not been answered yet. */
  interface Call {
    Outcome run();

    Reply refusal(RingSqlException error);

    /** Says whether its client is one that sends requests again by itself. */
    boolean mayBeResent();
  }

  /** Returns what {@code call} answers, or what it answered when the request was first sent. */
  Reply answer(RequestHead request, @Nullable String user, byte[] body, Call call) {
    Set<String> brought =
        request.cookies().keySet().stream()
            .filter(name -> name.startsWith(RECEIPT))
            .collect(Collectors.toSet());
    brought.forEach(this::forget);
    String digest = digest(user, body);
    long position = request.peer().requests();
    CompletableFuture<Void> turn = new CompletableFuture<>();
    CompletableFuture<Void> before = running.put(digest, turn);
    try {
      if (before != null) {
        before.join();
      }
      Kept kept = changes.asMap().getOrDefault(digest, frames.getIfPresent(digest));
      boolean wanted = kept != null && (before != null || kept.isSurelyWantedBy(brought));
      if (kept != null && wanted && !kept.mayBeOfAnotherThread(request.peer())) {
        return kept.reply();
      }
      changes.invalidate(digest);
      frames.invalidate(digest);
      Outcome outcome =
          wanted || (kept != null && kept.isWriteInDoubt(brought)) ? refuse(call) : call.run();
      String receipt = RECEIPT + digest + answers.incrementAndGet();
      Map<String, String> cookies = new HashMap<>(Map.of(receipt, "1"));
      brought.forEach(spent -> cookies.put(spent, ""));
      Reply reply = outcome.reply().withCookies(cookies);
      Effect effect = outcome.effect();
      // Without cookies, a resend can only be suspected from a closed socket. That is enough to
      // refuse a write, but not to replay an answer, so only writes are kept.
      if (effect != null
          && (!brought.isEmpty() || (call.mayBeResent() && effect == Effect.WRITE))) {
        (effect == Effect.FETCH ? frames : changes)
            .put(
                digest,
                new Kept(
                    reply, effect, receipt, brought, request.peer(), position, System.nanoTime()));
      }
      return reply;
    } finally {
      running.remove(digest, turn);
      turn.complete(null);
    }
  }

  /** The refusal is cached as if it were the write's answer, since it can be lost too. */
  private static Outcome refuse(Call call) {
    return new Outcome(
        call.refusal(
            SqlState.OUTCOME_UNKNOWN.error(
                "The same statement has run, and its answer may have been lost. It was not run again")),
        Effect.WRITE);
  }

  private void forget(String receipt) {
    int end = RECEIPT.length() + DIGEST_DIGITS;
    if (receipt.length() > end) {
      for (Cache<String, Kept> cache : List.of(changes, frames)) {
        cache
            .asMap()
            .computeIfPresent(
                receipt.substring(RECEIPT.length(), end),
                (digest, kept) -> kept.receipt().equals(receipt) ? null : kept);
      }
    }
  }

  /** A request names its connection and its statement, so no other client sends the same bytes. */
  private static String digest(@Nullable String user, byte[] body) {
    return Hashing.sha256()
        .newHasher()
        .putString(Objects.requireNonNullElse(user, "") + ":", UTF_8)
        .putBytes(body)
        .hash()
        .toString()
        .substring(0, DIGEST_DIGITS);
  }
}
