package io.ringsql.storage.codec;

import io.ringsql.storage.error.Limit;
import io.ringsql.storage.type.DataType;
import io.ringsql.storage.type.ForeignType;
import io.ringsql.storage.type.MapType;
import io.ringsql.storage.type.ScalarType;
import io.ringsql.storage.type.SequenceType;
import io.ringsql.storage.type.StructType;
import java.util.Objects;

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
    } else if (type instanceof StructType struct) {
      return out.writeString("struct")
          .writeString(Objects.requireNonNullElse(struct.name(), ""))
          .writeList(struct.fieldNames(), out::writeString)
          .writeList(struct.parts(), part -> write(out, part))
          .writeBoolean(struct.frozen());
    } else if (type instanceof ForeignType foreign) {
      return write(out.writeString("foreign").writeString(foreign.cqlName()), foreign.shownAs());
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
      case "struct" -> {
        String structName = in.readString();
        yield new StructType(
            structName.isEmpty() ? null : structName,
            in.readList(in::readString),
            in.readList(() -> read(in, depth + 1)),
            in.readBoolean());
      }
      case "foreign" -> new ForeignType(in.readString(), scalar(in, in.readString()));
      default -> scalar(in, name);
    };
  }

  private static ScalarType scalar(Decoder in, String name) {
    return ScalarType.named(name).orElseThrow(() -> in.corrupt("a type is unknown"));
  }
}
