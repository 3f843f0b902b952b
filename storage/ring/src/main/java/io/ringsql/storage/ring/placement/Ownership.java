package io.ringsql.storage.ring.placement;

import io.ringsql.storage.key.TokenRange;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Which nodes hold each token of a keyspace, now and after any move. Immutable. */
public final class Ownership {
  /** Some tokens that all have one group of replicas. */
  public record OwnedRange(TokenRange range, Replicas replicas) {}

  /** The last token of each range. The highest token is always among them, so none wraps. */
  private final long[] ends;

  private final List<OwnedRange> ranges = new ArrayList<>();

  public Ownership(TokenRing now, int factor, TokenRing next, int nextFactor) {
    ends =
        Stream.of(now.tokens(), next.tokens(), LongStream.of(Long.MAX_VALUE))
            .flatMapToLong(Function.identity())
            .filter(token -> token != Long.MIN_VALUE)
            .sorted()
            .distinct()
            .toArray();
    Map<List<Set<Address>>, Integer> groups = new HashMap<>();
    long after = Long.MIN_VALUE;
    for (long end : ends) {
      List<Address> holders = now.replicas(end, factor);
      List<Address> nextHolders = next.replicas(end, nextFactor);
      int group =
          groups.computeIfAbsent(
              List.of(Set.copyOf(holders), Set.copyOf(nextHolders)), sets -> groups.size());
      ranges.add(
          new OwnedRange(new TokenRange(after, end), new Replicas(holders, nextHolders, group)));
      after = end;
    }
  }

  public Replicas replicas(long token) {
    return ranges.get(indexOf(token)).replicas();
  }

  /** Returns all tokens in order, cut at every virtual node. */
  public List<OwnedRange> ranges() {
    return Collections.unmodifiableList(ranges);
  }

  /** Cuts a range wherever its group of replicas changes. */
  public List<OwnedRange> cut(TokenRange range) {
    List<OwnedRange> parts = new ArrayList<>();
    long after = range.after();
    int index = indexOf(after + 1);
    for (; ends[index] < range.last(); index++) {
      Replicas replicas = ranges.get(index).replicas();
      if (replicas.group() != ranges.get(index + 1).replicas().group()) {
        parts.add(new OwnedRange(new TokenRange(after, ends[index]), replicas));
        after = ends[index];
      }
    }
    parts.add(new OwnedRange(new TokenRange(after, range.last()), ranges.get(index).replicas()));
    return parts;
  }

  /** Returns the tokens that a node holds whether or not the move ends, in order. */
  public List<TokenRange> heldBy(Address node) {
    return cut(TokenRange.ALL).stream()
        .filter(part -> part.replicas().nodes().contains(node))
        .map(OwnedRange::range)
        .toList();
  }

  private int indexOf(long token) {
    int found = Arrays.binarySearch(ends, token);
    return found >= 0 ? found : -found - 1;
  }
}
