package io.ringsql.adapter.type.function;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Compiled patterns, shared by all threads, so that a pattern is not compiled for each row. */
final class PatternCache<T> {
  private static final int TOTAL_CHARACTERS = 1 << 18;
  private static final int ENTRY_OVERHEAD = 256;

  private final Cache<Key, T> compiled =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(TOTAL_CHARACTERS)
          .weigher(
              (Key key, T value) ->
                  key.pattern().length() + key.options().length() + ENTRY_OVERHEAD)
          .build();
  private final BiFunction<String, String, T> compiler;

  /** Spares the cache's own work while one pattern is used for row after row. */
  private volatile @Nullable Latest<T> latest;

  private record Key(String pattern, String options) {}

  private record Latest<T>(Key key, T value) {}

  PatternCache(BiFunction<String, String, T> compiler) {
    this.compiler = compiler;
  }

  T get(String pattern, String options) {
    Key wanted = new Key(pattern, options);
    Latest<T> known = latest;
    if (known == null || !known.key().equals(wanted)) {
      known =
          new Latest<>(
              wanted, compiled.get(wanted, key -> compiler.apply(key.pattern(), key.options())));
      latest = known;
    }
    return known.value();
  }
}
