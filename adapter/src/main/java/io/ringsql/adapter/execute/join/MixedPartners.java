package io.ringsql.adapter.execute.join;

import io.ringsql.adapter.type.runtime.ExpressionContext;
import io.ringsql.storage.vector.Positions;
import io.ringsql.storage.vector.RowBatch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The partners of rows that each have theirs in one of several tables. */
final class MixedPartners implements Partners {
  /** The tables in use, each with the partners of its own streamed rows. */
  private final List<Partners> parts = new ArrayList<>();

  /**
   * The number of each one's first held row. They are numbered in turn, with a gap after each
   * table.
   */
  private final int[] firstNumbers;

  private final int[] partOfRow;
  private final int[] placeOfRow;

  MixedPartners(
      RowBatch streamed,
      int[] tableOfRow,
      List<JoinTable> tables,
      JoinSide side,
      ExpressionContext context) {
    partOfRow = new int[tableOfRow.length];
    placeOfRow = new int[tableOfRow.length];
    int[] firsts = new int[tables.size() + 1];
    int[][] rowsOfTable = Positions.byPart(tableOfRow, tables.size());
    for (int table = 0; table < rowsOfTable.length; table++) {
      int[] rows = rowsOfTable[table];
      for (int i = 0; i < rows.length; i++) {
        partOfRow[rows[i]] = parts.size();
        placeOfRow[rows[i]] = i;
      }
      if (rows.length > 0) {
        firsts[parts.size() + 1] = firsts[parts.size()] + tables.get(table).rows().size() + 1;
        parts.add(tables.get(table).partnersOf(streamed.select(rows), side, context));
      }
    }
    firstNumbers = Arrays.copyOf(firsts, parts.size());
  }

  @Override
  public int next(int row) {
    int number = parts.get(partOfRow[row]).next(placeOfRow[row]);
    return number == NONE ? NONE : firstNumbers[partOfRow[row]] + number;
  }

  @Override
  public RowBatch rows(int[] numbers) {
    int[] partOfNumber = new int[numbers.length];
    for (int i = 0; i < numbers.length; i++) {
      int found = Arrays.binarySearch(firstNumbers, numbers[i]);
      partOfNumber[i] = found >= 0 ? found : -found - 2;
    }
    int[][] wanted = Positions.byPart(partOfNumber, parts.size());
    List<RowBatch> found = new ArrayList<>();
    int[] places = new int[numbers.length];
    int placed = 0;
    for (int part = 0; part < wanted.length; part++) {
      int[] own = Positions.select(numbers, wanted[part]);
      for (int i = 0; i < own.length; i++) {
        own[i] -= firstNumbers[part];
        places[wanted[part][i]] = placed++;
      }
      if (own.length > 0) {
        found.add(parts.get(part).rows(own));
      }
    }
    return RowBatch.concat(found).select(places);
  }
}
