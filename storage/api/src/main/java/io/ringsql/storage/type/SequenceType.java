package io.ringsql.storage.type;

import java.nio.ByteBuffer;
import java.util.List;

/** A list, set or vector. Its values are {@link List}s, which hold no nulls. */
public sealed interface SequenceType extends DataType {
  DataType element();

  @Override
  default List<DataType> parts() {
    return List.of(element());
  }

  @Override
  default int compare(Object left, Object right) {
    return Parts.compare((List<?>) left, (List<?>) right, i -> element());
  }

  @Override
  default byte[] encode(Object value) {
    List<?> elements = (List<?>) value;
    return Parts.encode(elements.size(), elements, i -> element());
  }

  @Override
  default Object decode(byte[] bytes, int offset, int length) {
    return Parts.decodeCounted(ByteBuffer.wrap(bytes, offset, length), 1, i -> element());
  }

  record ListOf(DataType element, boolean frozen) implements SequenceType {
    @Override
    public String cqlName() {
      return Parts.name("list", parts(), frozen);
    }

    @Override
    public boolean isMultiCell() {
      return !frozen;
    }
  }

  /** Its values are in the element type's order, without repeats. */
  record SetOf(DataType element, boolean frozen) implements SequenceType {
    @Override
    public String cqlName() {
      return Parts.name("set", parts(), frozen);
    }

    @Override
    public boolean isMultiCell() {
      return !frozen;
    }
  }

  /** Its values all have {@code dimension} elements. */
  record VectorOf(DataType element, int dimension) implements SequenceType {
    @Override
    public String cqlName() {
      return "vector<" + element.cqlName() + ", " + dimension + ">";
    }

    @Override
    public byte[] encode(Object value) {
      return VectorCodec.encode(this, (List<?>) value);
    }

    @Override
    public Object decode(byte[] bytes, int offset, int length) {
      return VectorCodec.decode(this, ByteBuffer.wrap(bytes, offset, length));
    }
  }
}
