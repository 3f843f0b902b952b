package io.ringsql.server.postgres.copy;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.primitives.Ints;
import com.google.common.primitives.Shorts;
import io.ringsql.adapter.execute.memory.MemoryAccount;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;

/** Reads the binary form of COPY: a header, rows of fields after their lengths, and a trailer. */
final class BinaryRecords extends RecordReader {
  private static final int SIGNATURE_BYTES = CopyOptions.SIGNATURE.length();
  private static final int HEADER_BYTES = SIGNATURE_BYTES + 2 * Integer.BYTES;

  private long rows;
  private boolean pastHeader;

  BinaryRecords(int columns, MemoryAccount memory) {
    super(columns, memory);
  }

  @Override
  boolean next(boolean isLast) {
    line = rows + 1;
    if ((pastHeader || header()) && !ended && row()) {
      rows++;
      return true;
    } else if (ended && start < end) {
      throw malformed("goes on after its end");
    } else if (isLast && (start < end || !pastHeader)) {
      throw malformed("ends early");
    }
    return false;
  }

  private boolean header() {
    if (end - start < HEADER_BYTES) {
      return false;
    } else if (!new String(bytes, start, SIGNATURE_BYTES, ISO_8859_1)
        .equals(CopyOptions.SIGNATURE)) {
      throw malformed("does not start with PGCOPY");
    }
    // A reader must understand the upper half of the flags, and may skip the header's extension.
    int extension = integer(start + SIGNATURE_BYTES + Integer.BYTES);
    if (integer(start + SIGNATURE_BYTES) >>> Short.SIZE != 0
        || extension < 0
        || extension > MAX_RECORD_BYTES) {
      throw malformed("has a header that is not known");
    }
    pastHeader = end - start >= HEADER_BYTES + extension;
    start += pastHeader ? HEADER_BYTES + extension : 0;
    return pastHeader;
  }

  private boolean row() {
    if (end - start < Short.BYTES) {
      return false;
    }
    int count = Shorts.fromBytes(bytes[start], bytes[start + 1]);
    int position = start + Short.BYTES;
    if (count == -1) {
      ended = true;
      start = position;
      return false;
    } else if (count != columns()) {
      throw malformed("has a row of " + count + " fields, not " + columns());
    }
    for (int column = 0; column < count; column++) {
      if (end - position < Integer.BYTES) {
        return false;
      }
      int length = integer(position);
      position += Integer.BYTES;
      if (length < -1) {
        throw malformed("has a field of negative length");
      } else if (length > MAX_RECORD_BYTES) {
        throw tooLong();
      } else if (length > end - position) {
        return false;
      }
      setField(column, length < 0 ? -1 : position, position + length);
      position += Math.max(0, length);
    }
    start = position;
    return true;
  }

  private int integer(int at) {
    return Ints.fromBytes(bytes[at], bytes[at + 1], bytes[at + 2], bytes[at + 3]);
  }

  private static RingSqlException malformed(String fault) {
    return SqlState.BAD_COPY_FORMAT.error("The binary input %s", fault);
  }
}
