package io.ringsql.storage.local.format;

import static java.util.Objects.requireNonNull;

import io.ringsql.storage.codec.Decoder;
import io.ringsql.storage.codec.Encoder;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.schema.TableColumn;
import io.ringsql.storage.type.Bytes;
import io.ringsql.storage.type.DataType;
import io.ringsql.storage.type.MapType;
import io.ringsql.storage.type.RowValue;
import io.ringsql.storage.type.SequenceType;
import io.ringsql.storage.type.StructType;
import io.ringsql.storage.write.ElementEdit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * The live elements of a collection, or fields of a user type, that is not frozen. A row keeps the
 * last value that was written whole in one cell, and each element that was changed since in a cell
 * with a <em>path</em>. Paths sort as the elements do, so laying those cells over the whole value
 * gives the present one.
 */
final class ElementMap {
  // The first byte of the path of a list's element.
  private static final int PREPENDED = 0;
  private static final int WRITTEN_WHOLE = 1;
  private static final int APPENDED = 2;

  /** {@code key} is a map's key or a field's position, and otherwise the value again. */
  private record Element(Object key, Object value, Stamp stamp) {}

  private final DataType type;
  private final NavigableMap<Bytes, Element> elements = new TreeMap<>();

  ElementMap(DataType type) {
    this.type = type;
  }

  /** Starts from a value that was written whole. */
  ElementMap(DataType type, Object whole, Stamp stamp) {
    this(type);
    if (whole instanceof Map<?, ?> map) {
      map.forEach((key, value) -> elements.put(keyPath(type, key), new Element(key, value, stamp)));
      return;
    }
    List<?> parts = whole instanceof RowValue row ? row.fields() : (List<?>) whole;
    for (int i = 0; i < parts.size(); i++) {
      Object part = parts.get(i);
      if (part != null) {
        Bytes path =
            type instanceof SequenceType.ListOf
                ? listPath(WRITTEN_WHOLE, stamp.timestamp(), stamp.tieBreak(), i)
                : type instanceof StructType ? fieldPath(i) : keyPath(type, part);
        elements.put(path, new Element(type instanceof StructType ? i : part, part, stamp));
      }
    }
  }

  /**
   * Returns the cells that make an edit, by path. A null value deletes its element.
   *
   * @param stored asked only for an edit that finds a list's elements by their places or values
   */
  static SortedMap<Bytes, byte @Nullable []> cellsOf(
      TableColumn column, ElementEdit edit, Supplier<ElementMap> stored) {
    DataType type = column.type();
    DataType first = type.parts().get(0);
    Object operand = edit.operand();
    SortedMap<Bytes, byte @Nullable []> cells = new TreeMap<>();
    if (edit.operation() == ElementEdit.Operation.SET) {
      cells.put(
          type instanceof StructType
              ? fieldPath(edit.position())
              : stored.get().pathAt(edit.position(), column),
          operand == null ? null : edit.operandType(type).encode(operand));
    } else if (operand instanceof Map<?, ?> map) {
      map.forEach(
          (key, value) ->
              cells.put(
                  keyPath(type, key),
                  new Encoder()
                      .writeBytes(first.encode(key))
                      .writeRaw(type.parts().get(1).encode(value))
                      .toArray()));
    } else if (edit.operation() == ElementEdit.Operation.REMOVE
        && type instanceof SequenceType.ListOf) {
      Set<Object> unwanted = new TreeSet<>(first::compare);
      unwanted.addAll((List<?>) requireNonNull(operand));
      stored
          .get()
          .elements
          .forEach(
              (path, element) -> {
                if (unwanted.contains(element.value())) {
                  cells.put(path, null);
                }
              });
    } else {
      List<?> given = (List<?>) requireNonNull(operand);
      for (int i = 0; i < given.size(); i++) {
        cells.put(
            pathOf(type, edit, given.get(i), i),
            edit.operation() == ElementEdit.Operation.REMOVE ? null : first.encode(given.get(i)));
      }
    }
    return cells;
  }

  /** Lays an element's cell over what is here. One that is not live takes its element away. */
  void overlay(Cell cell, boolean live) {
    Bytes path = requireNonNull(cell.path());
    if (!live || cell.value() == null) {
      elements.remove(path);
      return;
    }
    byte[] bytes = cell.value().toArray();
    Decoder in = new Decoder(bytes);
    Object key = null;
    DataType valueType = type.parts().get(type.parts().size() - 1);
    if (type instanceof MapType map) {
      int length = in.readVarInt();
      key = map.key().decode(bytes, in.skip(length), length);
    } else if (type instanceof StructType) {
      int field = new Decoder(path.toArray()).readInt();
      if (field < 0 || field >= type.parts().size()) {
        // The reader's schema is from before the type gained this field.
        return;
      }
      key = field;
      valueType = type.parts().get(field);
    }
    Object value = valueType.decode(bytes, in.position(), in.remaining());
    elements.put(path, new Element(key == null ? value : key, value, cell.stamp()));
  }

  boolean isEmpty() {
    return elements.isEmpty();
  }

  boolean isOfUserType() {
    return type instanceof StructType;
  }

  boolean has(Bytes path) {
    return elements.containsKey(path);
  }

  Object value() {
    if (type instanceof MapType) {
      Map<Object, Object> map = new LinkedHashMap<>();
      elements.values().forEach(element -> map.put(element.key(), element.value()));
      return Collections.unmodifiableMap(map);
    }
    List<@Nullable Object> parts = inOrder(Element::value, null);
    return type instanceof StructType struct ? new RowValue(struct.fieldNames(), parts) : parts;
  }

  /** Returns a number for each element, and 0 for a field that is null. */
  Object ofEachStamp(ToLongFunction<Stamp> number) {
    return inOrder(element -> number.applyAsLong(element.stamp()), 0L);
  }

  /** Returns the latest timestamp together with the last expiry. */
  Stamp latest() {
    long timestamp = Long.MIN_VALUE;
    long expiry = Long.MIN_VALUE;
    for (Element element : elements.values()) {
      Stamp stamp = element.stamp();
      timestamp = Math.max(timestamp, stamp.timestamp());
      expiry =
          expiry == Stamp.NEVER || stamp.expiresAt() == Stamp.NEVER
              ? Stamp.NEVER
              : Math.max(expiry, stamp.expiresAt());
    }
    return new Stamp(timestamp, 0, expiry);
  }

  boolean expiresInParts() {
    return elements.values().stream()
            .mapToLong(element -> element.stamp().expiresAt())
            .distinct()
            .count()
        > 1;
  }

  private List<@Nullable Object> inOrder(
      Function<Element, Object> part, @Nullable Object ofNullField) {
    List<@Nullable Object> parts = new ArrayList<>();
    if (type instanceof StructType) {
      parts.addAll(Collections.nCopies(type.parts().size(), ofNullField));
      elements.values().forEach(field -> parts.set((Integer) field.key(), part.apply(field)));
    } else {
      elements.values().forEach(element -> parts.add(part.apply(element)));
    }
    return Collections.unmodifiableList(parts);
  }

  private Bytes pathAt(int position, TableColumn column) {
    return elements.keySet().stream()
        .skip(position)
        .findFirst()
        .orElseThrow(
            () ->
                SqlState.INVALID_ARGUMENT.error(
                    "The list in column '%s' has only %d elements",
                    column.name(), elements.size()));
  }

  private static Bytes pathOf(DataType type, ElementEdit edit, Object element, int position) {
    long time = edit.id().getMostSignificantBits();
    long random = edit.id().getLeastSignificantBits();
    return switch (edit.operation()) {
      case APPEND -> listPath(APPENDED, time, random, position);
      case PREPEND -> listPath(PREPENDED, ~time, ~random, position);
      default -> keyPath(type, element);
    };
  }

  private static Bytes listPath(int origin, long time, long tieBreak, int position) {
    return Bytes.copyOf(
        new Encoder()
            .writeByte(origin)
            .writeLong(time ^ Long.MIN_VALUE)
            .writeLong(tieBreak)
            .writeInt(position)
            .toArray());
  }

  private static Bytes fieldPath(int position) {
    return Bytes.copyOf(new Encoder(Integer.BYTES).writeInt(position).toArray());
  }

  private static Bytes keyPath(DataType collection, Object key) {
    return Bytes.copyOf(ClusteringCodec.ascending(collection.parts().get(0), key));
  }
}
