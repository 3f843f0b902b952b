package io.ringsql.storage.type;

import io.ringsql.storage.error.SqlState;

/** A column's type. Its values are immutable, and null stands for no value. */
public sealed interface DataType permits ScalarType {
  /** Returns the type as CQL writes it. */
  String cqlName();

  /** Compares two values in this type's one order. */
  int compare(Object left, Object right);

  /** Returns a value's bytes as Cassandra serializes them, which is what tokens hash. */
  byte[] encode(Object value);

  /** Reads the value that {@link #encode} wrote. */
  Object decode(byte[] bytes, int offset, int length);

  /** Returns the type whose {@link #cqlName} this is. */
  static DataType ofCqlName(String name) {
    for (ScalarType type : ScalarType.values()) {
      if (type.cqlName().equals(name)) {
        return type;
      }
    }
    throw SqlState.UNSUPPORTED.error("Unknown type %s", name);
  }
}
