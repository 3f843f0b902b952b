package io.ringsql.storage.local.segment;

import io.ringsql.storage.vector.ColumnVector;
import io.ringsql.storage.vector.DictionaryVector;
import io.ringsql.storage.vector.LongVector;
import io.ringsql.storage.vector.Positions;
import io.ringsql.storage.vector.ValueFilter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Which group each of some rows is in. Groups are numbered in the order in which they first come.
 * Equal values that are spelled differently stay apart.
 *
 * @param firsts each group's first row
 */
@SuppressWarnings("ArrayRecordComponent")
record Grouping(int[] groups, int[] firsts) {
  /** Up to so many combinations of codes are looked up in an array, without hashing. */
  private static final int MAX_DIRECT = 1 << 15;

  /** A number for each row's value, from 0 up to {@code count}. */
  private record Codes(int[] codes, int count) {}

  int count() {
    return firsts.length;
  }

  /** Groups at least one row by some keys. Returns null if they have more than {@code max}. */
  static @Nullable Grouping of(int rows, List<ColumnVector> keys, int max) {
    Grouping grouping = null;
    Codes combined = null;
    for (ColumnVector key : keys) {
      Codes codes = codesOf(key, max);
      if (codes == null) {
        return null;
      } else if (combined == null) {
        combined = codes;
      } else if ((long) combined.count * codes.count <= MAX_DIRECT) {
        combined = combine(combined, codes);
        grouping = null;
      } else {
        grouping = byHash(pairs(combined, codes), null, max);
        if (grouping == null) {
          return null;
        }
        combined = new Codes(grouping.groups, grouping.count());
      }
    }
    if (combined == null) {
      return new Grouping(new int[rows], new int[1]);
    }
    return grouping != null ? grouping : byLookup(combined, max);
  }

  private static @Nullable Codes codesOf(ColumnVector key, int max) {
    if (key instanceof DictionaryVector coded) {
      return new Codes(coded.ids(), coded.dictionary().size());
    } else if (key instanceof LongVector longs) {
      return codesOf(longs, max);
    }
    Map<@Nullable Object, Integer> seen = new HashMap<>();
    int[] codes = new int[key.size()];
    for (int i = 0; i < codes.length && seen.size() <= max; i++) {
      codes[i] = seen.computeIfAbsent(key.get(i), value -> seen.size());
    }
    return seen.size() > max ? null : new Codes(codes, seen.size());
  }

  private static @Nullable Codes codesOf(LongVector key, int max) {
    long[] values = key.values();
    boolean[] nulls = key.nulls();
    long least = values[0];
    long greatest = values[0];
    for (long value : values) {
      least = Math.min(least, value);
      greatest = Math.max(greatest, value);
    }
    if (Long.compareUnsigned(greatest - least, MAX_DIRECT) >= 0) {
      Grouping distinct = byHash(values, nulls, max);
      return distinct == null ? null : new Codes(distinct.groups, distinct.count());
    }
    int nullCode = (int) (greatest - least) + 1;
    int[] codes = new int[values.length];
    for (int i = 0; i < codes.length; i++) {
      codes[i] = nulls != null && nulls[i] ? nullCode : (int) (values[i] - least);
    }
    return new Codes(codes, nullCode + 1);
  }

  private static Codes combine(Codes left, Codes right) {
    int[] codes = new int[left.codes.length];
    for (int i = 0; i < codes.length; i++) {
      codes[i] = left.codes[i] * right.count + right.codes[i];
    }
    return new Codes(codes, left.count * right.count);
  }

  private static long[] pairs(Codes left, Codes right) {
    long[] pairs = new long[left.codes.length];
    for (int i = 0; i < pairs.length; i++) {
      pairs[i] = (long) left.codes[i] << Integer.SIZE | right.codes[i];
    }
    return pairs;
  }

  private static @Nullable Grouping byLookup(Codes keys, int max) {
    int[] codes = keys.codes;
    int[] groups = new int[codes.length];
    int[] firsts = new int[Math.min(max, keys.count)];
    // By code, its group plus one.
    int[] table = new int[keys.count];
    int count = 0;
    for (int i = 0; i < codes.length; i++) {
      if (table[codes[i]] == 0) {
        if (count == max) {
          return null;
        }
        firsts[count++] = i;
        table[codes[i]] = count;
      }
      groups[i] = table[codes[i]] - 1;
    }
    return new Grouping(groups, Positions.first(firsts, count));
  }

  private static @Nullable Grouping byHash(long[] keys, boolean @Nullable [] nulls, int max) {
    int[] groups = new int[keys.length];
    int[] firsts = new int[max];
    int mask = 4 * Integer.highestOneBit(max) - 1;
    // By hash, a group plus one. The last slot is that of null.
    int[] table = new int[mask + 2];
    int count = 0;
    for (int i = 0; i < keys.length; i++) {
      // A partition's rows come together.
      if (nulls == null && i > 0 && keys[i] == keys[i - 1]) {
        groups[i] = groups[i - 1];
        continue;
      }
      int slot = mask + 1;
      if (nulls == null || !nulls[i]) {
        slot = (int) ValueFilter.mix(keys[i]) & mask;
        while (table[slot] != 0 && keys[firsts[table[slot] - 1]] != keys[i]) {
          slot = (slot + 1) & mask;
        }
      }
      if (table[slot] == 0) {
        if (count == max) {
          return null;
        }
        firsts[count++] = i;
        table[slot] = count;
      }
      groups[i] = table[slot] - 1;
    }
    return new Grouping(groups, Positions.first(firsts, count));
  }
}
