package io.ringsql.storage.vector;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A batch whose rows were made one by one. Each column is gathered when it is first asked for. */
final class RowList implements RowBatch {
  private final List<@Nullable Object[]> rows;

  /** Threads may race to fill this, since vectors have only final fields. */
  private @Nullable ColumnVector @Nullable [] gathered;

  RowList(List<@Nullable Object[]> rows) {
    this.rows = rows;
  }

  @Override
  public int size() {
    return rows.size();
  }

  @Override
  public int width() {
    return rows.isEmpty() ? 0 : rows.get(0).length;
  }

  @Override
  public ColumnVector column(int index) {
    if (rows.isEmpty()) {
      return new ConstantVector(null, 0);
    }
    @Nullable ColumnVector[] columns = gathered;
    if (columns == null) {
      columns = new ColumnVector[width()];
      gathered = columns;
    }
    ColumnVector column = columns[index];
    if (column == null) {
      VectorBuilder values = new VectorBuilder(rows.size());
      rows.forEach(row -> values.add(row[index]));
      column = values.build();
      columns[index] = column;
    }
    return column;
  }

  @Override
  public @Nullable Object[] row(int position) {
    return rows.get(position);
  }

  @Override
  public List<@Nullable Object[]> rows() {
    return rows;
  }

  @Override
  public RowBatch select(int[] positions) {
    List<@Nullable Object[]> selected = new ArrayList<>(positions.length);
    for (int position : positions) {
      selected.add(rows.get(position));
    }
    return new RowList(selected);
  }

  @Override
  public RowBatch project(int[] columns) {
    if (rows.size() == 1) {
      @Nullable Object[] row = new Object[columns.length];
      for (int i = 0; i < row.length; i++) {
        row[i] = rows.get(0)[columns[i]];
      }
      return new RowList(Collections.singletonList(row));
    }
    return RowBatch.of(
        size(), Arrays.stream(columns).mapToObj(this::column).toArray(ColumnVector[]::new));
  }

  @Override
  public RowBatch compact() {
    ColumnVector[] columns = new ColumnVector[width()];
    Arrays.setAll(columns, this::column);
    return RowBatch.of(size(), columns);
  }
}
