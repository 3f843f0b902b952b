package io.ringsql.storage.local.format;

import io.ringsql.storage.type.DataType;
import io.ringsql.storage.type.ForeignType;
import io.ringsql.storage.type.ScalarType;
import io.ringsql.storage.vector.LongForm;
import io.ringsql.storage.vector.VectorBuilder;
import java.util.UUID;

/** Turns a stored value into the long that a vector holds, without making its object. */
public final class PackedCells {
  private PackedCells() {}

  /** Says whether a type's values are packed into longs, at least while they fit. */
  public static boolean packs(DataType type) {
    return shown(type) instanceof ScalarType scalar
        && switch (scalar) {
          case TEXT, ASCII, BLOB, INET, UUID, TIMEUUID -> false;
          default -> true;
        };
  }

  /** Returns the type whose bytes and order a type's values have. */
  public static DataType shown(DataType type) {
    return type instanceof ForeignType foreign ? foreign.shownAs() : type;
  }

  /** Adds a value that has the bytes of {@link DataType#encode}. */
  static void add(VectorBuilder out, DataType type, byte[] bytes, int offset, int length) {
    if (type == ScalarType.INT && length == Integer.BYTES) {
      out.add(LongForm.INT, signed(bytes, offset, Integer.BYTES));
    } else if (type == ScalarType.BIGINT && length == Long.BYTES) {
      out.add(LongForm.BIGINT, signed(bytes, offset, Long.BYTES));
    } else if (type == ScalarType.DATE && length == Integer.BYTES) {
      out.add(LongForm.DATE, (int) signed(bytes, offset, Integer.BYTES) ^ Integer.MIN_VALUE);
    } else if (type == ScalarType.DOUBLE && length == Long.BYTES) {
      out.add(LongForm.DOUBLE, signed(bytes, offset, Long.BYTES));
    } else if (type == ScalarType.DECIMAL && isShortDecimal(bytes, offset, length)) {
      out.add(
          LongForm.decimal(bytes[offset + Integer.BYTES - 1]),
          signed(bytes, offset + Integer.BYTES, length - Integer.BYTES));
    } else {
      out.add(type.decode(bytes, offset, length));
    }
  }

  private static boolean isShortDecimal(byte[] bytes, int offset, int length) {
    if (length <= Integer.BYTES || length > Integer.BYTES + Long.BYTES) {
      return false;
    }
    long scale = signed(bytes, offset, Integer.BYTES);
    return scale >= 0 && scale <= LongForm.MAX_SCALE;
  }

  private static long signed(byte[] bytes, int offset, int length) {
    long value = bytes[offset];
    for (int i = 1; i < length; i++) {
      value = value << Byte.SIZE | (bytes[offset + i] & 0xff);
    }
    return value;
  }
}
