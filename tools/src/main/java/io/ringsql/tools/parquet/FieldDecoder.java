package io.ringsql.tools.parquet;

import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.type.DataType;
import io.ringsql.storage.type.MapType;
import io.ringsql.storage.type.RowValue;
import io.ringsql.storage.type.SequenceType;
import io.ringsql.storage.type.StructType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.ListLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.MapKeyValueTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.MapLogicalTypeAnnotation;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/**
 * How to read a field of a Parquet schema.
 *
 * @param type that of a new column for it. A collection is frozen, so that an empty one is not
 *     NULL. A struct has the names of its fields, but none of its own
 */
record FieldDecoder(DataType type, Getter getter) {
  /** Gives one of the values that a group has for a field. */
  interface Getter {
    @Nullable Object get(Group parent, int field, int index);
  }

  static FieldDecoder of(Type field, PrimitiveDecoders primitives) {
    return field.isRepetition(Type.Repetition.REPEATED)
        ? repeated(single(field, primitives))
        : single(field, primitives);
  }

  @Nullable Object read(Group parent, int field) {
    boolean absent =
        parent.getFieldRepetitionCount(field) == 0
            && !parent.getType().getType(field).isRepetition(Type.Repetition.REPEATED);
    return absent ? null : getter.get(parent, field, 0);
  }

  private static FieldDecoder single(Type field, PrimitiveDecoders primitives) {
    if (field.isPrimitive()) {
      return primitives.of(field.asPrimitiveType());
    }
    GroupType group = field.asGroupType();
    LogicalTypeAnnotation meaning = group.getLogicalTypeAnnotation();
    boolean wraps =
        group.getFieldCount() == 1 && group.getType(0).isRepetition(Type.Repetition.REPEATED);
    if (meaning == null && group.getFieldCount() > 0) {
      return struct(group, primitives);
    } else if (wraps && meaning instanceof ListLogicalTypeAnnotation) {
      return list(group, primitives);
    } else if (wraps
        && (meaning instanceof MapLogicalTypeAnnotation
            || meaning instanceof MapKeyValueTypeAnnotation)
        && group.getType(0) instanceof GroupType entry
        && entry.getFieldCount() <= 2) {
      // A map without values is a list of its keys.
      return entry.getFieldCount() == 2 ? map(entry, primitives) : list(group, primitives);
    }
    throw SqlState.UNSUPPORTED.error(
        "Parquet's %s cannot be imported", meaning == null ? "group without fields" : meaning);
  }

  private static FieldDecoder repeated(FieldDecoder element) {
    return new FieldDecoder(
        new SequenceType.ListOf(element.type, true),
        (parent, field, unused) -> {
          List<@Nullable Object> elements = new ArrayList<>();
          for (int i = 0; i < parent.getFieldRepetitionCount(field); i++) {
            elements.add(element.getter.get(parent, field, i));
          }
          return elements;
        });
  }

  /**
   * In the older form of a list, the repeated field is the element itself and not a group around
   * it.
   */
  private static FieldDecoder list(GroupType list, PrimitiveDecoders primitives) {
    Type item = list.getType(0);
    boolean older =
        item.isPrimitive()
            || item.asGroupType().getFieldCount() != 1
            || item.asGroupType().getType(0).isRepetition(Type.Repetition.REPEATED)
            || item.getName().equals("array")
            || item.getName().equals(list.getName() + "_tuple");
    return inside(
        repeated(
            older
                ? single(item, primitives)
                : inside(of(item.asGroupType().getType(0), primitives))));
  }

  /** Reads a group as the value of its only field. */
  private static FieldDecoder inside(FieldDecoder only) {
    return new FieldDecoder(
        only.type, (parent, field, index) -> only.read(parent.getGroup(field, index), 0));
  }

  private static FieldDecoder map(GroupType entry, PrimitiveDecoders primitives) {
    FieldDecoder key = of(entry.getType(0), primitives);
    FieldDecoder value = of(entry.getType(1), primitives);
    return new FieldDecoder(
        new MapType(key.type, value.type, true),
        (parent, field, index) -> {
          Group entries = parent.getGroup(field, index);
          Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
          for (int i = 0; i < entries.getFieldRepetitionCount(0); i++) {
            Group pair = entries.getGroup(0, i);
            ValueFit.putOnce(map, key.read(pair, 0), value.read(pair, 1));
          }
          return map;
        });
  }

  private static FieldDecoder struct(GroupType struct, PrimitiveDecoders primitives) {
    List<String> names = struct.getFields().stream().map(Type::getName).toList();
    List<FieldDecoder> parts =
        struct.getFields().stream().map(part -> of(part, primitives)).toList();
    return new FieldDecoder(
        new StructType(null, names, parts.stream().map(FieldDecoder::type).toList(), true),
        (parent, field, index) -> {
          Group group = parent.getGroup(field, index);
          List<@Nullable Object> values = new ArrayList<>();
          for (FieldDecoder part : parts) {
            values.add(part.read(group, values.size()));
          }
          return new RowValue(names, values);
        });
  }
}
