package io.ringsql.storage.vector;

import java.util.AbstractList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Some rows, which can be read by column or by row. It is immutable, so threads may share it.
 *
 * <p>Selecting rows copies nothing until a column is asked for, so a column that nobody uses costs
 * nothing. Until then the batch keeps its source alive, and whoever holds one for long takes {@link
 * #compact} of it.
 */
public sealed interface RowBatch permits ColumnBatch, RowList {
  RowBatch EMPTY = of(0);

  static RowBatch of(int size, ColumnVector... columns) {
    return new ColumnBatch(size, columns);
  }

  /** Returns rows that are null in every column. */
  static RowBatch ofNulls(int size, int width) {
    ColumnVector[] columns = new ColumnVector[width];
    Arrays.fill(columns, new ConstantVector(null, size));
    return of(size, columns);
  }

  /** Takes rows of one length, without a copy. It suits a few rows, or those made one by one. */
  static RowBatch ofRows(List<@Nullable Object[]> rows) {
    return new RowList(rows);
  }

  /** Returns the rows of all the parts, in turn. There must be a part, and none may be empty. */
  static RowBatch concat(List<RowBatch> parts) {
    if (parts.size() == 1) {
      return parts.get(0);
    }
    ColumnVector[] columns = new ColumnVector[parts.get(0).width()];
    Arrays.setAll(
        columns, i -> ColumnVector.concat(parts.stream().map(part -> part.column(i)).toList()));
    return of(parts.stream().mapToInt(RowBatch::size).sum(), columns);
  }

  int size();

  /** Returns the number of columns, which an empty batch may not know. */
  int width();

  /** Says whether the rows exist as arrays, so that reading by row costs nothing. */
  default boolean holdsRows() {
    return this instanceof RowList;
  }

  ColumnVector column(int index);

  /** Returns one row's values, which must not be changed. */
  @Nullable Object[] row(int position);

  /** Returns the rows at some positions, which may repeat and be in any order. */
  RowBatch select(int[] positions);

  /** Returns some of the columns, which may repeat and be in any order. */
  RowBatch project(int[] columns);

  /** Returns the same rows by column, with no selection left to do. */
  RowBatch compact();

  default RowBatch slice(int from, int to) {
    return to - from == size() ? this : select(Positions.range(from, to));
  }

  /** Returns these columns, followed by those of a batch of the same size. */
  default RowBatch beside(RowBatch right) {
    return ColumnBatch.sideBySide(this, right);
  }

  /** Returns a view that makes each row when it is asked for. */
  default List<@Nullable Object[]> rows() {
    return new AbstractList<@Nullable Object[]>() {
      @Override
      public @Nullable Object[] get(int position) {
        return row(Objects.checkIndex(position, size()));
      }

      @Override
      public int size() {
        return RowBatch.this.size();
      }
    };
  }
}
