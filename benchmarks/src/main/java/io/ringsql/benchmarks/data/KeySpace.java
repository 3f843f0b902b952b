package io.ringsql.benchmarks.data;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.SplittableRandom;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** The keys from 0 up to a count. A key's value is 100 random characters, seeded by the key. */
public record KeySpace(int count) {
  private static final int VALUE_BYTES = 100;
  private static final int CHARACTERS_PER_DRAW = 10;
  private static final int BITS_PER_CHARACTER = 6;

  /** Making a whole value again would be a tenth of the fastest read, and so blur its ratio. */
  private static final int WHOLLY_CHECKED_ONE_IN = 64;

  public int any() {
    return ThreadLocalRandom.current().nextInt(count);
  }

  /** Any of the keys that belong to one thread alone. */
  public int anyOf(int thread, int threads) {
    return ThreadLocalRandom.current().nextInt(count / threads) * threads + thread;
  }

  public static String value(long seed) {
    return text(seed, VALUE_BYTES);
  }

  /** Checks the length and the start of every value that was read, and all of some. */
  public static void check(int key, @Nullable String value) {
    int checked = key % WHOLLY_CHECKED_ONE_IN == 0 ? VALUE_BYTES : CHARACTERS_PER_DRAW;
    if (value == null || value.length() != VALUE_BYTES || !value.startsWith(text(key, checked))) {
      throw new IllegalStateException("Key " + key + " has the wrong value: " + value);
    }
  }

  private static String text(long seed, int length) {
    SplittableRandom random = new SplittableRandom(seed);
    byte[] characters = new byte[length];
    for (int start = 0; start < length; start += CHARACTERS_PER_DRAW) {
      long bits = random.nextLong();
      for (int i = 0; i < CHARACTERS_PER_DRAW; i++, bits >>>= BITS_PER_CHARACTER) {
        // The 64 characters from ( to g have no quote among them.
        characters[start + i] = (byte) ('(' + (bits & ((1 << BITS_PER_CHARACTER) - 1)));
      }
    }
    return new String(characters, US_ASCII);
  }
}
