package io.ringsql.storage.vector;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A batch of vectors, from which the rows may be yet to select. */
final class ColumnBatch implements RowBatch {
  private final int size;
  private final ColumnVector[] sources;

  /** The positions to select from each source, or null for all. Columns often share an array. */
  private final int[] @Nullable [] selections;

  /** Filled on demand. Threads may race to do so, since vectors have only final fields. */
  private final @Nullable ColumnVector[] selected;

  ColumnBatch(int size, ColumnVector[] columns) {
    this(size, columns, new int[columns.length][]);
  }

  private ColumnBatch(int size, ColumnVector[] sources, int[] @Nullable [] selections) {
    this.size = size;
    this.sources = sources;
    this.selections = selections;
    this.selected = new ColumnVector[sources.length];
  }

  private static ColumnBatch blank(int size, int width) {
    return new ColumnBatch(size, new ColumnVector[width]);
  }

  static ColumnBatch sideBySide(RowBatch left, RowBatch right) {
    ColumnBatch both = blank(left.size(), left.width() + right.width());
    for (int i = 0; i < left.width(); i++) {
      both.take(i, left, i);
    }
    for (int i = 0; i < right.width(); i++) {
      both.take(left.width() + i, right, i);
    }
    return both;
  }

  /** Sets a column of a new batch to one of another, and leaves its selection undone. */
  private void take(int index, RowBatch other, int column) {
    if (other instanceof ColumnBatch lazy && lazy.selected[column] == null) {
      sources[index] = lazy.sources[column];
      selections[index] = lazy.selections[column];
    } else {
      sources[index] = other.column(column);
    }
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public int width() {
    return sources.length;
  }

  @Override
  public ColumnVector column(int index) {
    int[] positions = selections[index];
    if (positions == null) {
      return sources[index];
    }
    ColumnVector column = selected[index];
    if (column == null) {
      column = sources[index].select(positions);
      selected[index] = column;
    }
    return column;
  }

  @Override
  public @Nullable Object[] row(int position) {
    @Nullable Object[] row = new Object[sources.length];
    for (int i = 0; i < row.length; i++) {
      int[] positions = selections[i];
      row[i] = sources[i].get(positions == null ? position : positions[position]);
    }
    return row;
  }

  @Override
  public RowBatch select(int[] positions) {
    ColumnBatch narrowed = blank(positions.length, sources.length);
    int[] earlier = null;
    int[] composed = positions;
    for (int i = 0; i < sources.length; i++) {
      narrowed.take(i, this, i);
      int[] own = narrowed.selections[i];
      if (own != null && own != earlier) {
        earlier = own;
        composed = Positions.select(own, positions);
      }
      narrowed.selections[i] = own == null ? positions : composed;
    }
    return narrowed;
  }

  @Override
  public RowBatch project(int[] columns) {
    ColumnBatch projected = blank(size, columns.length);
    for (int i = 0; i < columns.length; i++) {
      projected.take(i, this, columns[i]);
    }
    return projected;
  }

  @Override
  public RowBatch compact() {
    ColumnVector[] columns = new ColumnVector[sources.length];
    Arrays.setAll(columns, this::column);
    return new ColumnBatch(size, columns);
  }
}
