package io.ringsql.storage.cassandra.request;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * A cache that evicts the least recently used entry, bounded by a part of the heap. Thread-safe.
 */
public final class LruCache<K, V> {
  private static final long MAX_BYTES = Runtime.getRuntime().maxMemory() / 32;

  private final ToLongFunction<K> entryBytes;
  private final Map<K, V> entries = new LinkedHashMap<>(16, 0.75f, /* accessOrder= */ true);
  private long bytes;

  /** Takes an estimate of the heap that a key and its value hold. */
  public LruCache(ToLongFunction<K> entryBytes) {
    this.entryBytes = entryBytes;
  }

  public synchronized @Nullable V get(K key) {
    return entries.get(key);
  }

  public synchronized void put(K key, V value) {
    if (entries.put(key, value) == null) {
      bytes += entryBytes.applyAsLong(key);
    }
    while (bytes > MAX_BYTES && entries.size() > 1) {
      K oldest = entries.keySet().iterator().next();
      entries.remove(oldest);
      bytes -= entryBytes.applyAsLong(oldest);
    }
  }
}
