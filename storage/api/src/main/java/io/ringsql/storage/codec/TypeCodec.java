package io.ringsql.storage.codec;

import io.ringsql.storage.error.Limit;
import io.ringsql.storage.type.DataType;
import io.ringsql.storage.type.MapType;
import io.ringsql.storage.type.ScalarType;
import io.ringsql.storage.type.SequenceType;

/** A column's type as bytes: a scalar's CQL name, or a collection's kind followed by its parts. */
final class TypeCodec {
  private TypeCodec() {}

  static Encoder write(Encoder out, DataType type) {
    if (type instanceof SequenceType.ListOf list) {
      return write(out.writeString("list"), list.element()).writeBoolean(list.frozen());
    } else if (type instanceof SequenceType.SetOf set) {
      return write(out.writeString("set"), set.element()).writeBoolean(set.frozen());
    } else if (type instanceof SequenceType.VectorOf vector) {
      return write(out.writeString("vector"), vector.element()).writeVarLong(vector.dimension());
    } else if (type instanceof MapType map) {
      return write(write(out.writeString("map"), map.key()), map.value())
          .writeBoolean(map.frozen());
    }
    return out.writeString(((ScalarType) type).cqlName());
  }

  static DataType read(Decoder in) {
    return read(in, 0);
  }

  private static DataType read(Decoder in, int depth) {
    Limit.NESTING.check(depth);
    String name = in.readString();
    return switch (name) {
      case "list" -> new SequenceType.ListOf(read(in, depth + 1), in.readBoolean());
      case "set" -> new SequenceType.SetOf(read(in, depth + 1), in.readBoolean());
      case "vector" -> new SequenceType.VectorOf(read(in, depth + 1), in.readVarInt());
      case "map" -> new MapType(read(in, depth + 1), read(in, depth + 1), in.readBoolean());
      default -> ScalarType.named(name).orElseThrow(() -> in.corrupt("a type is unknown"));
    };
  }
}
