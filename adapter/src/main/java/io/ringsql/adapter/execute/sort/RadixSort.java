package io.ringsql.adapter.execute.sort;

import io.ringsql.adapter.plan.physical.SortKey;
import io.ringsql.adapter.type.Orderings;
import io.ringsql.adapter.type.runtime.Cancellation;
import io.ringsql.storage.type.ScalarType;
import io.ringsql.storage.vector.ColumnVector;
import io.ringsql.storage.vector.DictionaryVector;
import io.ringsql.storage.vector.LongForm;
import io.ringsql.storage.vector.LongVector;
import io.ringsql.storage.vector.Positions;
import io.ringsql.storage.vector.RowBatch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.IntBinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Finds the order of one batch's rows, a key at a time: the rows that tie in one key are then
 * sorted by the next. Where it can, it gives each row a long, its <i>code</i>, that compares as the
 * key does, and sorts those from the highest bits down. Every step is stable.
 */
final class RadixSort {
  /** A position and a code, and room to move each. */
  static final int BYTES_PER_ROW = 2 * (Integer.BYTES + Long.BYTES);

  private static final int FEW_ROWS = 24;
  private static final int MAX_DIGIT_BITS = 11;

  /** Texts that agree this far are compared whole, which bounds the recursion. */
  private static final int MAX_TEXT_DEPTH = 64;

  private final List<SortKey> keys;
  private final RowBatch rows;
  private final Cancellation cancellation;
  private final int[] positions;
  private final int[] movedPositions;
  private final long[] codes;
  private final long[] movedCodes;

  /** Each key's values, once they are needed. A dictionary's are replaced by their ranks. */
  private final @Nullable ColumnVector[] columns;

  /** A step on the rows from {@code from} up to {@code to} of {@link #positions}. */
  private interface Step {
    void run(int from, int to);
  }

  RadixSort(List<SortKey> keys, RowBatch rows, Cancellation cancellation) {
    this.keys = new ArrayList<>(keys);
    this.rows = rows;
    this.cancellation = cancellation;
    this.positions = Positions.range(0, rows.size());
    this.codes = new long[rows.size()];
    int moved = rows.size() > FEW_ROWS ? rows.size() : 0;
    this.movedPositions = new int[moved];
    this.movedCodes = new long[moved];
    this.columns = new ColumnVector[keys.size()];
  }

  int[] sort() {
    sortFromKey(0, 0, positions.length);
    return positions;
  }

  private void sortFromKey(int index, int from, int to) {
    if (index == keys.size() || to - from < 2) {
      return;
    }
    cancellation.check();
    ColumnVector column = column(index);
    SortKey key = keys.get(index);
    Step next = (start, end) -> sortFromKey(index + 1, start, end);
    int nulls = moveNulls(column, key.nullsFirst(), from, to);
    int start = key.nullsFirst() ? from + nulls : from;
    int end = start + (to - from - nulls);
    next.run(key.nullsFirst() ? from : end, key.nullsFirst() ? start : to);
    if (column instanceof LongVector longs && Orderings.isRising(key.order())) {
      sortLongs(longs, key.descending(), start, end);
      if (index + 1 < keys.size()) {
        forEachTie(start, end, next);
      }
    } else if (Orderings.isOfText(key.order())) {
      sortText(key, column, 0, start, end, next);
    } else {
      sortByComparing(BatchOrder.between(key, column, column), start, end, next);
    }
  }

  private ColumnVector column(int index) {
    ColumnVector column = columns[index];
    if (column == null) {
      SortKey key = keys.get(index);
      column = rows.column(key.column());
      if (column instanceof DictionaryVector coded
          && coded.dictionary().size() < coded.size() / 2) {
        column = ranks(coded, key);
        keys.set(index, new SortKey(key.column(), Orderings.of(ScalarType.BIGINT), false, false));
      }
      columns[index] = column;
    }
    return column;
  }

  private LongVector ranks(DictionaryVector coded, SortKey key) {
    ColumnVector entries = coded.dictionary();
    SortKey only = new SortKey(0, key.order(), key.descending(), key.nullsFirst());
    int[] sorted =
        new RadixSort(List.of(only), RowBatch.of(entries.size(), entries), cancellation).sort();
    IntBinaryOperator order = BatchOrder.between(key, entries, entries);
    long[] ranks = new long[sorted.length];
    for (int i = 1; i < sorted.length; i++) {
      ranks[sorted[i]] =
          ranks[sorted[i - 1]] + (order.applyAsInt(sorted[i - 1], sorted[i]) == 0 ? 0 : 1);
    }
    return new LongVector(LongForm.BIGINT, ranks, null).select(coded.ids());
  }

  /** Moves the nulls to one end, and returns how many there are. */
  private int moveNulls(ColumnVector column, boolean first, int from, int to) {
    if (column instanceof LongVector longs && longs.nulls() == null) {
      return 0;
    }
    int count = 0;
    for (int i = from; i < to; i++) {
      boolean isNull = column.isNull(positions[i]);
      codes[i] = isNull == first ? 0 : 1;
      count += isNull ? 1 : 0;
    }
    if (count > 0) {
      sortCodes(from, to);
    }
    return count;
  }

  private void sortLongs(LongVector column, boolean descending, int from, int to) {
    long[] values = column.values();
    boolean floating = column.form().isFloating();
    long flip = descending ? -1 : 0;
    for (int i = from; i < to; i++) {
      long value = values[positions[i]];
      codes[i] = (floating ? BatchOrder.rankOfDouble(value) : value) ^ flip;
    }
    sortCodes(from, to);
  }

  /** Sorts texts that agree in their first {@code depth} chars. */
  private void sortText(SortKey key, ColumnVector column, int depth, int from, int to, Step next) {
    if (depth > MAX_TEXT_DEPTH) {
      sortByComparing(BatchOrder.between(key, column, column), from, to, next);
      return;
    }
    long flip = key.descending() ? -1 : 0;
    int narrow = codeText(column, depth, Byte.SIZE, flip, from, to);
    int taken = narrow > 0 ? narrow : codeText(column, depth, Character.SIZE, flip, from, to);
    sortCodes(from, to);
    forEachTie(
        from,
        to,
        (start, end) -> {
          if (((codes[start] ^ flip) & 0xf) > taken) {
            sortText(key, column, depth + taken, start, end, next);
          } else {
            next.run(start, end);
          }
        });
  }

  /**
   * Codes the next chars of each text in {@code bits} each, followed by four bits that count them,
   * and one more if the text goes on. Returns how many chars fit, or 0 if one needs more bits.
   */
  private int codeText(ColumnVector column, int depth, int bits, long flip, int from, int to) {
    int chars = (Long.SIZE - Byte.SIZE) / bits;
    for (int i = from; i < to; i++) {
      String text = (String) Objects.requireNonNull(column.get(positions[i]));
      int left = text.length() - depth;
      long code = 0;
      for (int at = 0; at < chars; at++) {
        int rank = at < left ? codePointRank(text.charAt(depth + at)) : 0;
        if (rank >>> bits != 0) {
          return 0;
        }
        code = code << bits | rank;
      }
      codes[i] = (code << 4 | Math.min(left, chars + 1)) ^ flip;
    }
    return chars;
  }

  /** Moves the surrogates above all other chars, as the code points that they stand for are. */
  private static int codePointRank(char c) {
    if (c < Character.MIN_SURROGATE) {
      return c;
    }
    return c <= Character.MAX_SURROGATE ? c + 0x2000 : c - 0x800;
  }

  private void sortByComparing(IntBinaryOperator order, int from, int to, Step next) {
    Integer[] boxed = new Integer[to - from];
    Arrays.setAll(boxed, i -> positions[from + i]);
    Arrays.sort(
        boxed,
        (left, right) -> {
          cancellation.check();
          return order.applyAsInt(left, right);
        });
    for (int i = from; i < to; i++) {
      positions[i] = boxed[i - from];
      codes[i] =
          i > from && order.applyAsInt(positions[i - 1], positions[i]) == 0 ? codes[i - 1] : i;
    }
    forEachTie(from, to, next);
  }

  /** Runs a step on each run of equal codes. It may change those codes. */
  private void forEachTie(int from, int to, Step step) {
    for (int start = from, end; start < to; start = end) {
      end = start + 1;
      while (end < to && codes[end] == codes[start]) {
        end++;
      }
      if (end - start > 1) {
        step.run(start, end);
      }
    }
  }

  /** Splits the rows by the highest bits in which their codes differ, and sorts each part. */
  private void sortCodes(int from, int to) {
    if (to - from <= FEW_ROWS) {
      insertEach(from, to);
      return;
    }
    long min = codes[from];
    long max = min;
    boolean inOrder = true;
    for (int i = from + 1; i < to; i++) {
      inOrder &= codes[i] >= max;
      min = Math.min(min, codes[i]);
      max = Math.max(max, codes[i]);
    }
    if (inOrder) {
      return;
    }
    cancellation.check();
    int digitBits = Math.min(MAX_DIGIT_BITS, bitsOf(to - from) - 1);
    int shift = Math.max(0, bitsOf(max - min) - digitBits);
    int[] ends = distribute(from, to, min, shift, (int) ((max - min) >>> shift) + 1);
    for (int digit = 0, start = from; shift > 0 && digit < ends.length; start = ends[digit++]) {
      sortCodes(start, ends[digit]);
    }
  }

  /** Returns where the rows of each digit end. */
  private int[] distribute(int from, int to, long min, int shift, int digits) {
    int[] next = new int[digits];
    for (int i = from; i < to; i++) {
      next[(int) ((codes[i] - min) >>> shift)]++;
    }
    for (int digit = 0, start = from; digit < digits; digit++) {
      int count = next[digit];
      next[digit] = start;
      start += count;
    }
    for (int i = from; i < to; i++) {
      int place = next[(int) ((codes[i] - min) >>> shift)]++;
      movedCodes[place] = codes[i];
      movedPositions[place] = positions[i];
    }
    System.arraycopy(movedCodes, from, codes, from, to - from);
    System.arraycopy(movedPositions, from, positions, from, to - from);
    return next;
  }

  private void insertEach(int from, int to) {
    for (int i = from + 1; i < to; i++) {
      long code = codes[i];
      int position = positions[i];
      int place = i;
      for (; place > from && codes[place - 1] > code; place--) {
        codes[place] = codes[place - 1];
        positions[place] = positions[place - 1];
      }
      codes[place] = code;
      positions[place] = position;
    }
  }

  private static int bitsOf(long unsigned) {
    return Long.SIZE - Long.numberOfLeadingZeros(unsigned);
  }
}
