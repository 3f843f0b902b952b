package io.ringsql.tools.csv;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.google.common.io.BaseEncoding;
import io.ringsql.adapter.type.value.Conversions;
import io.ringsql.adapter.type.value.ValueText;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.type.Bytes;
import io.ringsql.storage.type.DataType;
import io.ringsql.storage.type.MapType;
import io.ringsql.storage.type.ScalarType;
import io.ringsql.storage.type.StructType;
import java.io.IOException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads DSBulk's blobs, which are Base64 wherever they stand. Its collections are JSON. */
final class DsbulkValues {
  private static final JsonFactory JSON = new JsonFactory();

  private DsbulkValues() {}

  static boolean isBase64(String text) {
    return text.length() % 4 == 0 && BaseEncoding.base64().canDecode(text);
  }

  static Object read(String text, DataType type, ZoneId zone) {
    if (type == ScalarType.BLOB) {
      if (!isBase64(text)) {
        throw SqlState.INVALID_CAST.error(
            "%s is not Base64, in which DSBulk writes a BLOB", ValueText.excerpt(text));
      }
      return Bytes.copyOf(BaseEncoding.base64().decode(text));
    } else if (!hasBlob(type)) {
      return Conversions.toStored(text, type, zone);
    }
    try (JsonParser json = JSON.createParser(text)) {
      Object value = json.nextToken() == null ? null : nested(json, type, zone);
      if (value == null || json.nextToken() != null) {
        throw new IOException("not one value");
      }
      return Conversions.toStored(value, type, zone);
    } catch (IOException e) {
      throw SqlState.INVALID_CAST.error(
          e, "%s is not a %s written as JSON", ValueText.excerpt(text), type.cqlName());
    }
  }

  private static boolean hasBlob(DataType type) {
    return type == ScalarType.BLOB || type.parts().stream().anyMatch(DsbulkValues::hasBlob);
  }

  private static @Nullable Object nested(JsonParser json, DataType type, ZoneId zone)
      throws IOException {
    JsonToken token = json.currentToken();
    List<DataType> parts = type.parts();
    if (token == JsonToken.VALUE_NULL) {
      return null;
    } else if (token.isScalarValue() && parts.isEmpty()) {
      return read(json.getText(), type, zone);
    } else if (token == JsonToken.START_ARRAY && !parts.isEmpty()) {
      List<@Nullable Object> elements = new ArrayList<>();
      while (json.nextToken() != JsonToken.END_ARRAY) {
        elements.add(nested(json, parts.get(Math.min(elements.size(), parts.size() - 1)), zone));
      }
      return elements;
    } else if (token != JsonToken.START_OBJECT) {
      throw new IOException("not of this type");
    }
    Map<Object, @Nullable Object> members = new LinkedHashMap<>();
    for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
      json.nextToken();
      int size = members.size();
      if (type instanceof MapType map) {
        members.put(read(name, map.key(), zone), nested(json, map.value(), zone));
      } else if (type instanceof StructType struct && struct.fieldNames().contains(name)) {
        members.put(name, nested(json, parts.get(struct.fieldNames().indexOf(name)), zone));
      }
      if (members.size() == size) {
        throw new IOException("an unknown or repeated name");
      }
    }
    return members;
  }
}
