package io.ringsql.server.postgres.copy;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.ringsql.adapter.execute.memory.MemoryAccount;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import org.jspecify.annotations.Nullable;

/** Cuts the input of COPY into records and their fields. The input may break off anywhere. */
abstract class RecordReader {
  /** It has room for the largest row that a store takes, in hexadecimal. */
  static final int MAX_RECORD_BYTES = 20 << 20;

  private static final int FIRST_BUFFER_BYTES = 1 << 13;

  /** The buffer, and a record's values as text and as they are stored. */
  private static final int HEAP_PER_BYTE = 3;

  private final MemoryAccount memory;
  private final int[] fieldStarts;
  private final int[] fieldEnds;
  private ByteBuf view = Unpooled.EMPTY_BUFFER;

  /** The input that is not yet taken lies from {@code start} to {@code end}. */
  byte[] bytes = {};

  int start;
  int end;

  /** The line, or in the binary form the row, that is being read. */
  long line;

  /** Whether the mark that ends the rows has come. */
  boolean ended;

  RecordReader(int columns, MemoryAccount memory) {
    this.memory = memory;
    this.fieldStarts = new int[columns];
    this.fieldEnds = new int[columns];
  }

  /**
   * Moves to the next record, and says whether all of it is there.
   *
   * @param isLast whether no more input will come
   */
  abstract boolean next(boolean isLast);

  /** Takes as much input as there is room for, once {@link #next} has returned false. */
  final void fill(ByteBuf input) {
    if (end == bytes.length) {
      makeRoom();
    }
    int count = Math.min(input.readableBytes(), bytes.length - end);
    input.readBytes(bytes, end, count);
    end += count;
  }

  /** Returns a field of this record, which is valid until the next call. */
  final @Nullable ByteBuf field(int column) {
    return fieldStarts[column] < 0 ? null : view.setIndex(fieldStarts[column], fieldEnds[column]);
  }

  final int columns() {
    return fieldStarts.length;
  }

  /** A negative start stands for NULL. */
  final void setField(int column, int from, int to) {
    fieldStarts[column] = from;
    fieldEnds[column] = to;
  }

  static RingSqlException tooLong() {
    return SqlState.LIMIT_EXCEEDED.error(
        "A row of COPY takes at most %d MiB. If it should be shorter, look for a quote that is never closed",
        MAX_RECORD_BYTES >> 20);
  }

  private void makeRoom() {
    byte[] target = bytes;
    int kept = end - start;
    if (kept >= MAX_RECORD_BYTES) {
      throw tooLong();
    } else if (kept >= bytes.length / 2 && bytes.length < MAX_RECORD_BYTES) {
      int size = Math.min(MAX_RECORD_BYTES, Math.max(FIRST_BUFFER_BYTES, 2 * bytes.length));
      memory.reserve((long) HEAP_PER_BYTE * (size - bytes.length));
      target = new byte[size];
      view = Unpooled.wrappedBuffer(target);
    }
    System.arraycopy(bytes, start, target, 0, kept);
    bytes = target;
    start = 0;
    end = kept;
  }
}
