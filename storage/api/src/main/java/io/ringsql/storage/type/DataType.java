package io.ringsql.storage.type;

import java.util.List;

/** A column's type. Its values are immutable, and null stands for no value. */
public sealed interface DataType
    permits ScalarType, SequenceType, MapType, StructType, ForeignType {
  /** Returns the type as CQL writes it. */
  String cqlName();

  /** Compares two values in this type's one order. */
  int compare(Object left, Object right);

  /** Returns a value's bytes as Cassandra serializes them, which is what tokens hash. */
  byte[] encode(Object value);

  /** Returns the length of what {@link #encode} would give. */
  default int encodedLength(Object value) {
    return encode(value).length;
  }

  /** Reads the value that {@link #encode} wrote. */
  Object decode(byte[] bytes, int offset, int length);

  /** Returns the types that this one is made of. */
  default List<DataType> parts() {
    return List.of();
  }

  /** Returns this type, made of other {@link #parts}. */
  default DataType withParts(List<DataType> parts) {
    if (this instanceof SequenceType.ListOf list) {
      return new SequenceType.ListOf(parts.get(0), list.frozen());
    } else if (this instanceof SequenceType.SetOf set) {
      return new SequenceType.SetOf(parts.get(0), set.frozen());
    } else if (this instanceof SequenceType.VectorOf vector) {
      return new SequenceType.VectorOf(parts.get(0), vector.dimension());
    } else if (this instanceof MapType map) {
      return new MapType(parts.get(0), parts.get(1), map.frozen());
    }
    return this instanceof StructType struct
        ? new StructType(struct.name(), struct.fieldNames(), parts, struct.frozen())
        : this;
  }

  /** Says whether this is a user type of that name, or is made of one. */
  default boolean uses(String userType) {
    return (this instanceof StructType struct && userType.equals(struct.name()))
        || parts().stream().anyMatch(part -> part.uses(userType));
  }

  /**
   * Says whether equal values can have too many spellings to ask a store for each, as 1.0 and 1.00
   * do. Such a partition key can be found only by a scan.
   */
  default boolean hashesApart() {
    return parts().stream().anyMatch(DataType::hashesApart);
  }

  /**
   * Says whether this is a collection or user type that is not frozen. Cassandra keeps its parts in
   * cells of their own, so it cannot be in a key, and an empty one is the same as null.
   */
  default boolean isMultiCell() {
    return false;
  }
}
