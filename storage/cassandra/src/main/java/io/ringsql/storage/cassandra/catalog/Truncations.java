package io.ringsql.storage.cassandra.catalog;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * When tables were last truncated, by their ids. Cassandra sends no event for a TRUNCATE, but one
 * succeeds only once every replica has noted it in {@code system.local}.
 */
record Truncations(Map<UUID, Instant> times) {
  static final Truncations NONE = new Truncations(Map.of());

  private static final SimpleStatement SELECT =
      SimpleStatement.newInstance("SELECT truncated_at FROM system.local WHERE key = 'local'")
          .setIdempotent(true);

  /** A node's note is a position in its commit log, of this size, and then the time. */
  private static final int POSITION_BYTES = Long.BYTES + Integer.BYTES;

  /** Asks any one node. */
  static CompletableFuture<Truncations> read(CqlSession session, Duration timeout) {
    return session
        .executeAsync(SELECT.setTimeout(timeout))
        .thenApply(answer -> of(answer.one()))
        .toCompletableFuture();
  }

  private static Truncations of(@Nullable Row local) {
    Map<UUID, ByteBuffer> notes =
        local == null ? null : local.getMap(0, UUID.class, ByteBuffer.class);
    Map<UUID, Instant> times = new HashMap<>();
    if (notes != null) {
      notes.forEach(
          (id, note) ->
              times.put(id, Instant.ofEpochMilli(note.getLong(note.position() + POSITION_BYTES))));
    }
    return new Truncations(times);
  }

  /** Each node has its own times, so keeping the latest lets the answers of all settle on one. */
  Truncations with(Truncations other) {
    Map<UUID, Instant> latest = new HashMap<>(times);
    other.times.forEach((id, time) -> latest.merge(id, time, (a, b) -> a.isAfter(b) ? a : b));
    return new Truncations(latest);
  }

  boolean happenedAfter(UUID table, Instant moment) {
    return times.getOrDefault(table, Instant.MIN).isAfter(moment);
  }
}
