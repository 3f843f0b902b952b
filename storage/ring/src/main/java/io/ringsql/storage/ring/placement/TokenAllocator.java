package io.ringsql.storage.ring.placement;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.TreeMap;
import java.util.stream.LongStream;

/**
 * Chooses a new member's tokens so that every member's share stays proportional to its capacity.
 *
 * <p>Each new virtual node takes one fair width from the member that has most per unit of capacity.
 * That member has more than a fair width per unit, so its widest range always has room.
 */
public final class TokenAllocator {
  public static final int MOST_CAPACITY = 4096;

  /** Widths are counted in units of four tokens, so that the whole ring fits a long. */
  private static final int UNIT_BITS = 2;

  private static final long RING = 1L << (Long.SIZE - UNIT_BITS);

  private record Arc(long after, long width) {}

  private static final class Holder {
    final int capacity;
    final PriorityQueue<Arc> arcs =
        new PriorityQueue<>(Comparator.comparingLong(Arc::width).reversed());
    long total;

    Holder(int capacity) {
      this.capacity = capacity;
    }

    void add(Arc arc) {
      arcs.add(arc);
      total += arc.width;
    }

    Arc removeWidest() {
      Arc widest = arcs.remove();
      total -= widest.width;
      return widest;
    }
  }

  private TokenAllocator() {}

  /** Returns {@code capacity} tokens that no member has. The same members give the same tokens. */
  public static List<Long> allocate(List<Member> members, int capacity) {
    long fairWidth = RING / (capacity + members.stream().mapToLong(Member::capacity).sum());
    if (members.isEmpty()) {
      return LongStream.range(0, capacity)
          .mapToObj(i -> Long.MAX_VALUE - ((i * fairWidth) << UNIT_BITS))
          .sorted()
          .toList();
    }
    Collection<Holder> holders = holders(members);
    List<Long> tokens = new ArrayList<>(capacity);
    while (tokens.size() < capacity) {
      Holder richest =
          Collections.max(holders, Comparator.comparingLong(h -> h.total / h.capacity));
      Arc widest = richest.removeWidest();
      long width = Math.min(fairWidth, widest.width - 1);
      long token = widest.after + (width << UNIT_BITS);
      richest.add(new Arc(token, widest.width - width));
      tokens.add(token);
    }
    return tokens.stream().sorted().toList();
  }

  private static Collection<Holder> holders(List<Member> members) {
    List<Holder> holders = new ArrayList<>();
    TreeMap<Long, Holder> owners = new TreeMap<>();
    for (Member member : members) {
      Holder holder = new Holder(member.capacity());
      holders.add(holder);
      member.tokens().forEach(token -> owners.put(token, holder));
    }
    long after = owners.lastKey();
    for (Map.Entry<Long, Holder> owner : owners.entrySet()) {
      long width = owners.size() == 1 ? RING : (owner.getKey() - after) >>> UNIT_BITS;
      owner.getValue().add(new Arc(after, width));
      after = owner.getKey();
    }
    return holders;
  }
}
