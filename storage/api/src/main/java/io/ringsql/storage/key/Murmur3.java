package io.ringsql.storage.key;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** The first half of the 128-bit x64 MurmurHash3 with seed 0, as Cassandra computes it. */
public final class Murmur3 {
  private static final long C1 = 0x87c37b91114253d5L;
  private static final long C2 = 0x4cf5ad432745937fL;

  private Murmur3() {}

  public static long hash(byte[] bytes) {
    ByteBuffer blocks = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    long low = 0;
    long high = 0;
    while (blocks.remaining() >= 16) {
      low = (Long.rotateLeft(low ^ scrambleLow(blocks.getLong()), 27) + high) * 5 + 0x52dce729;
      high = (Long.rotateLeft(high ^ scrambleHigh(blocks.getLong()), 31) + low) * 5 + 0x38495ab5;
    }
    int tail = blocks.position();
    low ^= scrambleLow(tailWord(bytes, tail)) ^ bytes.length;
    high ^= scrambleHigh(tailWord(bytes, tail + 8)) ^ bytes.length;
    low += high;
    high += low;
    return avalanche(low) + avalanche(high);
  }

  /** Cassandra sign-extends the tail's bytes, unlike the reference hash, and tokens must match. */
  private static long tailWord(byte[] bytes, int start) {
    long word = 0;
    for (int i = start; i < Math.min(start + 8, bytes.length); i++) {
      word ^= (long) bytes[i] << (8 * (i - start));
    }
    return word;
  }

  private static long scrambleLow(long word) {
    return Long.rotateLeft(word * C1, 31) * C2;
  }

  private static long scrambleHigh(long word) {
    return Long.rotateLeft(word * C2, 33) * C1;
  }

  private static long avalanche(long hash) {
    long mixed = (hash ^ (hash >>> 33)) * 0xff51afd7ed558ccdL;
    mixed = (mixed ^ (mixed >>> 33)) * 0xc4ceb9fe1a85ec53L;
    return mixed ^ (mixed >>> 33);
  }
}
