package io.ringsql.storage.local.hash;

import io.ringsql.storage.codec.Decoder;
import io.ringsql.storage.codec.Encoder;
import io.ringsql.storage.key.TokenRange;
import java.util.Arrays;
import java.util.Collection;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * All tokens, cut into spans that are numbered in order. The cuts are evenly spaced ones and the
 * ring's own tokens, so nodes that know the same members have the same spans, and no span has two
 * groups of replicas. Immutable.
 */
public final class TokenSpans {
  /** One span of all tokens. */
  static final TokenSpans UNCUT = new TokenSpans(new long[] {Long.MAX_VALUE});

  private static final int EVEN_CUT_BITS = 10;

  /** The last token of each span. */
  private final long[] ends;

  private TokenSpans(long[] ends) {
    this.ends = ends;
  }

  public static TokenSpans cutAt(Collection<Long> tokens) {
    LongStream even =
        LongStream.range(0, 1 << EVEN_CUT_BITS).map(i -> (i << (Long.SIZE - EVEN_CUT_BITS)) - 1);
    return new TokenSpans(
        LongStream.concat(even, tokens.stream().mapToLong(Long::longValue))
            .filter(token -> token != Long.MIN_VALUE)
            .sorted()
            .distinct()
            .toArray());
  }

  public static TokenSpans decode(byte[] bytes) {
    Decoder in = new Decoder(bytes);
    return new TokenSpans(in.readList(in::readLong).stream().mapToLong(Long::longValue).toArray());
  }

  public byte[] encode() {
    Encoder out = new Encoder().writeVarLong(ends.length);
    Arrays.stream(ends).forEach(out::writeLong);
    return out.toArray();
  }

  public int count() {
    return ends.length;
  }

  public int indexOf(long token) {
    int found = Arrays.binarySearch(ends, token);
    return found >= 0 ? found : -found - 1;
  }

  public TokenRange range(int index) {
    return range(index, index);
  }

  /** Returns the tokens of two spans, and of those between them. */
  public TokenRange range(int first, int last) {
    return new TokenRange(first == 0 ? Long.MIN_VALUE : ends[first - 1], ends[last]);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof TokenSpans that && Arrays.equals(ends, that.ends);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(ends);
  }
}
