package io.ringsql.storage.ring.placement;

import static java.util.Objects.requireNonNull;

import io.ringsql.storage.key.TokenRange;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/** The members' virtual nodes in token order. Each owns the tokens after the one before it. */
public final class Placement {
  /**
   * The replicas of some tokens.
   *
   * @param nodes in ring order
   * @param group is equal for all tokens that have the same nodes, in whatever order
   */
  public record Replicas(List<Address> nodes, int group) {}

  /** A part of a token range that lies within one group of replicas. */
  public record Segment(TokenRange range, Replicas replicas) {}

  private final int memberCount;
  private final long[] tokens;
  private final List<Address> owners;
  private final Map<Integer, List<Replicas>> replicasByFactor = new ConcurrentHashMap<>();

  public Placement(List<Member> members) {
    SortedMap<Long, Address> ring = new TreeMap<>();
    members.forEach(member -> member.tokens().forEach(token -> ring.put(token, member.address())));
    memberCount = Set.copyOf(ring.values()).size();
    tokens = ring.keySet().stream().mapToLong(Long::longValue).toArray();
    owners = List.copyOf(ring.values());
  }

  /** Returns the next {@code factor} distinct nodes clockwise, or all those of a smaller ring. */
  public Replicas replicas(long token, int factor) {
    return replicasOfEach(factor).get(ceiling(token) % tokens.length);
  }

  /** Cuts a range wherever its group of replicas changes. */
  public List<Segment> segments(TokenRange range, int factor) {
    List<Replicas> replicas = replicasOfEach(factor);
    List<Segment> segments = new ArrayList<>();
    long after = range.after();
    int index = ceiling(after + 1);
    for (; index < tokens.length && tokens[index] < range.last(); index++) {
      if (replicas.get(index).group != replicas.get((index + 1) % tokens.length).group) {
        segments.add(new Segment(new TokenRange(after, tokens[index]), replicas.get(index)));
        after = tokens[index];
      }
    }
    segments.add(
        new Segment(new TokenRange(after, range.last()), replicas.get(index % tokens.length)));
    return segments;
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

  /** Returns the index of the first virtual node at or after {@code token}, without wrapping. */
  private int ceiling(long token) {
    int found = Arrays.binarySearch(tokens, token);
    return found >= 0 ? found : -found - 1;
  }

  private List<Replicas> replicasOfEach(int factor) {
    return replicasByFactor.computeIfAbsent(Math.min(factor, memberCount), this::walk);
  }

  private List<Replicas> walk(int copies) {
    Map<Set<Address>, Integer> groups = new HashMap<>();
    List<Replicas> all = new ArrayList<>(tokens.length);
    for (int start = 0; start < tokens.length; start++) {
      Set<Address> nodes = new LinkedHashSet<>();
      for (int i = start; nodes.size() < copies; i++) {
        nodes.add(owners.get(i % tokens.length));
      }
      groups.putIfAbsent(nodes, groups.size());
      all.add(new Replicas(List.copyOf(nodes), requireNonNull(groups.get(nodes))));
    }
    return all;
  }
}
