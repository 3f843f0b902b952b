package io.ringsql.tools.output;

import io.ringsql.adapter.execute.buffer.TemporaryBytes;
import io.ringsql.adapter.plan.physical.ResultColumn;
import io.ringsql.adapter.type.ValueType;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.schema.ColumnRules;
import io.ringsql.storage.schema.Schema;
import io.ringsql.storage.schema.TableColumn;
import io.ringsql.storage.type.DataType;
import io.ringsql.storage.type.MapType;
import io.ringsql.storage.type.RowValue;
import io.ringsql.storage.type.SequenceType;
import io.ringsql.storage.type.StructType;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Types;
import org.jspecify.annotations.Nullable;

/**
 * A column of a Parquet file that is being written, or a part of one. It takes its shape from its
 * type where that tells, and otherwise from its first value.
 */
final class ParquetField {
  private static final int NULL = -1;

  private enum Shape {
    UNKNOWN,
    SCALAR,
    LIST,
    MAP,
    ROW
  }

  private final String column;
  private final String name;
  private Shape shape = Shape.UNKNOWN;
  private List<ParquetField> parts = List.of();
  private ParquetScalar scalar = ParquetScalar.of(String.class);

  private ParquetField(String column, String name) {
    this.column = column;
    this.name = name;
  }

  /** A result does not describe the inside of a map or a struct, but the schema does. */
  static ParquetField of(ResultColumn column, Supplier<Schema> schema) {
    ParquetField field = new ParquetField(column.label(), column.label());
    ResultColumn.Origin origin = column.origin();
    Optional.ofNullable(origin)
        .flatMap(
            from ->
                schema
                    .get()
                    .findRelation(from.keyspace(), from.table())
                    .flatMap(table -> table.findColumn(from.column())))
        .map(TableColumn::type)
        .filter(stored -> ValueType.of(stored).equals(column.type()))
        .ifPresentOrElse(field::declare, () -> field.declare(column.type()));
    if (origin != null && origin.size() != null) {
      field.declare(origin.size());
    }
    return field;
  }

  /** Most readers cannot tell fields of one name apart. */
  static void checkDistinct(List<String> names, String subject) {
    Set<String> seen = new HashSet<>();
    for (String each : names) {
      if (!seen.add(each)) {
        throw SqlState.DUPLICATE_COLUMN.error(
            "%s are named '%s', which a Parquet file cannot hold: rename one with AS",
            subject, each);
      }
    }
  }

  String name() {
    return name;
  }

  /** Learns what a value needs of the type, and keeps it for {@link #restore}. */
  void save(@Nullable Object value, TemporaryBytes out) {
    if (value == null) {
      out.room(Integer.BYTES).putInt(NULL);
    } else if (value instanceof List<?> list) {
      become(Shape.LIST, List.of("element"));
      out.room(Integer.BYTES).putInt(list.size());
      list.forEach(element -> parts.get(0).save(element, out));
    } else if (value instanceof Map<?, ?> map) {
      become(Shape.MAP, List.of("key", "value"));
      out.room(Integer.BYTES).putInt(map.size());
      map.forEach(
          (key, entry) -> {
            if (key == null) {
              throw refusal("a map has NULL as a key");
            }
            parts.get(0).save(key, out);
            parts.get(1).save(entry, out);
          });
    } else if (value instanceof RowValue row) {
      become(Shape.ROW, row.names());
      out.room(Integer.BYTES).putInt(parts.size());
      for (int i = 0; i < parts.size(); i++) {
        parts.get(i).save(row.fields().get(i), out);
      }
    } else {
      if (shape == Shape.UNKNOWN) {
        scalar = ParquetScalar.of(value.getClass());
      }
      become(Shape.SCALAR, List.of());
      byte[] bytes;
      try {
        bytes = scalar.encode(value);
      } catch (RingSqlException e) {
        throw refusal(e.getMessage());
      }
      out.room(Integer.BYTES + bytes.length).putInt(bytes.length).put(bytes);
    }
  }

  /** Returns the type that holds all the saved values. */
  Type type() {
    return type(Type.Repetition.OPTIONAL);
  }

  /** Adds the next saved value to a group, as one of its fields. */
  void restore(DataInputStream in, Group parent, int field) throws IOException {
    int size = in.readInt();
    if (size == NULL) {
      return;
    } else if (shape == Shape.SCALAR) {
      scalar.add(in.readNBytes(size), parent, field);
      return;
    }
    Group group = parent.addGroup(field);
    if (shape == Shape.ROW) {
      restoreParts(in, group);
    } else {
      for (int i = 0; i < size; i++) {
        restoreParts(in, group.addGroup(0));
      }
    }
  }

  private void restoreParts(DataInputStream in, Group group) throws IOException {
    for (int i = 0; i < parts.size(); i++) {
      parts.get(i).restore(in, group, i);
    }
  }

  private Type type(Type.Repetition repetition) {
    return switch (shape) {
      case UNKNOWN, SCALAR -> scalar.type(repetition).named(name);
      case ROW -> new GroupType(repetition, name, parts.stream().map(ParquetField::type).toList());
      case LIST -> Types.list(repetition).element(parts.get(0).type()).named(name);
      case MAP ->
          Types.map(repetition)
              .key(parts.get(0).type(Type.Repetition.REQUIRED))
              .value(parts.get(1).type())
              .named(name);
    };
  }

  private void become(Shape seen, List<String> partNames) {
    if (shape == Shape.UNKNOWN) {
      checkDistinct(partNames, "Two fields in column " + column);
      shape = seen;
      parts = partNames.stream().map(part -> new ParquetField(column, part)).toList();
    } else if (shape != seen || parts.size() != partNames.size()) {
      throw refusal("its values are of several types");
    }
  }

  private void declare(ValueType type) {
    if (type.element() != null) {
      become(Shape.LIST, List.of("element"));
      parts.get(0).declare(type.element());
    } else if (type.javaClass() == Map.class) {
      become(Shape.MAP, List.of("key", "value"));
    } else if (type.javaClass() != Object.class && type.javaClass() != RowValue.class) {
      shape = Shape.SCALAR;
      scalar = ParquetScalar.of(type);
    }
  }

  private void declare(DataType type) {
    if (type instanceof StructType struct) {
      become(Shape.ROW, struct.fieldNames());
    } else if (type instanceof MapType) {
      become(Shape.MAP, List.of("key", "value"));
    } else if (type instanceof SequenceType) {
      become(Shape.LIST, List.of("element"));
    } else {
      declare(ValueType.of(type));
    }
    for (int i = 0; i < parts.size(); i++) {
      parts.get(i).declare(type.parts().get(i));
    }
  }

  private void declare(ColumnRules.TypeSize size) {
    if (shape == Shape.LIST) {
      parts.get(0).declare(size);
    } else {
      scalar.declare(size);
    }
  }

  private RingSqlException refusal(@Nullable String reason) {
    return SqlState.UNSUPPORTED.error(
        "Column %s cannot be written as Parquet: %s. Cast it to TEXT in the query", column, reason);
  }
}
