package io.ringsql.storage.vector;

import io.ringsql.storage.type.DataType;

/** The bytes of those values of a column that are not packed into longs. */
public interface ValueCodec {
  byte[] encode(Object value);

  Object decode(byte[] bytes, int offset, int length);

  static ValueCodec of(DataType type) {
    return new ValueCodec() {
      @Override
      public byte[] encode(Object value) {
        return type.encode(value);
      }

      @Override
      public Object decode(byte[] bytes, int offset, int length) {
        return type.decode(bytes, offset, length);
      }
    };
  }
}
