package io.ringsql.adapter.execute.kernel;

import io.ringsql.adapter.execute.memory.HeapSize;
import io.ringsql.adapter.type.runtime.Expression;
import io.ringsql.adapter.type.runtime.ExpressionContext;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.vector.ColumnVector;
import io.ringsql.storage.vector.ConstantVector;
import io.ringsql.storage.vector.DictionaryVector;
import io.ringsql.storage.vector.RowBatch;
import io.ringsql.storage.vector.VectorBuilder;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An expression that can be computed for one row or for a batch, with the same values and errors.
 */
public final class BatchExpression implements Expression {
  /** For fewer rows, setting up the loops costs more than they save. */
  private static final int MIN_KERNEL_ROWS = 8;

  /** No pool counts a batch's results, so they may take only this, and a little for each row. */
  private static final long MAX_RESULT_BYTES = 2 << 20;

  private static final long ROW_RESULT_BYTES = 256;

  private static final int[] NO_COLUMNS = {};

  private final Expression byRow;
  private final @Nullable Kernel kernel;
  private final int[] columns;
  private final boolean pure;
  private final int plainColumn;

  private BatchExpression(
      Expression byRow, @Nullable Kernel kernel, int[] columns, boolean pure, int plainColumn) {
    this.byRow = byRow;
    this.kernel = kernel;
    this.columns = columns;
    this.pure = pure;
    this.plainColumn = plainColumn;
  }

  public static BatchExpression column(int index) {
    return new BatchExpression((row, context) -> row[index], null, new int[] {index}, true, index);
  }

  /** {@code pure} is as {@link #isPure}, of this node alone. */
  public static BatchExpression of(
      Expression byRow, @Nullable Kernel kernel, List<BatchExpression> operands, boolean pure) {
    int[] columns = NO_COLUMNS;
    for (BatchExpression operand : operands) {
      columns = union(columns, operand.columns);
      pure &= operand.pure;
    }
    return new BatchExpression(byRow, kernel, columns, pure, -1);
  }

  /** Takes any expression. One that was not compiled for batches is taken to be impure. */
  public static BatchExpression of(Expression expression) {
    return expression instanceof BatchExpression compiled
        ? compiled
        : of(expression, null, List.of(), false);
  }

  private static int[] union(int[] left, int[] right) {
    if (left.length == 0 || right.length == 0 || Arrays.equals(left, right)) {
      return left.length == 0 ? right : left;
    }
    BitSet both = new BitSet();
    Arrays.stream(left).forEach(both::set);
    Arrays.stream(right).forEach(both::set);
    return both.stream().toArray();
  }

  /** Says whether it may be computed early, twice or on another thread, with no one the wiser. */
  public boolean isPure() {
    return pure;
  }

  /** Returns the column that this merely shows, or -1. */
  public int plainColumn() {
    return plainColumn;
  }

  /** Returns what computes one row, with no step between. */
  public Expression byRow() {
    return byRow;
  }

  /** Says whether a batch is best taken row by row. */
  public static boolean isSmall(RowBatch batch) {
    return batch.size() < MIN_KERNEL_ROWS;
  }

  @Override
  public @Nullable Object evaluate(@Nullable Object[] row, ExpressionContext context) {
    return byRow.evaluate(row, context);
  }

  /**
   * Returns the value for each row, or fails as the first row that fails would. It also fails if
   * the values are too large to hold together. The caller then goes on row by row.
   */
  public ColumnVector evaluateAll(RowBatch batch, ExpressionContext context) {
    if (plainColumn < 0 && (!pure || isSmall(batch))) {
      return rowByRow(batch, context);
    }
    try {
      return eagerly(batch, context);
    } catch (RingSqlException perhapsOfSkippedOperand) {
      return rowByRow(batch, context);
    }
  }

  /** Returns the positions of the rows for which this condition is true. */
  public int[] holdsAt(RowBatch batch, ExpressionContext context) {
    return LogicKernels.truePositions(evaluateAll(batch, context));
  }

  /** Computes a pure expression as a {@link Kernel} does. */
  ColumnVector eagerly(RowBatch batch, ExpressionContext context) {
    if (plainColumn >= 0) {
      return batch.column(plainColumn);
    } else if (columns.length == 0) {
      return new ConstantVector(byRow.evaluate(NO_ROW, context), batch.size());
    } else if (columns.length == 1 && batch.column(columns[0]) instanceof DictionaryVector coded) {
      return entryByEntry(coded, context);
    }
    ColumnVector result = kernel == null ? null : kernel.evaluate(batch, context);
    return result != null ? result : rowByRow(batch, context);
  }

  private ColumnVector entryByEntry(DictionaryVector coded, ExpressionContext context) {
    boolean[] used = new boolean[coded.dictionary().size()];
    for (int id : coded.ids()) {
      used[id] = true;
    }
    @Nullable Object[] row = new Object[columns[0] + 1];
    Results results = new Results(used.length, coded.size());
    for (int id = 0; id < used.length; id++) {
      context.cancellation().check();
      row[columns[0]] = coded.dictionary().get(id);
      results.add(used[id] ? byRow.evaluate(row, context) : null);
    }
    return results.build().select(coded.ids());
  }

  private ColumnVector rowByRow(RowBatch batch, ExpressionContext context) {
    boolean wholeRows = !pure || batch.holdsRows();
    @Nullable Object[] row = new Object[wholeRows ? 0 : batch.width()];
    ColumnVector[] inputs = new ColumnVector[wholeRows ? 0 : columns.length];
    Arrays.setAll(inputs, i -> batch.column(columns[i]));
    Results results = new Results(batch.size(), batch.size());
    for (int position = 0; position < batch.size(); position++) {
      context.cancellation().check();
      for (int i = 0; i < inputs.length; i++) {
        row[columns[i]] = inputs[i].get(position);
      }
      results.add(byRow.evaluate(wholeRows ? batch.row(position) : row, context));
    }
    return results.build();
  }

  /** Gathers computed values, up to a size. */
  private static final class Results {
    private final VectorBuilder values;
    private long room;

    Results(int count, int rows) {
      this.values = new VectorBuilder(count);
      this.room = rows == 1 ? Long.MAX_VALUE : MAX_RESULT_BYTES + ROW_RESULT_BYTES * rows;
    }

    void add(@Nullable Object value) {
      room -= HeapSize.of(value);
      if (room < 0) {
        throw SqlState.OUT_OF_MEMORY.error("The values are too large to compute together");
      }
      values.add(value);
    }

    ColumnVector build() {
      return values.build();
    }
  }
}
