package io.ringsql.adapter.execute.operator;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.adapter.execute.BatchCursor;
import io.ringsql.adapter.execute.Cursor;
import io.ringsql.adapter.execute.RowOperator;
import io.ringsql.adapter.plan.read.Execution;
import io.ringsql.storage.vector.RowBatch;
import java.util.Iterator;
import java.util.stream.Stream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.schema.impl.AbstractTable;

/** A table in memory that counts how it is used, and can run an action at each use. */
final class WatchedTable extends AbstractTable implements RowOperator {
  private final RelDataType rowType;
  private final Iterable<Object[]> rows;
  private Runnable beforeUse = () -> {};
  private int batchRows = Integer.MAX_VALUE;
  private int openings;
  private int openCursors;
  private long rowsRead;

  WatchedTable(RelDataType rowType, Iterable<Object[]> rows) {
    this.rowType = rowType;
    this.rows = rows;
  }

  /** Runs {@code action} before each opening and each read. */
  void beforeUse(Runnable action) {
    beforeUse = action;
  }

  /** Gives its rows by column, in batches of this size, whatever is wanted. */
  void inBatchesOf(int rows) {
    batchRows = rows;
  }

  @Override
  public BatchCursor open(Execution execution) {
    if (batchRows == Integer.MAX_VALUE) {
      return RowOperator.super.open(execution);
    }
    Cursor reader = rows(execution);
    return BatchCursor.of(
            Stream.generate(() -> RowBatch.ofRows(reader.next(batchRows)).compact())
                .takeWhile(batch -> batch.size() > 0)
                .iterator())
        .onEnd(reader::close);
  }

  int openings() {
    return openings;
  }

  int openCursors() {
    return openCursors;
  }

  long rowsRead() {
    return rowsRead;
  }

  @Override
  public RelDataType getRowType(RelDataTypeFactory factory) {
    return rowType;
  }

  @Override
  public Cursor rows(Execution execution) {
    return new Reader();
  }

  private final class Reader implements Cursor {
    private final Iterator<Object[]> remaining = rows.iterator();
    private boolean closed;

    Reader() {
      beforeUse.run();
      openings++;
      openCursors++;
    }

    @Override
    public Object[] next() {
      beforeUse.run();
      if (!remaining.hasNext()) {
        return null;
      }
      assertThat(closed).as("read after close").isFalse();
      rowsRead++;
      return remaining.next();
    }

    @Override
    public void close() {
      if (!closed) {
        closed = true;
        openCursors--;
      }
    }
  }
}
