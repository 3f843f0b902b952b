package io.ringsql.storage.ring.placement;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Chooses a new member's tokens so that each member's load stays proportional to its capacity.
 *
 * <p>Each token is the best of a few random candidates. Balancing only the first replicas would
 * leave some members with far more copies than others, so a candidate is judged at each of the
 * common replication factors.
 */
public final class TokenAllocator {
  public static final int MAX_CAPACITY = 4096;

  private static final int CANDIDATES = 32;
  private static final int MAX_FACTOR = 3;

  /** The index of the member at each token. The newcomer's is the highest. */
  private final NavigableMap<Long, Integer> owners = new TreeMap<>();

  private final int newcomer;
  private final int[] capacities;

  /** For each factor from 1, the fraction of all tokens of which each member holds a copy. */
  private final double[][] held;

  private TokenAllocator(List<Member> members) {
    newcomer = members.size();
    capacities = new int[newcomer + 1];
    held = new double[Math.min(MAX_FACTOR, newcomer)][newcomer + 1];
    for (int member = 0; member < newcomer; member++) {
      capacities[member] = members.get(member).capacity();
      for (long token : members.get(member).tokens()) {
        owners.put(token, member);
      }
    }
    for (int factor = 1; factor <= held.length; factor++) {
      for (long token : owners.keySet()) {
        for (int member : replicas(token, factor)) {
          held[factor - 1][member] += widthUpTo(token);
        }
      }
    }
  }

  /** Returns {@code capacity} tokens that no member has. The same members give the same tokens. */
  public static List<Long> allocate(List<Member> members, int capacity) {
    Random random = new Random(members.size());
    if (members.isEmpty()) {
      return random.longs().distinct().limit(capacity).sorted().boxed().toList();
    }
    TokenAllocator allocator = new TokenAllocator(members);
    return Stream.generate(() -> allocator.addBestToken(random)).limit(capacity).sorted().toList();
  }

  private long addBestToken(Random random) {
    capacities[newcomer]++;
    long best = 0;
    double least = Double.POSITIVE_INFINITY;
    for (int tried = 0; tried < CANDIDATES; ) {
      long token = random.nextLong();
      if (!owners.containsKey(token)) {
        tried++;
        double imbalance = imbalanceWith(token);
        if (imbalance < least) {
          least = imbalance;
          best = token;
        }
      }
    }
    for (int factor = 1; factor <= held.length; factor++) {
      held[factor - 1] = heldWith(best, factor);
    }
    owners.put(best, newcomer);
    return best;
  }

  /**
   * Returns the sum of the squared relative errors of the members' loads, if this token were added.
   */
  private double imbalanceWith(long token) {
    double total = Arrays.stream(capacities).sum();
    int largest = Arrays.stream(capacities).max().orElseThrow();
    double imbalance = 0;
    // No member can hold more than one copy of everything, so higher factors cannot be evened out.
    for (int factor = 1; factor <= held.length && factor * largest <= total; factor++) {
      double[] after = heldWith(token, factor);
      for (int member = 0; member <= newcomer; member++) {
        double due = factor * capacities[member] / total;
        double error = after[member] - due;
        imbalance += error * error / (due * factor * factor);
      }
    }
    return imbalance;
  }

  /** The newcomer displaces the last replica of each range whose walk now meets its token. */
  private double[] heldWith(long token, int factor) {
    double[] after = held[factor - 1].clone();
    Set<Integer> passed = new HashSet<>();
    long end = token;
    while (passed.size() < factor && !passed.contains(newcomer)) {
      List<Integer> replicas = replicas(end, factor);
      if (!replicas.contains(newcomer)) {
        after[replicas.get(factor - 1)] -= widthUpTo(end);
        after[newcomer] += widthUpTo(end);
      }
      Map.Entry<Long, Integer> previous = before(end);
      passed.add(previous.getValue());
      end = previous.getKey();
    }
    return after;
  }

  private List<Integer> replicas(long token, int factor) {
    List<Integer> replicas = new ArrayList<>(factor);
    Iterator<Integer> clockwise = owners.tailMap(token, true).values().iterator();
    while (replicas.size() < factor) {
      if (!clockwise.hasNext()) {
        clockwise = owners.values().iterator();
      }
      Integer member = clockwise.next();
      if (!replicas.contains(member)) {
        replicas.add(member);
      }
    }
    return replicas;
  }

  private Map.Entry<Long, Integer> before(long token) {
    Map.Entry<Long, Integer> lower = owners.lowerEntry(token);
    return lower == null ? owners.lastEntry() : lower;
  }

  /** Returns the fraction of the ring that lies between a token and the virtual node before it. */
  private double widthUpTo(long token) {
    double width = (token - before(token).getKey()) / 0x1p64;
    return width > 0 ? width : width + 1;
  }
}
