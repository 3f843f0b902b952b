package io.ringsql.adapter.type.value;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import io.ringsql.storage.error.Limit;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.type.DataType;
import io.ringsql.storage.type.MapType;
import io.ringsql.storage.type.RowValue;
import io.ringsql.storage.type.SequenceType;
import io.ringsql.storage.type.StructType;
import java.io.IOException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Fits a collection or a row to a column's type. Text is read as the JSON that it is shown as. */
final class NestedValues {
  static final JsonFactory JSON =
      JsonFactory.builder()
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxNestingDepth(Limit.NESTING.maximum())
                  .maxNumberLength(Numbers.MAX_WHOLE_DIGITS + Numbers.MAX_SCALE)
                  .build())
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .build();

  private final ZoneId zone;

  NestedValues(ZoneId zone) {
    this.zone = zone;
  }

  Object toStored(Object given, DataType type) {
    if (isOnlyField(given, type)) {
      return struct(List.of(given), (StructType) type);
    } else if (type instanceof SequenceType sequence
        && given instanceof String text
        && ArrayText.isOneOf(sequence, text)) {
      return sequence(ArrayText.parse(text), sequence);
    }
    Object value = given instanceof String text ? parse(text, type) : given;
    if (type instanceof SequenceType sequence && value instanceof List<?> elements) {
      return sequence(elements, sequence);
    } else if (type instanceof MapType && given instanceof NamedFields fields) {
      throw SqlState.TYPE_MISMATCH.error(
          "A %s has keys, not the fields %s. Put a key that is text in single quotes",
          type.cqlName(), fields.keySet());
    } else if (type instanceof MapType map && value instanceof Map<?, ?> entries) {
      return map(entries, map);
    } else if (type instanceof MapType && given.equals(List.of())) {
      // CQL's {} is an empty set and an empty map alike.
      return Map.of();
    } else if (type instanceof StructType struct && value instanceof RowValue row) {
      return struct(struct.name() == null ? padded(row.fields(), struct) : row.fields(), struct);
    } else if (type instanceof StructType struct && value instanceof List<?> fields) {
      return struct(fields, struct);
    } else if (type instanceof StructType struct && value instanceof Map<?, ?> named) {
      return struct(fieldsByName(named, struct), struct);
    }
    throw SqlState.TYPE_MISMATCH.error(
        "%s cannot be stored as %s", ValueText.excerpt(given), type.cqlName());
  }

  /** To SQL, the tuple {@code (1)} is only a value in brackets. */
  private static boolean isOnlyField(Object given, DataType type) {
    return type instanceof StructType tuple
        && tuple.name() == null
        && tuple.parts().size() == 1
        && !ValueText.isNested(given)
        && !(given instanceof String text && text.matches("(?s)\\s*[\\[{].*"));
  }

  /** CQL lets a tuple end early. */
  private static List<?> padded(List<@Nullable Object> fields, StructType tuple) {
    return Arrays.asList(
        Arrays.copyOf(fields.toArray(), Math.max(fields.size(), tuple.parts().size())));
  }

  private List<Object> sequence(List<?> elements, SequenceType type) {
    if (type instanceof SequenceType.VectorOf vector && elements.size() != vector.dimension()) {
      throw SqlState.INVALID_DATA.error(
          "A %s cannot have %d elements", type.cqlName(), elements.size());
    }
    Collection<Object> stored =
        type instanceof SequenceType.SetOf
            ? new TreeSet<>(type.element()::compare)
            : new ArrayList<>(elements.size());
    elements.forEach(element -> stored.add(part(element, type.element(), type)));
    return List.copyOf(stored);
  }

  private Map<Object, Object> map(Map<?, ?> entries, MapType type) {
    Map<Object, Object> sorted = new TreeMap<>(type.key()::compare);
    entries.forEach(
        (key, value) -> {
          if (sorted.put(part(key, type.key(), type), part(value, type.value(), type)) != null) {
            throw SqlState.INVALID_DATA.error(
                "A %s cannot have the key %s twice", type.cqlName(), ValueText.excerpt(key));
          }
        });
    return Collections.unmodifiableMap(new LinkedHashMap<>(sorted));
  }

  private Object part(@Nullable Object value, DataType type, DataType whole) {
    if (value == null) {
      throw SqlState.INVALID_DATA.error("A %s cannot hold NULL", whole.cqlName());
    }
    return Conversions.toStored(value, type, zone);
  }

  private RowValue struct(List<?> fields, StructType type) {
    if (fields.size() != type.parts().size()) {
      throw SqlState.TYPE_MISMATCH.error(
          "%d values were given for the fields %s", fields.size(), type.fieldNames());
    }
    List<@Nullable Object> stored = new ArrayList<>(fields.size());
    for (Object field : fields) {
      stored.add(
          field == null
              ? null
              : Conversions.toStored(field, type.parts().get(stored.size()), zone));
    }
    return new RowValue(type.fieldNames(), Collections.unmodifiableList(stored));
  }

  private static List<?> fieldsByName(Map<?, ?> named, StructType type) {
    @Nullable Object[] fields = new Object[type.parts().size()];
    named.forEach((name, value) -> fields[indexOf(name, type)] = value);
    return Arrays.asList(fields);
  }

  static int indexOf(@Nullable Object field, StructType type) {
    int index = type.fieldNames().indexOf(String.valueOf(field));
    if (index < 0) {
      throw SqlState.TYPE_MISMATCH.error(
          "%s is not one of the fields %s", ValueText.excerpt(field), type.fieldNames());
    }
    return index;
  }

  private static @Nullable Object parse(String text, DataType type) {
    try (JsonParser json = JSON.createParser(text)) {
      Object value = json.nextToken() == null ? null : read(json);
      if (json.nextToken() == null) {
        return value;
      }
    } catch (IOException e) {
      throw SqlState.INVALID_CAST.error(e, "%s", notJson(text, type));
    }
    throw SqlState.INVALID_CAST.error("%s", notJson(text, type));
  }

  private static String notJson(String text, DataType type) {
    return ValueText.excerpt(text) + " is not a " + type.cqlName() + " written as JSON";
  }

  /** Scalars stay text, for the column's type to read, so that no digit is lost on the way. */
  private static @Nullable Object read(JsonParser json) throws IOException {
    if (json.currentToken() == JsonToken.START_ARRAY) {
      List<@Nullable Object> elements = new ArrayList<>();
      while (json.nextToken() != JsonToken.END_ARRAY) {
        elements.add(read(json));
      }
      return elements;
    }
    if (json.currentToken() == JsonToken.START_OBJECT) {
      Map<String, @Nullable Object> members = new LinkedHashMap<>();
      while (json.nextToken() != JsonToken.END_OBJECT) {
        String name = json.currentName();
        json.nextToken();
        members.put(name, read(json));
      }
      return members;
    }
    return json.currentToken() == JsonToken.VALUE_NULL ? null : json.getText();
  }
}
