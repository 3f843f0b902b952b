package io.ringsql.storage.vector;

import java.util.Arrays;
import java.util.function.IntPredicate;

/** Arrays of positions in a vector or a batch. */
public final class Positions {
  private Positions() {}

  public static int[] range(int from, int to) {
    int[] positions = new int[to - from];
    for (int i = 0; i < positions.length; i++) {
      positions[i] = from + i;
    }
    return positions;
  }

  /** Returns the elements of {@code values} at some positions. */
  public static int[] select(int[] values, int[] positions) {
    int[] selected = new int[positions.length];
    for (int i = 0; i < positions.length; i++) {
      selected[i] = values[positions[i]];
    }
    return selected;
  }

  /** Removes some of the positions. Both arrays are in order, without repeats. */
  public static int[] without(int[] positions, int[] removed) {
    int[] kept = new int[positions.length - removed.length];
    int count = 0;
    for (int i = 0; count < kept.length; i++) {
      int passed = i - count;
      if (passed == removed.length || removed[passed] != positions[i]) {
        kept[count++] = positions[i];
      }
    }
    return kept;
  }

  /** Returns, for each of some parts, the positions at which {@code partOf} names it. */
  public static int[][] byPart(int[] partOf, int parts) {
    int[] counts = new int[parts];
    for (int part : partOf) {
      counts[part]++;
    }
    int[][] positions = new int[parts][];
    Arrays.setAll(positions, part -> new int[counts[part]]);
    for (int i = partOf.length - 1; i >= 0; i--) {
      positions[partOf[i]][--counts[partOf[i]]] = i;
    }
    return positions;
  }

  /** Returns the positions below {@code size} that pass a test. */
  public static int[] where(int size, IntPredicate test) {
    int[] passing = new int[size];
    int count = 0;
    for (int i = 0; i < size; i++) {
      if (test.test(i)) {
        passing[count++] = i;
      }
    }
    return first(passing, count);
  }

  /** Returns the first {@code count}, without a copy if that is all. */
  public static int[] first(int[] positions, int count) {
    return count == positions.length ? positions : Arrays.copyOf(positions, count);
  }
}
