package io.ringsql.storage.ring.placement;

import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.LongStream;

/** The members' virtual nodes in token order. Each owns the tokens after the one before it. */
public final class TokenRing {
  private final int memberCount;
  private final long[] tokens;
  private final List<Address> owners;

  public TokenRing(List<Member> members) {
    SortedMap<Long, Address> ring = new TreeMap<>();
    members.forEach(member -> member.tokens().forEach(token -> ring.put(token, member.address())));
    memberCount = Set.copyOf(ring.values()).size();
    tokens = ring.keySet().stream().mapToLong(Long::longValue).toArray();
    owners = List.copyOf(ring.values());
  }

  /** Returns the next {@code factor} distinct nodes clockwise, or all those of a smaller ring. */
  public List<Address> replicas(long token, int factor) {
    int found = Arrays.binarySearch(tokens, token);
    Set<Address> nodes = new LinkedHashSet<>();
    for (int i = found >= 0 ? found : -found - 1;
        nodes.size() < Math.min(factor, memberCount);
        i++) {
      nodes.add(owners.get(i % tokens.length));
    }
    return List.copyOf(nodes);
  }

  /** Returns the fraction of all tokens whose first replica is {@code node}. */
  public double share(Address node) {
    double share = 0;
    double previous = tokens[tokens.length - 1] - 0x1p64;
    for (int i = 0; i < tokens.length; i++) {
      if (owners.get(i).equals(node)) {
        share += ((double) tokens[i] - previous) / 0x1p64;
      }
      previous = (double) tokens[i];
    }
    return share;
  }

  LongStream tokens() {
    return Arrays.stream(tokens);
  }
}
